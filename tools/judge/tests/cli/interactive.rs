//! Both sides are shell scripts. The interactor wants the double of the number in its input.

use crate::{Folder, MISBEHAVE, Outcome};

const ASK: &str = r#"read n <"$1"; echo $n; read reply || { echo no reply >&2; exit 2; }
    echo $reply >"$2"; [ "$reply" = $((2 * n)) ] || { echo not double >&2; exit 1; }"#;
const ANSWER: &str = "read n; echo $((2 * n))";

fn converse(solution: &str, interactor: &str, flags: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write("cases/a.in", "\u{feff}21\n");
    folder.write("interactor.sh", interactor);
    folder.test(solution, &[&["--interactor", "sh interactor.sh"], flags].concat())
}

#[test]
fn a_failure_shows_the_message_and_both_sides() {
    converse(ANSWER, ASK, &[]).is(0, &["AC"]);
    converse("read n; echo 7", ASK, &[]).is(1, &["WA"]).says(
        "
    dialogue:
      interactor: 21
        solution: 7
    the interactor says:
      not double
",
    );
}

#[test]
fn the_side_that_failed_first_is_blamed() {
    let dismiss = "read reply; echo -1; exit 1";
    for (solution, interactor, verdict, words) in [
        ("read n; echo 7; read n || exit 9", ASK, "WA", "not double"),
        ("read n; echo 7; exec yes", ASK, "WA", "not double"),
        ("echo 7; read n; exit 9", dismiss, "WA", "interactor: -1"),
        ("read n; kill -SEGV $$", ASK, "RE", "no reply"),
        ("exit 9", ASK, "RE", "exit status 9"),
        ("exit 9", "cat; exit 3", "RE", "exit status 9"),
        ("exit 9", "sleep 600", "RE", "exit status 9"),
        ("read n; echo 42; exit 9", ASK, "RE", "exit status 9"),
        ("true", ASK, "WA", "no reply"),
        ("read n; exec >&-; read n; exit 9", ASK, "WA", "no reply"),
        ("read n || exit 9", "exit 3", "ERR", "the interactor is broken: exit status 3"),
        ("read n || exit 9", "kill -SEGV $$", "ERR", "the interactor is broken"),
    ] {
        let status = if verdict == "ERR" { 2 } else { 1 };
        converse(solution, interactor, &[]).is(status, &[verdict]).says(words);
    }
}

#[test]
fn a_checker_judges_the_interactors_output() {
    let check = |wanted: u32| {
        let checker = format!(r#"sh -c '[ $(cat "$2") = {wanted} -a -f "$3" -a ! -s "$3" ]' sh"#);
        converse(ANSWER, ASK, &["--checker", &checker])
    };
    check(42).is(0, &["AC"]);
    check(43).is(1, &["WA"]).says("so an empty one was given");
}

#[test]
fn the_answer_is_passed_if_there_is_one() {
    converse("true", "[ $# = 2 ]", &[]).is(0, &["AC"]);
    let interactor = r#"sh -c 'grep -q right "$3"' sh"#;
    Folder::with_case("", "right").test("true", &["--interactor", interactor]).is(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_wait_is_held_against_the_side_that_is_waited_for() {
    let flags = ["-t", "0.05"];
    converse(ANSWER, &format!("sleep 1.4; {ASK}"), &flags).is(0, &["AC"]);
    converse("read n; read n", ASK, &flags).is(1, &["TLE"]).says("a flush is probably missing");
    converse("sleep 600", ASK, &flags).is(1, &["TLE"]).says("still asleep");
    let flood = "head -c 500000 /dev/zero";
    converse(flood, "sleep 1.4; cat >/dev/null", &flags).is(0, &["AC"]);
    converse(flood, flood, &flags).is(1, &["TLE"]);
}

#[test]
fn a_long_dialogue_arrives_whole_and_is_shown_in_part() {
    let interactor = "echo 'flood 3;print end'; wc -c >&2; exit 1";
    let outcome = converse(&MISBEHAVE, interactor, &["-t", "20"]);
    outcome.is(1, &["WA"]).says(&((3 << 20) + 4).to_string()).says("solution: end");
    assert!(outcome.says("(last lines)").stdout.lines().count() < 60);
}

#[test]
fn stress_talks_to_the_interactor() {
    let folder = Folder::new();
    folder.write("interactor.sh", ASK);
    let stress = |solution| {
        let programs = ["-c", solution, "--brute", "cat", "--generator", "sh -c 'echo $1'"];
        let flags =
            ["-d", "cases", "--interactor", "sh interactor.sh", "--duration=0.2", "--checker=true"];
        folder.judge(&[&["stress"], &programs[..], &flags].concat())
    };
    stress(ANSWER).is(0, &[]);
    stress("read n; echo x").is(1, &["WA"]).says("not double");
}

#[test]
fn an_output_file_that_differs_needs_a_checker() {
    let folder = Folder::with_case("", "42");
    let test = |solution, flags: &[&str]| {
        folder.test(solution, &[&["--interactor", r#"sh -c 'cat >"$2"' sh"#], flags].concat())
    };
    test("echo 41", &[]).is(2, &["ERR"]).says("set checker = \"true\"");
    for (solution, flags) in [("echo 42", &[][..]), ("true", &[]), ("echo 41", &["--checker=true"])]
    {
        assert_eq!(test(solution, flags).is(0, &["AC"]).stderr, "");
    }
}

#[test]
fn stderr_stands_among_the_lines_and_nothing_follows_a_deadlock() {
    let folder = Folder::with_case("", "");
    let interactor = "echo 1; read a; echo 2; read b || echo too late | tee /dev/stderr; exit 1; :";
    let solution = "read n; echo got $n >&2; echo one; read n; read n";
    let outcome = folder.test(solution, &["-t", "0.05", "--interactor", interactor]);
    let lines = ["interactor: 1", "    stderr: got 1", "  solution: one", "interactor: 2"];
    outcome.is(1, &["TLE"]).says(&lines.join("\n      ")).says("a flush is probably missing");
    assert!(!outcome.stdout.contains("too late"), "{}", outcome.stdout);
}
