use super::*;
use crate::judging::{Event, Judged, Kept, Purpose, Tally};
use crate::task::{Request, Task};
use judge_bytes::Captured;
use judge_bytes::compare::{Position, Relaxation};
use judge_bytes::excerpt::{Mismatch, Surroundings};
use judge_runner::process::{Cost, Ending, Fault};
use judge_runner::{Cause, CommandLine, Outcome};
use std::fs::{self, File};

fn printed(text: &str) -> Captured {
    let mut file = tempfile::spooled_tempfile(usize::MAX);
    file.write_all(text.as_bytes()).unwrap();
    file.into()
}

/// Returns the whole report on `./a`, whose one case has this `outcome`. The cases' folder is `DIR`.
fn report_on(outcome: Outcome, kept: Kept) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (cases, screen) = (folder.path().join("sum"), folder.path().join("screen"));
    judge_files::replace(&cases.join("1.in"), "2 3\n").unwrap();
    fs::write(cases.join("1.out"), "YES\n").unwrap();
    let solution = &CommandLine::parse("./a").unwrap();
    let request = Request {
        command: Some(solution.clone()),
        directory: Some(cases.clone()),
        ..Request::default()
    };
    let task = Task::resolve(None, None, &request).unwrap();
    let cost = Cost { cpu: Duration::from_millis(12), memory_kib: 2048, ..Cost::default() };
    let (case, outcome) = (&task.found.cases[0], &Outcome { cost: Some(cost), ..outcome });
    let mut tally = Tally::default();
    tally.add(outcome.verdict(), case);

    let stream = || {
        Box::new(anstream::StripStream::new(
            File::options().create(true).append(true).open(&screen).unwrap(),
        ))
    };
    let mut report = Report::new(stream(), stream());
    let judged =
        Judged { solution, case, outcome, standing: None, located: None, kept: Some(kept) };
    for event in [
        Event::Started,
        Event::Verdict(case, outcome),
        Event::Judged(judged),
        Event::Finished(&tally, None),
    ] {
        report.judging(&task, Purpose::Test, event).unwrap();
    }
    report.totals(&[tally], 0).unwrap();
    fs::read_to_string(screen).unwrap().replace(&shell_path(&cases), "DIR").replace("ARGS=", "")
}

#[test]
fn a_wrong_answer_shows_its_input_its_difference_and_how_to_run_it_again() {
    let side = |text: &str| Surroundings {
        position: Position { offset: 1, line: 1, column: 2, byte: Some(text.as_bytes()[1]) },
        before: text[..1].into(),
        after: text[1..].into(),
    };
    let mismatch = Box::new(Mismatch { expected: side("YES\n"), actual: side("Yes\n") });
    let relaxation = Some(Relaxation { mode: None, ignore_case: true, tolerance: None });
    let outcome = Outcome {
        output: printed("Yes\n"),
        ..Outcome::new(Cause::Differs { mismatch, relaxation })
    };
    let expected = "\
WA  sum/1                                   12 ms    2.0 MiB
    input:
      2 3
    first difference at line 1, column 2:
        expected |   actual
    > 1 YES      | 1 Yes
    ignore-case = true would accept it; add --ignore-case
    rerun: ./a < DIR/1.in

slowest: sum/1, 12 ms
0 passed, 1 failed
";
    assert_eq!(report_on(outcome, Kept::default()), expected);
}

#[test]
fn a_long_stderr_is_cut_to_its_end_and_cannot_disturb_the_terminal() {
    let outcome =
        Outcome { stderr: printed("1\n2\n3\n\x1b[2J\n"), ..Outcome::new(Cause::Accepted) };
    let text = report_on(outcome, Kept { stderr: Some("log".into()), ..Kept::default() });
    let lines =
        "    stderr (cut to its end):\n      2\n      3\n      \\x1b[2J\n    the rest is in log\n";
    assert!(text.starts_with("AC  sum/1 ") && text.contains(lines), "{text}");
    let crash = Outcome::new(Cause::Fault(Fault::Crash(Ending::Status(101))));
    assert!(
        report_on(crash, Kept::default()).contains("      2 3\n    exit status 101\n    rerun")
    );
}
