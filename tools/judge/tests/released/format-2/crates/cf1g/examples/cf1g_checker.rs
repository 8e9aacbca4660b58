//! Accepts no more questions than a binary search needs.

fn main() {
    let jury::Checker { mut input, mut output, answer: _ } = jury::Checker::from_args();
    let allowed = input.read::<u64>().next_power_of_two().ilog2();
    let asked: u32 = output.read();
    output.expect_end();
    if asked > allowed {
        jury::reject(format!("{asked} questions, where {allowed} are enough"));
    }
    jury::accept(format!("{asked} questions"));
}
