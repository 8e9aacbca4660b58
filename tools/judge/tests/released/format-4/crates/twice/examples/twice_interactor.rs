//! Talks to the solution in each of its two runs. To return is to accept.
//! In this one a case is `first N`. The first run encodes N in at most 30 binary digits, and the
//! second run gets only those, and must print N.

const LONGEST_CODE: usize = 30;

fn main() {
    let mut interactor = jury::Interactor::from_args();
    let run: String = interactor.input.read();
    let n: u64 = interactor.input.read();
    if run == "first" {
        interactor.send(format!("first\n{n}"));
        interactor.stop_sending();
        let code: String = interactor.solution.read();
        if code.len() > LONGEST_CODE || code.contains(|digit| digit != '0' && digit != '1') {
            jury::reject(format!("expected at most {LONGEST_CODE} binary digits, found {code}"));
        }
        // This becomes the interactor's input in the second run.
        interactor.write_output(format!("second {n} {code}"));
    } else {
        let code: String = interactor.input.read();
        interactor.send(format!("second\n{code}"));
        interactor.stop_sending();
        let decoded: u64 = interactor.solution.read();
        if decoded != n {
            jury::reject(format!("the number is {n}, not {decoded}"));
        }
    }
}
