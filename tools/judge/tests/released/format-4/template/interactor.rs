//! Talks to the solution. To return is to accept, and a panic is the interactor's own fault.
//! In this one a case is `N SECRET`, and `? X` asks how the secret compares with X.

const QUESTIONS: usize = 30;

fn main() {
    let mut interactor = jury::Interactor::from_args();
    let (n, secret): (u64, u64) = (interactor.input.read(), interactor.input.read());
    interactor.send(n);
    for asked in 0.. {
        let kind: char = interactor.solution.read();
        let guess = interactor.solution.within(1..=n);
        match kind {
            '?' if asked == QUESTIONS => jury::reject("too many questions"),
            '?' => interactor.send(if secret > guess { ">" } else { "<=" }),
            '!' if guess == secret => return,
            '!' => jury::reject(format!("the secret is {secret}, not {guess}")),
            _ => jury::reject(format!("expected `?` or `!`, found {kind:?}")),
        }
    }
}
