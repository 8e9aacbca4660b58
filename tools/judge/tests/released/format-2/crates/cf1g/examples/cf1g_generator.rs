fn main() {
    let mut random = jury::Random::from_args();
    let n: u64 = random.int(1..=1_000_000_000);
    println!("{n} {}", random.int(1..=n));
}
