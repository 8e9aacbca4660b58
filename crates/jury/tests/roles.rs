//! Generators, checkers and interactors as the judge starts them.

use jury::tape::{RECORD_VARIABLE, REPLAY_VARIABLE};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Returns an empty folder for the test of this `role`.
fn folder_for(role: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jury").join(role);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn command(role: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jury-roles"));
    command.env("ROLE", role).current_dir(folder);
    command
}

/// The exit status, and all that was printed.
fn finish(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.trim().into())
}

#[test]
fn a_generator_takes_its_arguments_and_leaves_its_tape() {
    let folder = folder_for("generator");
    let generator = || command("generator", &folder);
    assert_eq!(finish(generator().args(["own", "5", "1"])), (0, "1".into()));
    assert_eq!(
        finish(generator().args(["5", "max"]).env(RECORD_VARIABLE, "tape")),
        (0, "1000".into())
    );
    assert_eq!(
        finish(generator().args(["5", "1"]).env(REPLAY_VARIABLE, "tape")),
        (0, "1000".into())
    );
    let (status, words) = finish(generator().arg("5"));
    assert!(status == 2 && words.contains("expected SEED SIZE"), "{words}");
}

#[test]
fn a_checker_blames_whoever_wrote_the_bad_token() {
    for ([input, output, answer], status, words) in [
        (["\u{feff}3\r\n", "2\r\n4 5", "9"], 0, ""),
        (["3", "1 4", ""], 0, ""),
        (["3", "1 4", "9"], 1, "the sum is 4"),
        (["3", "4", "9"], 1, "the solution's output has 4, which is not in 1..=3"),
        (["3", "2 9", "9"], 1, "the solution's output ends where a value (i64) is expected"),
        (
            ["3", "1 x\x1b", "9"],
            1,
            r#"the solution's output has "x\u{1b}", which is not a valid i64"#,
        ),
        (["3", "1 9 9", "9"], 1, r#"the solution's output has an extra token, "9""#),
        (["", "1 9", "9"], 3, "the input ends where a value (usize) is expected"),
        (["3", "1 9", "?"], 3, r#"the answer file has "?", which is not a valid i64"#),
    ] {
        let folder = folder_for("checker");
        for (name, text) in [("i", input), ("o", output), ("a", answer)] {
            fs::write(folder.join(name), text).unwrap();
        }
        assert_eq!(
            finish(command("checker", &folder).args(["i", "o", "a"])),
            (status, words.into())
        );
    }
}

#[test]
fn an_interactor_sends_at_once_and_waits_for_no_more_than_a_token() {
    let folder = folder_for("interactor");
    fs::write(folder.join("input"), "7").unwrap();
    let mut command = command("interactor", &folder);
    command.args(["input", "output"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "ready");
    let mut still_open = child.stdin.take().unwrap();
    writeln!(still_open, "10").unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(folder.join("output")).unwrap(), "3\n");
}

#[test]
fn a_checker_announces_a_score_and_takes_no_nan_from_the_solution() {
    let folder = folder_for("scorer");
    fs::write(folder.join("a"), "NaN").unwrap();
    for (output, status, words) in [
        ("nan 0.5", 0, "ok Score = 3.5"),
        ("x -NaN", 1, r#"the solution's output has "-NaN", which is not a valid f64"#),
    ] {
        fs::write(folder.join("o"), output).unwrap();
        assert_eq!(
            finish(command("scorer", &folder).args(["a", "o", "a"])),
            (status, words.into())
        );
    }
}
