//! With `cat` as the solution, a case's input is the actual output.

use crate::{Folder, Outcome};

fn compare(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    Folder::with_case(actual, expected).test("cat", flags)
}

#[test]
fn each_mode_forgives_what_it_should_and_no_more() {
    let cases: [(&str, &str, &[&str], &str); 19] = [
        ("\u{feff}a b\r\nc \r\n\r\n", "a b\t\nc", &[], "AC"),
        ("a b", "a  b", &[], "WA"),
        ("a", " a", &[], "WA"),
        ("a\nb", "a\n\nb", &[], "WA"),
        ("a", "a\n\nb", &[], "WA"),
        ("Yes", "YES", &[], "WA"),
        ("Yes", "YES", &["--ignore-case"], "AC"),
        ("a b", "\n a\n\nb", &["--compare=tokens"], "AC"),
        ("1.0", "1.00", &["--compare=tokens"], "WA"),
        ("a\n", "a", &["--compare=exact"], "WA"),
        ("a\n", "a\r\n", &["--compare=exact"], "WA"),
        ("x 1", "x\n1.1", &["-e0.1"], "AC"),
        ("1e9", "1000000900", &["-e1e-6"], "AC"),
        ("1e9", "1000001100", &["-e1e-6"], "WA"),
        ("0", "-0.0000009", &["-e1e-6"], "AC"),
        ("1", "nan", &["-e1e300"], "WA"),
        ("1e308", "inf", &["-e1e300"], "WA"),
        ("inf", "1", &["-e1e300"], "WA"),
        ("1", "1 1", &["-e1"], "WA"),
    ];
    for (expected, actual, flags, verdict) in cases {
        assert_eq!(
            compare(expected, actual, flags).verdicts(),
            [verdict],
            "{expected:?} {actual:?} {flags:?}"
        );
    }
}

#[test]
fn a_wrong_answer_shows_input_difference_and_rerun() {
    compare("a\nb c\nd\n", "a\nb  c\nd\n", &[]).is(1, &["WA"]).says(
        "
    input:
      a
      b  c
      d
    first difference at line 2, column 3:
        expected |   actual
      1 a        | 1 a
    > 2 b·c\\n    | 2 b··c\\n
      3 d        | 3 d
    compare = \"tokens\" would accept it; add --compare tokens
    rerun: cat < cases/a.in
",
    );
    compare("a\nb\n", "a\n", &[]).says("> 2 b        | 2 (end of output)");
}

#[test]
fn a_deep_difference_fits_on_a_screen() {
    let (lines, line) = ("7\n".repeat(149_999), "7".repeat(5_000_000));
    let far_down = compare(format!("{lines}yes\n{lines}"), format!("{lines}no\n{lines}"), &[]);
    far_down.says("> 150000 yes      | 150000 no").says("input (cut):");
    for mode in ["--compare=lines", "--compare=tokens"] {
        let far_right = compare(format!("{line}a{line}"), format!("{line}b{line}"), &[mode]);
        far_right.says("line 1, column 5000001 (… marks a cut)").says("77a77").says("77b77");
        assert!(
            far_right.stdout.lines().count() <= 24
                && far_right.stdout.lines().all(|line| line.chars().count() <= 80)
        );
    }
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

/// From `resultExitCode` in testlib.h.
#[test]
fn testlibs_other_verdicts_are_wrong_answers() {
    let partial = "partially correct (50)";
    for (status, message) in [(4, "dirt"), (7, "points 0.5"), (8, "eof"), (50, partial)] {
        let checker = format!("echo '{message}' >&2; exit {status}; :");
        compare("", "", &["--checker", &checker]).is(1, &["WA"]).says(message);
    }
    for own_words in ["echo mine >&2", "printf mine >&2", "seq 9999"] {
        let checker = format!("{own_words}; echo 'partially correct (0)' >&2; seq 9999 >&2; :");
        compare("", "", &["--checker", &checker]).is(1, &["WA"]);
    }
}

#[test]
fn a_near_answer_names_the_least_setting_that_accepts_it() {
    let cases: [(&str, &str, &[&str], &str); 9] = [
        ("Yes", "YES", &[], "--ignore-case"),
        ("a b", "a\nb", &[], "--compare tokens"),
        ("a\n", "a", &["--compare=exact"], "--compare lines"),
        ("a b", "A\nb", &[], "--compare tokens --ignore-case"),
        ("2 0.3333333", "2 0.33333333", &[], "--tolerance 1e-7"),
        ("1", "1.0", &["--ignore-case"], "--tolerance 1e-9"),
        ("0.5", "0.50003", &["-e1e-6"], "--tolerance 1e-4"),
        ("1000000000", "1000000001", &[], ""),
        ("0.5", "0.6", &[], ""),
    ];
    for (expected, actual, flags, advice) in cases {
        let outcome = compare(expected, actual, flags);
        let rest =
            outcome.is(1, &["WA"]).stdout.split_once("would accept it; add ").unwrap_or_default();
        assert_eq!(rest.1.lines().next().unwrap_or_default(), advice, "{expected} {actual}");
    }
}

#[test]
fn a_tolerance_lets_no_wrong_whole_number_through() {
    compare("2000000", "2000001", &["-e1e-6"]).is(1, &["WA"]);
    compare("2000000.0", "2000001", &["-e1e-6"]).is(0, &["AC"]);
}

#[test]
fn a_huge_tolerance_draws_a_warning() {
    compare("1.5", "9", &["-e1e6"]).is(0, &["AC"]).says("did you mean 1e-6?");
    assert_eq!(compare("1", "1", &["-e0.5"]).stderr, "");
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
