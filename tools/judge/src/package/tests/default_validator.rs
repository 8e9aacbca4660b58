//! A package with no validator of its own gets the verdicts of Kattis's default one.
//!
//! That validator compares tokens, ignores case unless it is told `case_sensitive`, and compares
//! spaces too if it is told `space_change_sensitive`. With a tolerance, a number may be off by that
//! much, absolutely or relatively.

use crate::testing::{Folder, task, verdicts_of_cat};
use std::fs;
use std::path::Path;

fn verdict(arguments: &str, expected: &[u8], actual: &[u8]) -> String {
    let folder = Folder::with(&[]);
    folder.write("cases/problem.yaml", format!("validator_flags: {arguments}"));
    folder.write("cases/data/secret/a.ans", expected);
    folder.write("cases/data/secret/a.in", actual);
    verdicts_of_cat(&task(&folder.request("")))
}

#[test]
fn each_rule_of_the_validator_holds() {
    let every_flag = "case_sensitive space_change_sensitive float_tolerance 0.25";
    let cases = [
        ("", "3 red\n", "3 red\n", "AC"),
        ("", "3 red\n", "\n 3\tRED", "AC"),
        ("", "3 red\n", "3 blue\n", "WA"),
        ("", "3 red\n", "", "WA"),
        ("", "3 red\n", " \n\t\n", "WA"),
        ("", "3 red\n", "3 \n", "WA"),
        ("", "3 red\n", "3 red 🔴\n", "WA"),
        ("", "0.5\n", "0.50\n", "WA"),
        ("case_sensitive", "Impossible\n", "Impossible\n", "AC"),
        ("case_sensitive", "Impossible\n", "impossible\n", "WA"),
        ("space_change_sensitive", "#.\n .#\n", "#.\n .#\n", "AC"),
        ("space_change_sensitive", "no\n", "NO\n", "AC"),
        ("space_change_sensitive", "#.\n .#\n", "#.\n.#\n", "WA"),
        ("space_change_sensitive", "#.\n.#\n", "#.\n .#\n", "WA"),
        ("float_absolute_tolerance 0.25", "0.5\n", "0.75\n", "AC"),
        ("float_absolute_tolerance 0.25", "0.5\n", "0.7501\n", "WA"),
        ("float_relative_tolerance 0.125", "800\n", "700\n", "AC"),
        ("float_relative_tolerance 0.125", "800\n", "699\n", "WA"),
        ("float_relative_tolerance 0.125", "0\n", "2\n", "WA"),
        ("float_tolerance 0.25", "2000\n", "2.1e3\n", "AC"),
        ("float_tolerance 0.25", "inf\n", "7\n", "WA"),
        ("float_tolerance 0.25", "2\n", "2.0метра\n", "WA"),
        ("float_absolute_tolerance 0.25", "800\n", "801\n", "WA"),
        ("float_relative_tolerance 0.5", "0.1\n", "0.2\n", "WA"),
        (every_flag, "Area: 2.5\n", "Area: 2.6\n", "AC"),
        (every_flag, "Area: 2.5\n", "Area:  2.5\n", "WA"),
        (every_flag, "Area: 2.5\n", "Area: 2.5", "WA"),
        (every_flag, "Area: 2.5\n", "Area: 4.0\n", "WA"),
    ];
    for (arguments, expected, actual, right_verdict) in cases {
        let found = verdict(arguments, expected.as_bytes(), actual.as_bytes());
        assert_eq!(found, right_verdict, "{arguments}: {expected:?} {actual:?}");
    }
}

#[test]
fn one_byte_decides_in_a_long_token_of_text_or_of_other_bytes() {
    for (filler, other) in [(b'z', b'Z'), (0xfe, 0xfd)] {
        let expected = vec![filler; 100_000];
        assert_eq!(verdict("case_sensitive", &expected, &expected), "AC");
        for position in [2, expected.len() - 1] {
            let mut actual = expected.clone();
            actual[position] = other;
            assert_eq!(verdict("case_sensitive", &expected, &actual), "WA");
        }
    }
}

/// The cases are `tests/default_validator_tests` of github.com/Kattis/problemtools.
#[test]
#[ignore = "needs Kattis's own cases in ../shared/kattis-validator-cases"]
fn the_validators_own_cases_get_its_verdicts() {
    const ACCEPTED: &[u8] = b"42";
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/kattis-validator-cases");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    assert_eq!(cases.len(), 24);
    for case in cases {
        let read = |name| fs::read(case.join(name)).unwrap_or_default();
        let arguments = String::from_utf8(read("args.txt")).unwrap();
        let is_accepted = read("expected_exit_code.txt").starts_with(ACCEPTED);
        let found = verdict(&arguments, &read("judge.ans"), &read("user.out"));
        assert_eq!(found, if is_accepted { "AC" } else { "WA" }, "{case:?}");
    }
}
