//! `make bundle` and `make copy` leave only a verified file.

use crate::{Copy, RIGHT, WRONG, wait_until};
use std::process::{Child, Stdio};

/// Right, but it stays in its case for as long as the file `hold` exists.
const HELD: &str = "{ std::fs::write(\"held\", \"\").unwrap(); \
    while std::fs::exists(\"hold\").unwrap() { std::thread::sleep(std::time::Duration::from_millis(5)) } n * 2 }";

/// Starts `make bundle P=a`, and returns once it is judging.
fn start_held_run(copy: &Copy) -> Child {
    copy.append("crates/a/Cargo.toml", "time-limit = 100");
    copy.solve("a", HELD);
    copy.write("hold", "");
    let mut command = copy.command("exec scripts/judge bundle a");
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the case runs", || copy.has("held"));
    child
}

fn listing(copy: &Copy) -> String {
    copy.run("ls -A \"$CARGO_TARGET_DIR/submissions\"", 0, &[])
}

#[test]
fn only_a_verified_submission_is_left_to_paste() {
    let copy = Copy::with(&["a", "b", "c"]);
    copy.run("make bundle", 0, &["submissions/c.rs: ", " bytes, 1 passed, 0 failed"]);
    // The judge gives the bundler this flag too.
    copy.run("make bundle P=c ARGS=--check-rust-version", 0, &["submissions/c.rs: "]);
    copy.solve("a", WRONG);
    let text = copy.run("scripts/judge bundle a", 1, &["WA  a/one", "no submission was written"]);
    assert!(!text.contains("rerun"));
    copy.append("crates/b/src/main.rs", "broken");
    let text = copy.run("make bundle P=b", 2, &["crates/b/src/main.rs"]);
    assert!(!text.contains("workspaces/"), "{text}");
    assert_eq!(listing(&copy), "c.rs\n");
    copy.run("make bundle P=c ARGS='--max-bytes 9'", 2, &["no submission was written"]);
    assert_eq!(listing(&copy), "");
}

#[test]
fn an_older_run_does_not_overwrite_a_newer() {
    for (newer, status) in [(RIGHT, 0), (WRONG, 2)] {
        let copy = Copy::with(&["a"]);
        let mut older = start_held_run(&copy);
        copy.solve("a", newer);
        copy.run("make bundle P=a", status, &[]);
        let newers_file = copy.submission("a");
        assert_eq!(newers_file.is_some(), status == 0);
        copy.run("rm hold", 0, &[]);
        assert!(!older.wait().unwrap().success());
        assert_eq!(copy.submission("a"), newers_file);
    }
}

#[test]
fn the_newer_run_decides_even_if_the_source_is_the_same() {
    let copy = Copy::with(&["a"]);
    let mut older = start_held_run(&copy);
    copy.run("make bundle P=a ARGS='--max-bytes 9' ; rm hold", 0, &["no submission was written"]);
    older.wait().unwrap();
    assert_eq!(listing(&copy), "");
}

#[test]
fn a_case_that_is_added_meanwhile_keeps_the_file_from_being_written() {
    let copy = Copy::with(&["a"]);
    let mut run = start_held_run(&copy);
    copy.run("echo 1 >testdata/a/two.in; rm hold", 0, &[]);
    assert!(!run.wait().unwrap().success());
    assert_eq!(listing(&copy), "");
}

#[test]
fn the_next_run_removes_what_a_killed_one_left() {
    let copy = Copy::with(&["a", "b"]);
    let mut killed = start_held_run(&copy);
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(listing(&copy).starts_with(".unverified."));
    copy.run("rm hold && make bundle P=b", 0, &[]);
    assert_eq!(listing(&copy), "b.rs\n");
}

#[test]
fn only_a_verified_file_is_copied() {
    let copy = Copy::with(&["a"]);
    copy.run("make copy P=a CLIPBOARD='cat >\"$PWD/pasted\"'", 0, &["copied to the clipboard"]);
    assert_eq!(Some(copy.read("pasted")), copy.submission("a"));
    copy.run("make copy P=a CLIPBOARD='echo full >&2; false'", 2, &["was not copied", "full"]);

    copy.write("bin/pbcopy", "#!/bin/sh\ncat >usual");
    copy.run("chmod +x bin/* && PATH=$PWD/bin:$PATH make copy P=a", 0, &[]);
    assert_eq!(Some(copy.read("usual")), copy.submission("a"));

    copy.solve("a", WRONG);
    copy.run("make copy P=a CLIPBOARD='touch wrong'", 2, &["WA  a/one"]);
    assert!(!copy.has("wrong"));
}

#[test]
fn force_copies_any_file_that_compiles_and_stores_none() {
    let copy = Copy::with(&["failing", "no-cases", "no-interactor"]);
    copy.solve("failing", WRONG);
    copy.run("rm testdata/no-cases/*", 0, &[]);
    copy.append("crates/no-interactor/Cargo.toml", "interactive = true");
    for (name, reason) in
        [("failing", "WA "), ("no-cases", "no cases"), ("no-interactor", "without an interactor")]
    {
        let line = format!("make copy P={name} CLIPBOARD='cat >{name}'");
        // In the environment, the variable does not count.
        copy.run(&format!("FORCE=1 {line}"), 2, &[&format!("`make copy P={name} FORCE=1`")]);
        assert!(!copy.has(name));
        copy.run(&format!("{line} FORCE=1"), 0, &[reason, "NOT verified", "edition 2024"]);
        assert!(copy.read(name).starts_with("fn main"));
        assert_eq!(listing(&copy), "");
    }
    // The copy is there while the case runs.
    copy.solve("failing", r#"if std::fs::exists("early").unwrap() { n * 2 } else { 0 }"#);
    copy.run("make copy P=failing FORCE=1 CLIPBOARD='touch early'", 0, &["1 passed"]);
    copy.solve("failing", "broken");
    let text = copy.run("make copy P=failing FORCE=1 CLIPBOARD='touch broken'", 2, &["E0425"]);
    assert!(!text.contains("FORCE") && !copy.has("broken"));
}

#[test]
fn a_copy_passes_over_a_problem_that_is_still_the_template() {
    let copy = Copy::with(&["a"]);
    copy.use_bare_template();
    copy.run("touch -t 200001010000 crates/a/src/* && make new P=next", 0, &[]);
    copy.append("template/main.rs", "// The template changes, and `next` is still untouched.");
    copy.run("make copy CLIPBOARD=cat", 0, &["using a,", "n * 2"]);
    copy.run("make run", 0, &["using next,"]);
    copy.run("rm -r crates/a && make copy CLIPBOARD=cat", 2, &["using next,", "no cases"]);
}

#[test]
fn the_process_that_serves_the_clipboard_outlives_a_hang_up() {
    let copy = Copy::with(&["a"]);
    copy.write("serve.sh", "kill -HUP $$; cat >served");
    copy.run("make copy CLIPBOARD='sh serve.sh'", 0, &["copied to the clipboard"]);
    assert_eq!(Some(copy.read("served")), copy.submission("a"));
}
