use super::Settings;
use crate::task::{Request, Task};
use crate::testing::{Folder, assert_has, parse_flags as flags, task, verdicts_of_cat};
use judge_bytes::compare::Mode;
use judge_project::Problem;
use judge_runner::{Check, Rules};

fn rules(keys: &str, line: &str) -> anyhow::Result<Rules> {
    flags(line)?.over(toml_edit::de::from_str::<Settings>(keys)?)?.to_rules(&Default::default())
}

#[test]
fn a_flag_wins_over_its_key_and_leaves_the_others() {
    let limits = rules("time-limit = 5\nmemory-limit = 64", "-t 0.5").unwrap().limits;
    assert_eq!((limits.cpu.as_millis(), limits.memory_kib), (500, 64 << 10));
}

#[test]
fn every_comparison_flag_sets_a_checker_aside() {
    let keys = "checker = './check'\ntolerance = 0.5";
    assert!(matches!(rules(keys, "-t 1").unwrap().check, Check::Checker(_)));
    for (line, expected) in [
        ("--ignore-case", (Mode::Tokens, true, Some(0.5))),
        ("--compare tokens", (Mode::Tokens, false, Some(0.5))),
        ("--compare exact", (Mode::Exact, false, None)),
        ("-e 0.1", (Mode::Tokens, false, Some(0.1))),
    ] {
        let found = rules(keys, line).unwrap().deciding_comparison().unwrap();
        assert_eq!((found.mode, found.ignore_case, found.tolerance), expected, "{line}");
    }
}

#[test]
fn an_interactor_and_named_files_conflict_wherever_they_are_set() {
    assert!(flags("--interactor a --input-file b").is_err());
    for (keys, line) in
        [("interactor = 'a'", "--output-file b"), ("input-file = 'b'", "--interactor a")]
    {
        assert!(rules(keys, line).is_err_and(|error| error.to_string().contains("go together")));
    }
}

#[test]
fn flags_can_be_typed_again() {
    let line = "--checker 'a b' --tolerance=1e-6 --generator gen --ignore-case";
    assert_eq!(flags(line).unwrap().words, ["--ignore-case", "-e 1e-6", "--checker 'a b'"]);
}

#[test]
fn each_mode_forgives_what_it_should_and_no_more() {
    for (expected, actual, flags, verdict) in [
        ("\u{feff}a b\r\nc \r\n\r\n", "a b\t\nc", "", "AC"),
        ("a b", "a  b", "", "WA"),
        ("a", " a", "", "WA"),
        ("a\nb", "a\n\nb", "", "WA"),
        ("a", "a\n\nb", "", "WA"),
        ("Yes", "YES", "", "WA"),
        ("Yes", "YES", "--ignore-case", "AC"),
        ("a b", "\n a\n\nb", "--compare=tokens", "AC"),
        ("1.0", "1.00", "--compare=tokens", "WA"),
        ("a\n", "a", "--compare=exact", "WA"),
        ("a\n", "a\r\n", "--compare=exact", "WA"),
        ("x 1", "x\n1.1", "-e0.1", "AC"),
        ("1e9", "1000000900", "-e1e-6", "AC"),
        ("1e9", "1000001100", "-e1e-6", "WA"),
        ("0", "-0.0000009", "-e1e-6", "AC"),
        ("1", "nan", "-e1e300", "WA"),
        ("1e308", "inf", "-e1e300", "WA"),
        ("inf", "1", "-e1e300", "WA"),
        ("1", "1 1", "-e1", "WA"),
        ("2000000", "2000001", "-e1e-6", "WA"),
        ("2000000.0", "2000001", "-e1e-6", "AC"),
    ] {
        let folder = Folder::with(&[("cases/a.in", actual), ("cases/a.out", expected)]);
        assert_eq!(
            verdicts_of_cat(&task(&folder.request(flags))),
            verdict,
            "{expected:?} {actual:?} {flags}"
        );
    }
}

#[test]
fn bad_flags_are_named() {
    let line = "--time-limit=0 --time-limit=nan --memory-limit=-1 --tolerance=inf --compare=words --jobs=0";
    for flag in line.split(' ') {
        assert_has(&flags(flag).err().unwrap().to_string(), flag.split('=').next().unwrap());
    }
    for name in ["../a", "/a", "a/b", "..", ""] {
        assert_has(
            &flags(&format!("--output-file={name}")).err().unwrap().to_string(),
            "plain file name",
        );
    }
}

#[test]
fn a_bad_key_is_quoted_with_the_reason() {
    for (line, reason) in [
        ("time-limit = '1s'", "expected seconds"),
        ("time-limit = 0", "expected seconds"),
        ("memory-limit = 1.5", "expected whole MiB"),
        ("tolerance = nan", "expected a number that is 0 or more"),
        ("compare = 'words'", "`lines`, `tokens`, `exact`"),
        ("time_limit = 1", "expected one of `time-limit`"),
    ] {
        let folder = Folder::with_problems(&["a"]);
        folder.append("crates/a/Cargo.toml", line);
        let (workspace, request) = (folder.workspace(), Request::default());
        let solution = Problem::named(&workspace, "a").unwrap().main_solution();
        let complaint = Task::of(solution, &request).unwrap().plan.err().unwrap();
        assert_has(&complaint, line);
        assert_has(&complaint, reason);
    }
}

#[test]
fn two_runs_need_an_interactor() {
    assert_has(&rules("", "--runs 2").err().unwrap().to_string(), "without --interactor");
}
