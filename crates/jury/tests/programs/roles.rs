//! A generator, a checker or an interactor, as the variable ROLE says.

fn main() {
    match std::env::var("ROLE").as_deref() {
        Ok("generator") => println!("{}", jury::Random::from_args().len(1..=1000)),
        Ok("checker") => {
            let jury::Checker { mut input, mut output, mut answer } = jury::Checker::from_args();
            let count = output.within(1..=input.read());
            let sum: i64 = output.vec::<i64>(count).iter().sum();
            output.expect_end();
            if !answer.is_at_end() && sum != answer.read::<i64>() {
                jury::reject(format!("the sum is {sum}"));
            }
        }
        Ok("scorer") => {
            let jury::Checker { mut output, mut answer, .. } = jury::Checker::from_args();
            let word: String = output.read();
            jury::score(output.read::<f64>() + answer.read::<f64>().max(word.len() as f64))
        }
        _ => {
            let mut interactor = jury::Interactor::from_args();
            let secret: u8 = interactor.input.read();
            interactor.send("ready");
            let guess: u8 = interactor.solution.read();
            interactor.write_output(guess.abs_diff(secret));
            jury::accept("done");
        }
    }
}
