fn main() {
    proconio::input! { values: [u64] }
    println!("LARGEST {}", values.iter().find(|x| values.iter().all(|y| y <= x)).unwrap());
}
