//! Problems with an interactor, a checker or named files, from import to submission.

use crate::Copy;
use crate::import::{Listener, message};
use serde_json::json;

#[test]
fn an_interactive_problem_waits_for_its_interactor_and_then_is_like_any_other() {
    let copy = Copy::new();
    copy.use_bare_template();
    let mut page = message("Guess", "https://codeforces.com/contest/1/problem/G", &[("9", "! 7")]);
    page["interactive"] = true.into();
    assert!(Listener::start(&copy).news(&page).contains("make interactor P=cf1g"));
    assert!(copy.has("testdata/cf1g/sample-1.dialogue") && !copy.has("testdata/cf1g/sample-1.in"));
    copy.run("make test", 0, &["0 failed, 1 skipped"]);
    for command in ["test", "stress"] {
        let line = format!("scripts/judge {command} cf1g");
        copy.run(&line, 2, &["cannot judge an interactive problem"]);
    }

    copy.run("make interactor P=cf1g", 0, &["examples/cf1g_interactor.rs"]);
    copy.run("make interactor P=cf1g", 2, &["already exists"]);
    copy.write("testdata/cf1g/a.in", "1000000000 123456789");
    copy.run("make test bundle", 0, &["AC  cf1g/a", "cf1g.rs: "]);
    copy.run("scripts/judge test cf1g -c 'echo ! 5'", 1, &["the secret is 123456789, not 5"]);
    copy.append("crates/cf1g/examples/cf1g_interactor.rs", "const BROKEN: u8 = missing;");
    copy.run("scripts/judge test", 2, &["ERR cf1g", "the interactor does not compile"]);
}

#[test]
fn a_checker_among_the_examples_needs_no_key() {
    let copy = Copy::with(&["a", "b"]);
    copy.solve("a", r#"format!("{} 1", n - 1)"#);
    copy.write("testdata/a/one.out", "1 20");
    copy.run("make checker P=a && make test", 2, &["ERR a/one", "has not been written yet"]);
    // The example in its comment is a checker, for two numbers that add up to the input.
    let checker = "crates/a/examples/a_checker.rs";
    for (old, new) in [("// For", "//// For"), ("    // ", "    "), ("jury::fail", "// ")] {
        copy.replace(checker, old, new);
    }
    copy.run("make test", 0, &["2 passed"]);
    copy.run("scripts/judge test a --compare tokens", 1, &["first difference"]);
    copy.run("scripts/judge test a -c 'echo 1 2'", 1, &["1 + 2 is not 21"]);
}

#[test]
fn named_files_work_from_import_to_submission() {
    let copy = Copy::for_published_crates();
    let mut listener = Listener::start(&copy);
    let mut page = message("A", "https://codeforces.com/gym/1/problem/A", &[("2\n3 4", "7")]);
    page["input"] = json!({"type": "file", "fileName": "sum.in"});
    page["output"] = json!({"type": "file", "fileName": "\"sum\".out"});
    listener.import(&page);
    page["url"] = "https://codeforces.com/gym/1/problem/B".into();
    page["input"] = json!({"type": "regex", "pattern": "sum.*"});
    listener.import(&page);
    page["url"] = "https://codeforces.com/gym/1/problem/C".into();
    page["input"] = json!({"type": "stdin"});
    page["output"]["fileName"] = "../sum.out".into();
    assert!(listener.news(&page).contains("not a plain file name"));
    for name in ["cf1b", "cf1c"] {
        assert!(!copy.read(&format!("crates/{name}/Cargo.toml")).contains("put-file"));
    }

    copy.run("make bundle P=cf1a", 0, &["1 passed"]);
    assert!(copy.submission("cf1a").unwrap().contains("\"sum.in\""));
    assert_eq!(copy.run("echo 1 5 | make run P=cf1a", 0, &[]), "5\n");
    assert!(!copy.has("sum.in"));
}

#[test]
fn an_input_alone_is_not_compared_when_bundling_if_the_rest_is_sound() {
    let copy = Copy::with(&["a"]);
    copy.write("testdata/a/two.in", "50");
    copy.run("scripts/judge test a", 2, &["ERR a/two", "100"]);
    copy.run("make bundle P=a", 0, &["warning: a/two", "1 passed, 0 failed, 1 not compared"]);
    copy.write("testdata/a/two.in", "no number");
    copy.run("make bundle P=a", 2, &["RE  a/two"]);
    copy.run(
        "rm testdata/a/two.in testdata/a/one.out; make bundle P=a",
        2,
        &["ERR a/one", "no expected output"],
    );
    assert_eq!(copy.submission("a"), None);
}
