use proconio::input;

// `input!` reads a line at a time, and `println!` flushes unless `#[fastout]` is on.
fn main() {
    input! { n: u64 }
    let (mut low, mut high) = (1, n);
    while low < high {
        let middle = low + (high - low) / 2;
        println!("? {middle}");
        input! { reply: String }
        if reply == ">" {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    println!("! {low}");
}
