//! `BIN` and `CASE` choose a solution and a case, and `make case` and `make accept` add one.

use crate::{Copy, RIGHT, WRONG, solution};

/// Problem `a` has the wrong second solution `other`, and the template has just been clicked.
fn with_second_solution() -> Copy {
    let copy = Copy::with(&["a"]);
    copy.use_bare_template();
    copy.write("crates/a/src/bin/other.rs", &solution(WRONG));
    copy.run("touch -t 200001010000 crates/a/src/main.rs && make new P=next", 0, &[]);
    copy.replace("crates/next/Cargo.toml", "{}", "{ url = 'https://a.org/next' }");
    copy
}

#[test]
fn bin_chooses_a_second_solution() {
    let copy = with_second_solution();
    copy.run("echo 5 | make run BIN=other", 0, &["15\n", "using a,"]);
    copy.run("make test BIN=other", 2, &["WA  a:other/one", "make run P=a BIN=other < "]);
    copy.write("crates/a/src/bin/unfinished.rs", "use itertools::Itertools;");
    let text = copy.run("BIN=/usr/bin CASE=none make test P=a", 0, &["AC  a/one"]);
    assert!(!text.contains("itertools"), "{text}");
    copy.run("BIN=other make test", 2, &["WA  a:other/one", "from the environment"]);
    copy.run("make test BIN=ohter", 2, &["the nearest are: other"]);
    let stress =
        "make stress BIN=other ARGS=\"--generator 'sh -c \\\"echo 4\\\"' --brute 'echo 8'\"";
    copy.run(stress, 2, &["WA ", "BIN=other < "]);
    for variable in ["BIN", "CASE"] {
        copy.run(
            &format!("make test {variable}='$(shell : >marked)`: >marked`'"),
            2,
            &[" has no "],
        );
    }
    assert!(!copy.has("marked"));
}

#[test]
fn a_second_solution_has_a_submission_of_its_own() {
    let copy = with_second_solution();
    copy.write("crates/a/src/bin/other.rs", &solution("n + n"));
    copy.run("make copy BIN=other CLIPBOARD=cat", 0, &["n + n", "submissions/a/other.rs"]);
    let warning = "other.rs was saved later; `make copy P=a BIN=other` copies that";
    let text = copy.run("make copy FORCE=1 CLIPBOARD=cat 2>&1", 0, &[RIGHT, warning]);
    assert!(text.find(warning) < text.find("1 passed"), "{text}");
    copy.run("make copy CLIPBOARD=cat", 0, &[RIGHT, warning]);
    assert!(copy.submission("a/other").unwrap().contains("n + n"));
    copy.write("crates/a/src/bin/other.rs", &solution(WRONG));
    copy.run("make bundle BIN=other", 2, &["`make copy P=a BIN=other FORCE=1`"]);
    assert!(copy.submission("a/other").is_none() && copy.submission("a").is_some());
}

#[test]
fn a_case_is_typed_accepted_and_judged_alone() {
    let copy = with_second_solution();
    copy.run("make case", 2, &["stdin is empty"]);
    copy.run("echo 5 | make case", 0, &["own-1.in\noutput:\n  10\n", "make accept P=a CASE=own-1"]);
    copy.run("echo x | make case", 2, &["RE  a/own-2", "ParseIntError"]);
    copy.run("make accept CASE=own-2", 2, &["nothing was saved"]);
    assert!(!copy.has("testdata/a/own-2.out"));
    // A second solution's answer is taken however long it needs.
    copy.append("crates/a/Cargo.toml", "time-limit = 0.05");
    let slow = "{ std::thread::sleep(std::time::Duration::from_millis(1300)); n * 3 }";
    copy.write("crates/a/src/bin/other.rs", &solution(slow));
    copy.run(
        "P=a BIN=other make accept CASE=own-1 && make test CASE=own-1",
        2,
        &["WA ", "0 passed, 1 failed"],
    );
    copy.run("make accept CASE=own-1", 0, &["the old one is now testdata/a/own-1.out.old"]);
    assert_eq!(
        ["out", "out.old"].map(|end| copy.read(&format!("testdata/a/own-1.{end}"))),
        ["10\n", "15\n"]
    );
    let text = copy.run("rm testdata/a/own-2.in; make test P=a", 0, &["2 passed"]);
    assert!(!text.contains("warning"), "{text}");

    // A new case does not hide those of a package.
    copy.run("cd testdata/a; mkdir secret; mv one.* secret; rm own*", 0, &[]);
    copy.append("crates/a/Cargo.toml", r#"checker = "sh -c 'test -s \"$3\" || exit 3' sh""#);
    copy.run("echo 1 | make case && make accept CASE=own/own-1 && make test P=a", 0, &["2 passed"]);
}

#[test]
fn make_test_ends_with_the_problems_that_need_work() {
    let copy = Copy::with(&["a", "b", "c"]);
    copy.use_bare_template();
    copy.solve("b", WRONG);
    copy.solve("c", "broken");
    let text = copy.run("make new P=next >&2; scripts/judge test 2>&1", 2, &[]);
    assert!(
        text.contains("3 failed\nstill the template: next\nfailed: b (WA), c (CE)\n"),
        "{text}"
    );
}
