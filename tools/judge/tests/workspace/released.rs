//! What users have stored with a release works unchanged.

use crate::Copy;
use crate::import::{Listener, message};

/// Returns a copy with the problems and the template of a folder in `tests/released/`.
fn copy_with_stored(format: &str) -> Copy {
    let copy = Copy::for_published_crates();
    copy.run("rm -r template", 0, &[]);
    copy.take(&format!("tests/released/{format}/."), ".");
    copy
}

#[test]
fn what_the_first_release_stored_works_unchanged() {
    let copy = copy_with_stored("format-1");
    copy.run("make test", 0, &["2 passed, 0 failed"]);
    assert_eq!(copy.run("echo 2 3 4 | make run P=largest", 0, &[]), "Largest 4\n");
    copy.run("make stress P=largest ARGS='--duration 0.2'", 0, &["no failure in"]);
    copy.run("make bundle P=largest", 0, &["submissions/largest.rs: ", "2 passed, 0 failed"]);

    copy.replace("crates/largest/src/main.rs", ".sorted()", ".unique()");
    copy.run("make stress P=largest ARGS='--duration 60 --seed 1'", 2, &["saved as"]);
    assert_eq!(copy.read("testdata/largest/stress-2.in"), "2\n2 1\n");

    copy.run("make new P=sum && make stress P=sum", 2, &["fill in these new files"]);
    copy.write("crates/sum/examples/sum_brute.rs", &copy.read("template/main.rs"));
    copy.run("make stress P=sum ARGS='--duration 0.2'", 0, &["no failure in"]);
}

#[test]
fn what_the_second_release_stored_works_unchanged() {
    let copy = copy_with_stored("format-2");
    copy.run("make test", 0, &["AC  cf1a/sample-1", "AC  cf1g/own-1", "2 passed, 0 failed"]);
    copy.run("make bundle", 0, &["submissions/cf1a.rs: ", "submissions/cf1g.rs: "]);
    copy.run("make stress P=cf1g ARGS='--duration 0.2'", 0, &["no failure in"]);

    // The interactor allows one needless question. The checker does not, even when N is 1.
    let needless = "send(\"? 1\");\n    receive();\n    while low";
    copy.replace("crates/cf1g/src/main.rs", "while low", needless);
    let words = ["input:\n      1 1\n", "1 questions, where 0 are enough", "saved as"];
    copy.run("make stress P=cf1g ARGS='--duration 60 --seed 1'", 2, &words);

    let mut listener = Listener::start(&copy);
    let stored = message("A. Sum", "https://codeforces.com/gym/1/problem/A", &[("2\n3 4", "7")]);
    assert!(listener.news(&stored).contains("samples added: 0"));
    let name = listener.import(&message("B", "https://open.kattis.com/problems/b", &[]));
    assert!(copy.read(&format!("crates/{name}/Cargo.toml")).contains("max-bytes = 131072"));
}

#[test]
fn what_the_third_release_stored_works_unchanged() {
    let copy = copy_with_stored("format-3");
    let scores = "ahc1a: total score 9, mean share 75.00%; 0 better, 1 worse";
    copy.run("make test", 0, &[scores, "cf2a/secret/large: AC, 1 passed", "5 passed, 0 failed"]);
    copy.run("make test P=ahc1a BIN=greedy", 0, &["total score 12, mean share 100.00%; 0 better"]);
    copy.run("make copy P=cf2a CLIPBOARD=true", 0, &["3 passed, 0 failed", "edition 2024"]);
    copy.run("make new P=b SITE=cses", 0, &[]);
    assert!(copy.read("crates/b/Cargo.toml").contains("rust-version = \"1.75\""));
}

#[test]
fn what_the_fourth_release_stored_works_unchanged() {
    let copy = copy_with_stored("format-4");
    let parts =
        ["AC  cf4a/sample-1", "AC  dmoj-even/even/secret/1", "AC  twice/1", "5 passed, 0 failed"];
    copy.run("make test", 0, &parts);
    // The key `tolerance` is a relative error too.
    copy.write("testdata/cf4a/sample-1.out", "1000000.5");
    copy.run("scripts/judge test cf4a -c 'echo 1000000.0'", 0, &["1 passed"]);
    copy.run("make copy P=dmoj-even CLIPBOARD=true", 0, &["3 passed, 0 failed", "edition 2021"]);
    let stored = message("Even", "https://dmoj.ca/problem/even", &[("4", "YES")]);
    assert!(Listener::start(&copy).news(&stored).contains("samples added: 0"));
}
