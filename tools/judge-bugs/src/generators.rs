//! The parts of an input that several generators share.

use itertools::Itertools;
use jury::Random;
use std::fmt::Display;

pub const BILLION: i64 = 1_000_000_000;
pub const ALPHABET: &str = "abcdefghijklmnopqrstuvwxyz";

/// A line of `n` values from `low` to a billion.
pub fn values(random: &mut Random, n: usize, low: i64) -> String {
    random.vec(n, |random| random.int(low..=BILLION)).iter().join(" ")
}

/// A length from `shortest` to 200,000, and a line of that many [`values`].
pub fn array(random: &mut Random, shortest: usize, low: i64) -> String {
    let n = random.len(shortest..=200_000);
    format!("{n}\n{}", values(random, n, low))
}

/// A length up to 200,000, and a permutation of that length.
pub fn permutation(random: &mut Random) -> String {
    let n = random.len(1..=200_000);
    format!("{n}\n{}", random.permutation(n).iter().join(" "))
}

/// The numbers of vertices and edges, up to 200,000 each, and a simple graph.
pub fn graph(random: &mut Random) -> String {
    let n = random.len(1..=200_000);
    let m = random.len(0..=200_000.min(n * (n - 1) / 2));
    format!("{n} {m}{}", pair_lines(&random.graph(n, m)))
}

/// A height and a width up to 1000, and a grid of `.` and `#`.
pub fn maze(random: &mut Random) -> String {
    let height = random.len(1..=1000);
    let width = random.len(1..=1000);
    let rows = random.vec(height, |random| random.string(width, ".#"));
    format!("{height} {width}\n{}", rows.join("\n"))
}

/// A text of up to 200,000 letters, and a pattern that is at most as long as the text.
pub fn text_and_pattern(random: &mut Random) -> String {
    let n = random.len(1..=200_000);
    let m = random.len(1..=n);
    format!("{}\n{}", random.string(n, ALPHABET), random.string(m, ALPHABET))
}

/// An array of positive values, and ranges of positions in it.
pub fn range_queries(random: &mut Random) -> String {
    let n = random.len(1..=200_000);
    let q = random.len(1..=200_000);
    let array = values(random, n, 1);
    let queries = random.vec(q, |random| {
        let left = random.int(1..=n);
        (left, random.int(left..=n))
    });
    format!("{n} {q}\n{array}{}", pair_lines(&queries))
}

/// Each pair on a new line.
pub fn pair_lines<T: Display>(pairs: &[(T, T)]) -> String {
    pairs.iter().map(|(first, second)| format!("\n{first} {second}")).join("")
}
