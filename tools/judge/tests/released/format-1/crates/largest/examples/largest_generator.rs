//! `SEED SIZE` in, one valid input out. Let its length and its values both grow with SIZE.

use itertools::Itertools;

fn main() {
    let numbers: Vec<u64> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let [seed, size] = numbers[..] else { panic!("expected SEED SIZE") };
    let mut random = fastrand::Rng::with_seed(seed);
    let n = random.u64(1..=size);
    println!("{n}");
    println!("{}", (0..n).map(|_| random.u64(1..=size)).join(" "));
}
