//! Both sides of a long dialogue. Given a case it is the interactor, and otherwise the solution.

fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let Some(case) = std::env::args().nth(1) else {
        return lines.for_each(|line| println!("{line}"));
    };
    for number in 0..std::fs::read_to_string(case).unwrap().parse().unwrap() {
        println!("{number}");
        assert_eq!(lines.next().unwrap().parse::<u32>(), Ok(number));
    }
}
