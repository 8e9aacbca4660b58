//! How much of a case the report shows, and where the rest is.

use crate::{Folder, MISBEHAVE};

fn numbers(count: usize) -> String {
    (1..=count).map(|number| format!("{number}\n")).collect()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("      {line}\n")).collect()
}

#[test]
fn what_is_cut_is_in_a_file() {
    let folder = Folder::with_case(numbers(51), "other");
    let outcome = folder.test("tee /dev/stderr", &[]);
    outcome.says("all of it is in cases/a.in").says("the output is in target/outputs/cases/a.txt");
    let last_forty = indented(&numbers(51)[numbers(11).len()..]);
    outcome.says(&format!(
        "last lines):\n{last_forty}    the rest is in target/outputs/cases/a.stderr"
    ));
    for file in ["a.txt", "a.stderr"] {
        assert_eq!(folder.read(&format!("target/outputs/cases/{file}")), numbers(51));
    }
}

#[test]
fn one_case_is_shown_whole_whatever_its_verdict() {
    let folder = Folder::with_case("other", "case");
    folder.case("sample-2", numbers(3000), numbers(3000));
    let outcome = folder.test("tee /dev/stderr", &["--case", "sample-2"]);
    for title in ["input", "expected", "output", "stderr"] {
        outcome.is(0, &["AC"]).says(&format!("{title}:\n{}", indented(&numbers(3000))));
    }
    folder.test("cat", &["--case", "sampel2"]).is(2, &[]).says("the nearest are: sample-2, a");

    let interactor = "for n in $(seq 99); do echo $n; read reply; done; :";
    let outcome = folder.test("cat", &["--case", "a", "--interactor", interactor]);
    outcome.is(0, &["AC"]).says("dialogue:\n      interactor: 1\n").says("solution: 99\n");
}

#[test]
fn a_backtrace_is_shown_if_it_was_asked_for_and_never_hides_the_message() {
    let folder = Folder::with_case("panic the reason", "");
    let arguments = ["test", "-c", &MISBEHAVE, "-d", "cases"];
    let with = |value| folder.outcome(folder.command(&arguments).env("RUST_BACKTRACE", value));
    with("full").is(1, &["RE"]).says("the reason\n      stack backtrace:\n");
    assert!(!with("0").says("the reason").stdout.contains("stack backtrace:"));
    let deep = "(echo the reason; echo stack backtrace:; seq 200) >&2; false";
    folder.test(deep, &[]).says("the reason\n      stack backtrace:\n      1\n");
}
