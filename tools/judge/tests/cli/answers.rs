//! With `cat` as the solution, a case's input is the actual output.

use crate::{Folder, Outcome};

fn compare(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    Folder::with_case(actual, expected).test("cat", flags)
}

#[test]
fn control_characters_and_bad_bytes_are_shown_not_sent() {
    let folder = Folder::new();
    folder.case("\x1b[2J", b"\x1b[2J\x07\xff\xc2\x9b", "x");
    let mut command = folder.command(&["test", "-c", "tee /dev/stderr", "-d", "cases"]);
    let stdout = String::from_utf8(
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap().stdout,
    )
    .unwrap();
    assert!(
        stdout.contains(r"| 1 \x1b[2J\x07\xff\u{9b}") && stdout.contains("\x1b[31mWA"),
        "{stdout}"
    );
    assert!(!stdout.contains("\x1b[2J") && !stdout.contains(['\x07', '\u{9b}']));
    assert!(!command.env("NO_COLOR", "1").output().unwrap().stdout.contains(&0x1b));
}

#[test]
fn a_checker_gets_input_output_and_answer_and_decides() {
    let folder = Folder::with_case("in", "answer");
    folder.write("check.sh", "test \"$(cat \"$1\" \"$2\" \"$3\")\" = inoutanswer");
    for checker in ["sh check.sh", "true && sh check.sh"] {
        folder.test("printf out", &["--checker", checker]).is(0, &["AC"]);
        folder.test("printf answer", &["--checker", checker]).is(1, &["WA"]);
    }
    folder
        .test("cat", &["--checker", "echo not a tree >&2; exit 2; :"])
        .is(1, &["WA"])
        .says("not a tree");
}

#[test]
fn a_broken_checker_is_not_the_solutions_fault() {
    for checker in ["exit 3; :", "kill -SEGV $$; :", "./missing", "sleep 600; :"] {
        compare("", "", &["-t", "0.1", "--checker", checker])
            .is(2, &["ERR"])
            .says("the checker is broken");
    }
}

#[test]
fn a_partial_score_counts_on_either_stream_and_among_other_lines() {
    let checker = "seq 9999; echo 'partially correct (0)' >&2; seq 9999 >&2; :";
    compare("", "", &["--checker", checker]).is(1, &["WA"]);
}

#[test]
fn what_a_referee_says_of_an_accepted_case_stands_beside_it() {
    for flag in ["--checker", "--interactor"] {
        let referee = r"printf 'a log\n7 \033[2Jquestions\n' >&2; :";
        let outcome = Folder::with_case("", "").test("true", &[flag, referee]);
        let line = outcome.is(0, &["AC"]).stdout.lines().next().unwrap();
        assert!(line.ends_with(r" MiB  7 \x1b[2Jquestions"), "{line}");
    }
}
