//! Where a case's score comes from.

use crate::{Folder, Outcome};

fn scored(goal: &str, solution: &str, referees: &[&str]) -> Outcome {
    let folder = Folder::with_case("", "not compared");
    let outcome = folder.test(solution, &[&["--score", goal], referees].concat());
    assert!(!folder.path("target").exists());
    outcome
}

#[test]
fn the_score_is_the_last_one_announced() {
    let own = "echo Score = 1 >&2; echo 'Score=2.5' >&2; echo Score = 3";
    for (referees, score) in [
        (&[][..], "2.5"),
        (&["--checker", "echo Score = 4 >&2; seq 9999; echo Score = 5; seq 9999; :"], "5"),
        (&["--checker", "echo Score = 4; echo Score = 6 >&2; :"], "6"),
        (&["--checker", "printf mine; echo points 0.75 fine >&2; exit 7; :"], "0.75"),
        (&["--checker", "echo ok Score = 6.5; :"], "6.5"),
        (&["--interactor", "echo Score = 7 >&2; :"], "7"),
        (&["--interactor", "echo Score = 8; cat >/dev/null; :"], "8"),
        (&["--interactor", "echo Score = 9 >&2; :", "--checker", "true"], "9"),
    ] {
        let outcome = scored("max", own, referees);
        outcome
            .is(0, &["AC"])
            .says(&format!("MiB  score {score}"))
            .says(&format!("total score {score}\n"));
    }
}

#[test]
fn no_score_is_never_accepted() {
    let own = "echo Score = 1 >&2";
    scored("max", "echo Score = 1", &[]).is(2, &["ERR"]).says("no score");
    scored("max", own, &["--checker", "echo Usage: vis; :"]).is(2, &["ERR"]).says("Usage: vis");
    scored("max", own, &["--checker", "echo Score = 1; echo Score = NaN; :"]).is(2, &["ERR"]);
    scored("max", own, &["--checker", "echo Score = 1; exit 1; :"]).is(1, &["WA"]);
    scored("max", "echo Score = 1 >&2; false", &[]).is(1, &["RE"]).says("total score 0\n");
    scored("min", "echo Score = 0 >&2", &[]).is(1, &["WA"]).says("the score is 0");
}

#[test]
fn zero_with_a_complaint_marks_an_invalid_output() {
    for goal in ["max", "min"] {
        let vis = "echo Illegal move >&2; echo Score = 0 >&2; :";
        for referee in ["--checker", "--interactor"] {
            scored(goal, "true", &[referee, vis]).is(1, &["WA"]).says("Illegal move");
        }
        scored(goal, vis, &[]).is(1, &["WA"]);
        for checker in ["echo Score = 0; :", "echo a log; echo ok Score = 0; :"] {
            scored(goal, "true", &["--checker", checker]).is(0, &["AC"]).says("score 0");
        }
    }
}

#[test]
fn json_has_the_exact_score() {
    let large = "36893488147419103233";
    scored("max", &format!("echo Score = {large} >&2"), &["--json"])
        .says(&format!("\"score\":{large}}}"));
    assert!(scored("max", "false", &["--json"]).objects()[0].get("score").unwrap().is_null());
}
