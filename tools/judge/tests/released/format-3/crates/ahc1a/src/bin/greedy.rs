use itertools::Itertools;
use proconio::input;

fn main() {
    input! { n: usize, a: [i64; n] }
    let best = a.iter().position_max().unwrap();
    println!("{}", best + 1);
    eprintln!("Score = {}", a[best]);
}
