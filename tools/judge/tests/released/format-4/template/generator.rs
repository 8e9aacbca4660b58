//! Prints one valid input. State the problem's real constraints: `len` for a number that the work
//! grows with, and `int` for any other. docs/stress.md has the rest.

use itertools::Itertools;

fn main() {
    let mut random = jury::Random::from_args();
    let n = random.len(1..=200_000);
    let a: Vec<i64> = random.vec(n, |random| random.int(-1_000_000_000..=1_000_000_000));
    println!("{n}\n{}", a.iter().join(" "));
}
