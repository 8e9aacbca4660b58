fn main() {
    let answer: u64 = (1..=10).sum();
    println!("{answer}");
}
