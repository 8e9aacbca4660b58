//! Judges the solution's output. To return is to accept, and a panic is the checker's own fault.

fn main() {
    // For two positive numbers that add up to n, this would do:
    //
    // let jury::Checker { mut input, mut output, .. } = jury::Checker::from_args();
    // let n: u64 = input.read();
    // let (a, b) = (output.within(1..n), output.within(1..n));
    // output.expect_end();
    // if a + b != n {
    //     jury::reject(format!("{a} + {b} is not {n}"));
    // }
    jury::fail("this checker has not been written yet");
}
