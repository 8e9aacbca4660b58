use crate::{Folder, Outcome};
use std::fs;
use std::path::PathBuf;

/// Prints a number from 1 to SIZE.
const GENERATOR: &str = "sh -c 'echo $(($0 % $1 + 1))'";

/// Stands in for one that uses jury, for a number from 1 to 1000. It has the tape of one `len`.
const WITH_TAPE: &str = r#"n=$2
[ $n != max ] || n=1000
[ -z "$JURY_REPLAY" ] || read kind low high n <"$JURY_REPLAY"
echo $n; echo len 1 1000 $n >"$JURY_RECORD""#;

/// An empty `brute` is left out.
fn stress(folder: &Folder, [solution, brute, generator]: [&str; 3], flags: &[&str]) -> Outcome {
    let mut arguments =
        vec!["stress", "-d", "cases", "--seed=1", "-c", solution, "--generator", generator];
    if !brute.is_empty() {
        arguments.extend(["--brute", brute]);
    }
    folder.judge(&[&arguments, flags].concat())
}

fn with_taped_generator() -> Folder {
    let folder = Folder::new();
    folder.write("generator", WITH_TAPE);
    folder
}

/// The one input that was set aside, and the names of the files in its folder.
fn set_aside(folder: &Folder) -> (String, Vec<PathBuf>) {
    let entries = |path| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let folders = entries(folder.path("target/stress")).filter(|path| path.is_dir());
    let files = Vec::from_iter(folders.flat_map(entries));
    let input = fs::read_to_string(files[0].with_extension("in")).unwrap();
    (input, files.iter().map(|file| file.file_name().unwrap().into()).collect())
}

fn files(folder: &Folder) -> Vec<(String, String)> {
    let entries = fs::read_dir(folder.path("cases")).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|file| {
            (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
        })
        .collect();
    files.sort();
    files
}

#[test]
fn the_smallest_failure_is_saved_once_and_over_nothing() {
    let folder = Folder::new();
    folder.write("cases/stress-1.ans", "mine");
    let programs = ["read n; echo $((n < 13 ? n : 0))", "cat", GENERATOR];
    let outcome = stress(&folder, programs, &["--duration=60"]);
    outcome
        .is(1, &["WA"])
        .says("input:\n      13\n    brute force:\n      13\n    solution:\n      0\n");
    stress(&folder, programs, &["--duration=60"])
        .is(1, &["WA"])
        .says("already the case cases/stress-2.in");
    let expected = [("stress-1.ans", "mine"), ("stress-2.in", "13\n"), ("stress-2.out", "13\n")];
    assert_eq!(files(&folder), expected.map(|(name, text)| (name.into(), text.into())));
}

#[test]
fn crashes_and_loops_are_failures_too() {
    for (action, verdict) in [("exit 1", "RE"), ("while :; do :; done", "TLE")] {
        let solution = format!("read n; if [ $n -gt 2 ]; then {action}; fi; echo $n");
        stress(&Folder::new(), [&solution, "cat", GENERATOR], &["-t0.1", "--duration=60"])
            .is(1, &[verdict])
            .says("input:\n      3\n");
    }
}

#[test]
fn a_clean_run_stops_by_itself_and_uses_the_comparison() {
    let folder = Folder::new();
    let programs = ["read n; echo $n.01", "cat", GENERATOR];
    stress(&folder, programs, &["--duration=1", "--max-size=2", "-e0.1"])
        .is(0, &[])
        .says("no failure in 2 different inputs, up to size 2");
    assert_eq!(files(&folder), []);
}

#[test]
fn a_seed_repeats_the_generators_calls_which_start_at_size_one() {
    let calls = [(); 2].map(|()| {
        let folder = Folder::new();
        stress(&folder, ["echo", "cat", "sh -c 'echo $0 $1 >>calls; echo x'"], &["--duration=60"])
            .is(1, &["WA"])
            .says("seed 1 ");
        fs::read_to_string(folder.path("calls")).unwrap()
    });
    assert_eq!(calls[0], calls[1]);
    assert!(
        calls[0].lines().all(|call| call
            .strip_suffix(" 1")
            .is_some_and(|seed| seed.parse::<i32>().unwrap() >= 0))
    );
}

#[test]
fn a_slow_brute_force_caps_the_size() {
    let brute = "read n; if [ $n -gt 3 ]; then sleep 600; fi; echo $n";
    let outcome = stress(&Folder::new(), ["cat", brute, "sh -c 'echo $1'"], &["-t0.1"]);
    outcome.is(0, &[]).says("up to size 3; the brute force is too slow");
}

#[test]
fn a_crashing_helper_is_the_culprit() {
    let folder = Folder::new();
    stress(&folder, ["cat", "cat", "false"], &[]).is(2, &[]).says("the generator failed");
    stress(&folder, ["cat", "echo oops >&2; exit 3", GENERATOR], &[])
        .is(2, &[])
        .says("the brute force failed")
        .says("oops");
    assert_eq!(files(&folder), []);
}

#[test]
fn a_wrong_answer_does_not_shrink_into_a_crash() {
    // Neither generator gives a 1 before the first failure.
    let solution = "read n; [ $n != 1 ] && echo $((n < 5 ? n : 0))";
    let folder = Folder::new();
    folder.write("generator", WITH_TAPE.replace("n=$2", "n=900"));
    folder.write("seeds", "[ -e begun ] && echo $(($1 % 9 + 1)) || { touch begun; echo 900; }");
    for generator in ["sh generator", "sh seeds"] {
        stress(&folder, [solution, "cat", generator], &["--duration=60"])
            .is(1, &["WA"])
            .says("input:\n      5\n");
    }
}

#[test]
fn the_largest_inputs_are_held_to_the_limits_without_the_brute_force() {
    let folder = with_taped_generator();
    let brute = "read n; [ $n -lt 1000 ] && echo $n";
    let flags = ["--duration=0.1", "--max-size=9", "-t0.3"];
    stress(&folder, ["cat", brute, "sh generator"], &flags)
        .is(0, &[])
        .says("no crash or broken limit in 1 of the largest inputs\nslowest: ")
        .says("not checked: overflows");
    let slow = "read n; while [ $n = 1000 ]; do :; done; echo $n";
    stress(&folder, [slow, brute, "sh generator"], &flags)
        .is(1, &["TLE"])
        .says("< cases/stress-1.in");
    assert_eq!(files(&folder), [("stress-1.in".into(), "1000\n".into())]);
}

#[test]
fn with_no_brute_force_it_finds_crashes_and_says_what_it_cannot() {
    let folder = Folder::new();
    stress(&folder, ["cat", "", GENERATOR], &["--duration=0.1"])
        .is(0, &[])
        .says("not checked: the answers")
        .says("not checked: the largest inputs");
    stress(&folder, ["cat", "", GENERATOR], &["--duration=0.1", "--checker=sh -c 'exit 3'"])
        .is(0, &[])
        .says("not checked: the answers, as the checker fails");
    let crashing = ["read n; [ $n -lt 4 ]", "", GENERATOR];
    // This checker could not judge the case, even once the solution is mended.
    stress(&folder, crashing, &["--duration=60", "--checker=sh -c 'exit 3'"]).is(1, &["RE"]);
    assert_eq!(set_aside(&folder), ("4\n".into(), vec!["stress.in".into()]));
    assert_eq!(files(&folder), []);
    stress(&folder, crashing, &["--duration=60"]).is(1, &["RE"]);
    assert_eq!(files(&folder), [("stress-1.in".into(), "4\n".into())]);
}

#[test]
fn with_no_brute_force_a_checker_or_an_interactor_decides() {
    let solution = "read n; echo $((n < 6 ? n : 0))";
    for (referee, rerun) in [
        (r#"--checker=sh -c 'cmp "$0" "$1"'"#, "< cases/stress-1.in"),
        (r#"--interactor=sh -c 'cat "$0"; read n; [ $n != 0 ]'"#, "rerun: judge test -c "),
    ] {
        let folder = with_taped_generator();
        stress(&folder, [solution, "", "sh generator"], &["--duration=60", referee])
            .is(1, &["WA"])
            .says(rerun);
        assert_eq!(files(&folder), [("stress-1.in".into(), "6\n".into())]);
        folder.test(solution, &[referee]).is(1, &["WA"]);
    }
}

#[test]
fn a_very_large_failure_stays_out_of_the_cases() {
    let folder = Folder::new();
    stress(&folder, ["echo", "wc -l", "sh -c 'seq 30000'"], &["--duration=0.1"]).is(1, &["WA"]);
    assert_eq!((set_aside(&folder).1.len(), files(&folder)), (2, vec![]));
}

#[test]
fn a_generator_with_nothing_to_say_is_blamed() {
    let folder = Folder::new();
    for duration in ["--duration=0.01", "--duration=60"] {
        stress(&folder, ["false", "false", "true"], &[duration]).is(2, &[]).says("prints nothing");
        stress(&folder, ["cat", "cat", "sh -c 'echo 5'"], &[duration])
            .is(2, &[])
            .says("prints the same for every SEED and SIZE");
    }
    let sometimes_empty = "sh -c '[ $(($0 % 2)) = 0 ] || echo $0'";
    stress(&folder, ["read n", "true", sometimes_empty], &["--duration=60"])
        .is(1, &["RE"])
        .says("input (empty)");
}

#[test]
fn a_brute_force_that_no_size_tames_gets_advice() {
    let brute = "echo memory allocation of 1000000000000 bytes failed >&2; exit 1";
    stress(&Folder::new(), ["cat", brute, GENERATOR], &[])
        .is(2, &[])
        .says("too slow even at the smallest size: in the generator, use `len` in place of `int`");
}

#[test]
fn the_brute_forces_answer_completes_a_case_that_has_none() {
    let folder = Folder::new();
    folder.write("cases/own-1.in", "1\n");
    stress(&folder, ["echo 0", "cat", GENERATOR], &["--duration=0.2"])
        .says("the case cases/own-1.in");
    assert_eq!(folder.read("cases/own-1.out"), "1\n");
    folder.write("cases/own-1.out", "0\n");
    stress(&folder, ["echo 0", "cat", GENERATOR], &["--duration=0.2"]).says("disagrees with");
}
