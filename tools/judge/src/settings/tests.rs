use super::*;
use clap::{Args, Command, FromArgMatches};
use judge_bytes::compare::Mode;
use judge_runner::{Check, Rules};

fn flags(line: &str) -> Result<Flags, clap::Error> {
    let command = Flags::augment_args(Command::new("judge").no_binary_name(true));
    Flags::from_arg_matches(&command.try_get_matches_from(shlex::split(line).unwrap())?)
}

fn rules(keys: &str, line: &str) -> anyhow::Result<Rules> {
    flags(line)?.over(toml_edit::de::from_str(keys)?)?.to_rules(&Default::default())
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
