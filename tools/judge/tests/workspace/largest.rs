//! `make stress` on the largest inputs, with a generator that uses `jury`.

use crate::Copy;

/// It prints only the lengths. With `exit`, a largest input leaves no tape, as if it were too long.
const GENERATOR: &str = r#"fn main() {
    let mut random = jury::Random::from_args();
    let t = random.len(1..=10_000);
    let lengths = random.split(..=200_000, t, 1..);
    println!("{}", Vec::from_iter(lengths.iter().map(usize::to_string)).join("\n"));
    if random.is_largest() {
        std::process::exit(0);
    }
}"#;

#[test]
fn one_long_test_is_tried_and_shortened_to_the_least_that_fails() {
    let copy = Copy::with(&["a"]);
    copy.append("crates/a/Cargo.toml", "brute = 'true'\n[dev-dependencies]\njury.workspace = true");
    copy.write("crates/a/examples/a_generator.rs", GENERATOR);
    // Among 10,000 tests, the longest has 190,001.
    let table = "for n in std::io::stdin().lines() { assert!(n.unwrap().parse::<u32>().unwrap() <= 195_000) }";
    copy.write("crates/a/src/main.rs", &format!("fn main() {{ {table} }}"));
    let line = "scripts/judge stress a --seed 1 --max-size 9 --duration 0.01";
    copy.run(line, 1, &["found with `JURY_LENGTHS=0 ", "RE ", "input:\n      195001\n    "]);
}
