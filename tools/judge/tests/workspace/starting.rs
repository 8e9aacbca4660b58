//! `make new`, and the files that `make stress` starts.

use crate::Copy;
use crate::import::{Listener, message};

#[test]
fn a_new_problem_and_its_stress_files_pass_the_lints() {
    let copy = Copy::for_published_crates();
    copy.run("make new P=two-sum", 0, &["created crates/two-sum/src/main.rs"]);
    copy.run("scripts/judge test two-sum", 2, &["no cases"]);
    copy.run(
        "make stress P=two-sum",
        2,
        &["examples/two-sum_brute.rs: solve", "examples/two-sum_generator.rs: print"],
    );

    copy.run(
        "cargo fmt -p two-sum --check && cargo clippy -q --release -p two-sum --all-targets -- -D warnings",
        0,
        &[],
    );
}

#[test]
fn what_would_break_cargo_is_refused_and_leaves_no_trace() {
    let copy = Copy::new();
    let listing = || copy.run("ls -A . crates", 0, &[]);
    let before = listing();
    copy.run("make new P=../x", 2, &["error: `../x` "]);
    copy.append("template/manifest.toml", "[build-dependencies]\nunheard-of.workspace = true");
    copy.run("make new P=fine", 2, &["template/manifest.toml does not give a working problem"]);
    assert_eq!(listing(), before);
}

#[test]
fn from_a_posted_page_to_a_stress_tested_submission() {
    let copy = Copy::for_published_crates();
    let page = message(
        "A. Largest",
        "https://codeforces.com/contest/1999/problem/A",
        &[("3\n1 5 2\n", "5\n")],
    );
    assert_eq!(Listener::start(&copy).import(&page), "cf1999a");

    let program = |answer| {
        format!(
            "use proconio::input;\nfn main() {{ input! {{ a: [i64] }} println!(\"{{}}\", {answer}); }}"
        )
    };
    copy.write("crates/cf1999a/src/main.rs", &program("a[1..].iter().max().unwrap_or(&a[0])"));
    copy.run("make test P=cf1999a", 0, &["1 passed, 0 failed"]);
    copy.run("make stress P=cf1999a", 2, &["fill in"]);
    copy.write(
        "crates/cf1999a/examples/cf1999a_brute.rs",
        &program("a.iter().find(|x| a.iter().all(|y| y <= x)).unwrap()"),
    );
    copy.run(
        "make stress P=cf1999a ARGS='--duration 60 --seed 1'",
        2,
        &["saved as testdata/cf1999a/stress-1.in"],
    );
    assert_eq!(copy.read("testdata/cf1999a/stress-1.in"), "2\n0 -1\n");
    copy.run("make test P=cf1999a", 2, &["WA  cf1999a/stress-1"]);

    copy.write("crates/cf1999a/src/main.rs", &program("itertools::max(a).unwrap()"));
    copy.run("make test P=cf1999a", 0, &["2 passed, 0 failed"]);
    copy.run("make bundle P=cf1999a", 0, &["submissions/cf1999a.rs: ", "2 passed, 0 failed"]);
}

#[test]
fn an_older_problem_gets_jury_and_is_warned_of_an_overflow_with_no_brute_force() {
    let copy = Copy::with(&["a"]);
    copy.write("crates/a/Cargo.toml", &copy.read("crates/a/Cargo.toml").replace('\n', "\r\n"));
    let generator = "fn main() { println!(\"{}\", jury::Random::from_args().len(1..=1 << 63)); }";
    copy.write("template/generator.rs", generator);
    copy.run("make stress P=a", 2, &["fill in"]);
    assert!(copy.read("crates/a/Cargo.toml").contains("\r\njury.workspace = true\r\n"));
    let words =
        ["not checked: the answers", "crashes with overflow checks on", "overflow at src/main.rs:"];
    let text = copy.run("make stress P=a ARGS='--duration 0.1'", 0, &words);
    let (_, rerun) = text.split_once("rerun: ").unwrap();
    copy.run(rerun.lines().next().unwrap(), 2, &["multiply with overflow"]);
    assert_eq!(copy.run("ls testdata/a", 0, &[]), "one.in\none.out\n");
}

#[test]
fn a_problem_that_is_started_by_hand_gets_its_site_and_the_next_sample() {
    let copy = Copy::with(&["a"]);
    copy.use_bare_template();
    copy.run("make new P=cf1999a", 0, &["its site is codeforces, going by its name"]);
    assert!(copy.read("crates/cf1999a/Cargo.toml").contains("ONLINE_JUDGE"));
    copy.run(
        "echo 4 | make case ANSWER='$(shell : >marked) -8'",
        0,
        &["saved as testdata/cf1999a/own-1.in"],
    );
    assert_eq!(copy.read("testdata/cf1999a/own-1.out"), "$(shell : >marked) -8\n");
    assert!(!copy.run("make new P=cf1999b SITE=cses", 0, &[]).contains("codeforces"));
}

#[test]
fn a_problem_of_project_euler_shows_its_number_until_that_is_accepted() {
    let copy = Copy::new();
    copy.write("template/manifest.toml", "[package]\nedition = '2024'\n[package.metadata.judge]");
    copy.run("make new P=pe6 && make test", 0, &["RAN pe6/own-1", "output:\n      55\n"]);
    copy.run("make accept && make test", 0, &["saved as testdata/pe6/own-1.out", "AC  pe6/own-1"]);
    copy.run("make accept", 2, &["name the case to accept"]);
}
