//! A failure leads to its test, its line and its cure.

use crate::Copy;

const DOUBLING_EACH: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    for _ in 0..numbers.next().unwrap() {
        println!("{}", factor::double(numbers.next().unwrap()));
    }
}"#;

#[test]
fn the_failing_test_is_named_with_its_overflow_and_can_be_kept() {
    let copy = Copy::with(&["a"]);
    copy.use_library("a", "../factor");
    copy.write("crates/a/src/main.rs", DOUBLING_EACH);
    copy.write(
        "crates/factor/src/lib.rs",
        "pub fn double(n: i32) -> i64 {\n    [n, n].iter().sum::<i32>().into()\n}",
    );
    copy.write("testdata/a/one.in", "3\n1\n2000000000\n3\n");
    copy.write("testdata/a/one.out", "2\n4000000000\n6\n");
    let hint = "    to save this test: make case P=a FROM=one\n    overflow at crates/factor/src/lib.rs:2\n";
    copy.run(
        "make test P=a",
        2,
        &["MiB  test 2 of 3\n    input, line 3:\n      2000000000\n", hint, "`wrapping_mul`"],
    );
    copy.run("\"$CARGO_TARGET_DIR/release/a\" <testdata/a/one.in", 0, &["-294967296"]);

    copy.write("crates/factor/src/lib.rs", "pub fn double(n: i32) -> i64 { 2 * i64::from(n) }");
    copy.run(
        "make case P=a FROM=one",
        0,
        &["saved as testdata/a/own-1.in", "output:\n  4000000000\n"],
    );
    assert_eq!(copy.read("testdata/a/own-1.in"), "1\n2000000000\n");
    assert!(!copy.has("testdata/a/own-1.out"));
    copy.run("make copy P=a CLIPBOARD=true", 0, &["1 passed, 0 failed, 1 not compared", "copied"]);
    copy.run(
        "echo >>testdata/a/one.in; make case P=a FROM=one",
        2,
        &["one is AC, and no test of it can be named: "],
    );
}

#[test]
fn a_stress_test_finds_an_overflow_on_small_inputs() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "n - 3");
    let stress =
        "scripts/judge stress a --duration 1 --max-size 3 --generator 'sh -c \"echo \\$2\" sh'";
    copy.run(stress, 0, &["with overflow checks on", "    overflow at src/main.rs:3\n"]);
}

#[test]
fn a_message_leads_to_the_users_own_line() {
    let copy = Copy::with(&["a"]);
    copy.use_library("a", "../factor");
    copy.write("crates/factor/src/lib.rs", "// One line.\npub fn fail() -> u64 { panic!() }");
    copy.solve("a", "dbg!(n) * factor::fail()");
    let text = copy.run(
        "make copy P=a",
        2,
        &["[a/src/main.rs:3] n = 21", "panicked at factor/src/lib.rs:2:"],
    );
    assert!(!text.contains("submission.rs"), "{text}");
    copy.solve("a", "missing");
    copy.run("make test P=a", 2, &["\nerror[E0425]", "\n --> crates/a/src/main.rs:3:"]);
}

#[test]
fn allow_writes_the_mildest_keys_for_all_cases_or_nothing() {
    let copy = Copy::with(&["a"]);
    copy.append("crates/a/Cargo.toml", "# Mine.\nignore-case = false # So far.");
    copy.solve("a", r#"if n == 21 { "Yes 0.3333333" } else { "2000001" }"#);
    copy.write("testdata/a/one.out", "YES 0.33333333333");
    copy.write("testdata/a/two.in", "1");
    copy.write("testdata/a/two.out", "2000000");
    let before = copy.read("crates/a/Cargo.toml");
    copy.run("make allow", 2, &["a/two is WA, and not only for"]);
    assert_eq!(copy.read("crates/a/Cargo.toml"), before);

    copy.write("testdata/a/two.out", "2000001");
    copy.run("make copy", 2, &["to allow that: make allow P=a\n"]);
    copy.run("make allow && make test", 0, &["wrote ignore-case = true and tolerance = 1e-7 to"]);
    assert!(
        copy.read("crates/a/Cargo.toml")
            .ends_with("# Mine.\nignore-case = true # So far.\ntolerance = 1e-7\n")
    );
}

#[test]
fn with_any_answer_allowed_only_a_crash_or_a_limit_stops_a_copy() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "n");
    copy.run("make copy CLIPBOARD=true", 2, &["WA  a/one", "make allow P=a ANY=1"]);
    copy.run("make allow ANY=1 && make test", 0, &["compare = \"none\"", "RAN a/one"]);
    copy.run("make copy CLIPBOARD=true", 0, &["0 passed, 0 failed, 1 not compared", "copied"]);
    copy.run("scripts/judge test --json 2>/dev/null", 0, &["\"verdict\":\"RAN\""]);
    let stress =
        "scripts/judge stress --duration 0.1 --brute 'echo 1' --generator 'sh -c \"echo \\$2\" sh'";
    copy.run(stress, 0, &["not checked: the answers, as the problem has compare = \"none\""]);
    copy.run("echo x | make case; make copy CLIPBOARD=true", 2, &["RE  a/own-1"]);
    copy.append("crates/a/Cargo.toml", "checker = 'false'");
    copy.run("make test", 2, &["WA  a/one"]);
}
