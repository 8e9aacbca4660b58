use proconio::input;
use proconio::source::once::OnceSource;
use std::io::{BufReader, BufWriter, Write};

fn main() {
    let input = std::fs::File::open("input.txt").unwrap();
    let output = std::fs::File::create("output.txt").unwrap();
    let mut output = BufWriter::new(output);
    input! {
        from OnceSource::new(BufReader::new(input)),
        n: usize,
        a: [i64; n],
    }
    writeln!(output, "{}", a.iter().sum::<i64>()).unwrap();
}
