//! `make run` and `make test` on the problems of a workspace.

use crate::{Copy, WRONG};

/// Takes more stack than any system gives by default.
const DEEP: &str = "n + std::hint::black_box(&[std::hint::black_box(7_u8); 40 << 20])[9] as u64";

#[test]
fn make_runs_and_judges_from_any_folder() {
    let copy = Copy::with(&["a", "b"]);
    copy.use_real_build();
    copy.solve("b", "n * 2 + std::env::args().skip(1).count() as u64");
    copy.run("make test", 0, &["AC  a/one", "AC  b/one", "2 passed, 0 failed\n"]);
    assert_eq!(copy.run("echo 6 | P=a make run", 0, &[]), "12\n");
    assert_eq!(copy.run("echo 6 | make run P=b ARGS=--more", 0, &[]), "13\n");
    copy.write("testdata/a/one.out", "0");
    copy.run("cd testdata && ../scripts/judge test b -d a", 1, &["run P=b < a/one.in"]);
    copy.run("cd crates && ../scripts/bundle ./a", 0, &["fn main"]);
    copy.run("make", 0, &["  make stress  "]);
    copy.run("make test P='$(shell : >marked)`: >marked`'", 2, &["no problem is named"]);
    assert!(!copy.has("marked"));
}

#[test]
fn without_a_name_the_problem_saved_last_is_taken() {
    let copy = Copy::with(&["a", "b"]);
    copy.solve("a", WRONG);
    copy.run("touch -t 200001010000 crates/b/src/* && touch crates/bit-utils/src/lib.rs", 0, &[]);
    copy.write("crates/b/src/.main.rs", "an editor's");
    assert_eq!(copy.run("echo 1 | make run", 0, &[]), "3\nusing a, which was saved last\n");
    copy.run("touch -t 199901010000 crates/a/src/*", 0, &[]);
    copy.run("make stress", 2, &["using b,", "b_brute.rs"]);
    copy.run("make copy CLIPBOARD=cat", 0, &["using b,", "n * 2"]);
}

#[test]
fn a_compile_error_stays_with_its_problem() {
    let copy = Copy::with(&["a", "b", "c"]);
    copy.use_library("b", "../factor");
    copy.run("make test", 0, &[]);
    copy.append("crates/a/src/main.rs", "const BROKEN: u8 = \"\";");
    copy.run("scripts/judge test", 1, &["CE  a\n", "mismatched types", "AC  c/one"]);
    copy.run("scripts/judge test a", 1, &["--> crates/a/src/main.rs:5"]);
    copy.run("scripts/judge test --json 2>/dev/null", 1, &["\"verdict\":\"CE\""]);
    copy.append("crates/factor/src/lib.rs", "const BROKEN: u8 = missing;");
    let text = copy.run("scripts/judge test b c", 1, &["CE  b\n", "`missing`", "AC  c/one"]);
    assert!(!text.contains("mismatched types"));
}

#[test]
fn debug_turns_overflow_checks_on_and_run_has_the_large_stack() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "(n - 22 + 22) * 2");
    copy.append("crates/a/src/main.rs", "fn forgotten() {}");
    copy.run("make test P=a", 0, &["warning: crates/a/src/main.rs:", "`forgotten` is never used"]);
    let rerun = "make run P=a DEBUG=1 < testdata/a/one.in";
    copy.run("make test P=a DEBUG=1", 2, &["RE  a/one", "subtract with overflow", rerun]);
    copy.run(rerun, 2, &["panicked at crates/a/src/main.rs:"]);
    // The panic's own line has a relative path, and the backtrace an absolute one.
    copy.run(&format!("RUST_BACKTRACE=1 {rerun}"), 2, &["/crates/a/src/main.rs:3"]);
    copy.solve("a", DEEP);
    assert_eq!(copy.run("echo 1 | make run P=a", 0, &[]), "8\n");
}

#[test]
fn the_first_run_does_not_build_the_judge() {
    let copy = Copy::with(&["a"]);
    copy.use_real_build();
    let run = |flags| format!("echo 1 | CARGO_TARGET_DIR=fresh make run P=a {flags}");
    copy.solve("a", &format!("{DEEP} - std::env::args().skip(1).count() as u64 * 9"));
    assert_eq!(copy.run(&run(""), 0, &[]), "8\n");
    assert_eq!(copy.run(&run("ARGS=-x"), 0, &[]), format!("{}\n", u64::MAX));
    copy.run(&run("ARGS=-x DEBUG=1"), 2, &["subtract with overflow"]);
    assert!(copy.has("fresh/release/a") && !copy.has("fresh/tools"));
}

#[test]
fn metadata_sets_the_judging_and_flags_override_it() {
    let copy = Copy::with(&["a", "b"]);
    let manifest = "crates/a/Cargo.toml";
    copy.append(manifest, "checker = 'sh check.sh'");
    copy.write("crates/a/check.sh", "echo never right; exit 1");
    copy.run("scripts/judge test a", 1, &["never right"]);
    copy.run("make test P=a ARGS='--compare exact'", 0, &[]);
    copy.append(manifest, "skip = true");
    copy.run("make test", 0, &["1 passed, 0 failed, 1 skipped\n"]);
    copy.run("scripts/judge test a", 1, &["WA"]);
    copy.append(manifest, "time_limit = 1");
    copy.run("scripts/judge test", 2, &["ERR a\n", "time_limit = 1", "AC  b/one"]);
}
