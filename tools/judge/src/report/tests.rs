use super::*;
use crate::judging::{Event, Judged, Kept, Purpose, Tally};
use crate::task::{Request, Task};
use crate::testing::{Folder, assert_has, outcomes_of_cat, spooled, task, verdicts_of_cat};
use judge_bytes::Captured;
use judge_project::Problem;
use judge_runner::locate::Doubt;
use judge_runner::process::{Cost, Ending, Fault};
use judge_runner::{Cause, CommandLine, Outcome, Rules};
use std::fs::File;

fn printed(text: &str) -> Captured {
    spooled(text.as_bytes()).into()
}

/// Returns all that `print` writes, on both streams and without colours.
pub fn screen_of(folder: &Folder, print: impl FnOnce(&mut Report) -> Result<()>) -> String {
    folder.write("screen", "");
    let stream = || {
        let file = File::options().append(true).open(folder.root.join("screen")).unwrap();
        Box::new(anstream::StripStream::new(file))
    };
    print(&mut Report::new(stream(), stream())).unwrap();
    // Under make, flags are advised as the value of ARGS.
    let text = folder.relative(&folder.read("screen"));
    text.lines()
        .map(|line| match line.split_once("ARGS=") {
            Some((words, flags)) => format!("{words}{}\n", flags.trim_matches('\'')),
            None => format!("{line}\n"),
        })
        .collect()
}

/// Returns the whole report on a task whose one case has this `outcome`.
fn report_on(folder: &Folder, task: &Task, outcome: Outcome, kept: Kept) -> String {
    let cost = Cost { cpu: Duration::from_millis(12), memory_kib: 2048, ..Cost::default() };
    let (case, outcome) = (&task.found.cases[0], &Outcome { cost: Some(cost), ..outcome });
    let mut tally = Tally::default();
    tally.add(outcome.verdict(), case);
    let solution = &CommandLine::parse("cat").unwrap();
    let judged = Judged {
        solution,
        case,
        outcome,
        standing: None,
        test: &Err(Doubt::NotSearched),
        kept: Some(kept),
    };
    screen_of(folder, |report| {
        for event in [
            Event::Started,
            Event::Verdict(case, outcome),
            Event::Judged(judged),
            Event::Finished(&tally, None),
        ] {
            report.judging(task, Purpose::Test, event)?;
        }
        report.totals(std::slice::from_ref(&tally), 0)
    })
}

/// Returns the report on a solution that prints `actual`, which is also the input, and `stderr`.
fn report_with_stderr(expected: &str, actual: &str, stderr: &str, flags: &str) -> String {
    let folder = Folder::with(&[("cases/a.in", actual), ("cases/a.out", expected)]);
    let request = folder.request(flags);
    let task = task(&request);
    let outcome = Outcome { stderr: printed(stderr), ..outcomes_of_cat(&task).remove(0) };
    report_on(&folder, &task, outcome, Kept::default())
}

fn compare(expected: &str, actual: &str, flags: &str) -> String {
    report_with_stderr(expected, actual, "", flags)
}

#[test]
fn a_wrong_answer_shows_its_input_its_difference_and_how_to_run_it_again() {
    let expected = "\
WA  cases/a                                 12 ms    2.0 MiB
    input:
      a
      b  c
      d
    stderr:
      a note
    first difference at line 2, column 3:
        expected |   actual
      1 a        | 1 a
    > 2 b·c\\n    | 2 b··c\\n
      3 d        | 3 d
    compare = \"tokens\" would accept it; add --compare tokens
    rerun: cat < cases/a.in
0 passed, 1 failed
";
    assert_eq!(report_with_stderr("a\nb c\nd\n", "a\nb  c\nd\n", "a note", ""), expected);
    assert_has(&compare("a\nb\n", "a\n", ""), "> 2 b        | 2 (end of output)");
}

#[test]
fn a_deep_difference_fits_on_a_screen() {
    let (lines, line) = ("7\n".repeat(149_999), "7".repeat(5_000_000));
    let far_down = compare(&format!("{lines}yes\n{lines}"), &format!("{lines}no\n{lines}"), "");
    assert_has(&far_down, "> 150000 yes      | 150000 no");
    assert_has(&far_down, "input (cut):");
    for mode in ["--compare=lines", "--compare=tokens"] {
        let far_right = compare(&format!("{line}a{line}"), &format!("{line}b{line}"), mode);
        for part in ["line 1, column 5000001 (… marks a cut)", "77a77", "77b77"] {
            assert_has(&far_right, part);
        }
        assert!(
            far_right.lines().count() <= 24
                && far_right.lines().all(|line| line.chars().count() <= 80)
        );
    }
}

#[test]
fn a_sample_of_fifty_lines_is_shown_whole() {
    let numbers = |count: usize| String::from_iter((1..=count).map(|number| format!("{number}\n")));
    let (sample, expected) =
        (format!("{}{}\n", numbers(49), "wide ".repeat(30).trim()), numbers(30));
    let report = compare(&expected, &sample, "");
    for (title, text) in [("input", &sample), ("expected", &expected), ("output", &sample)] {
        let indented = String::from_iter(text.lines().map(|line| format!("      {line}\n")));
        assert_has(&report, &format!("{title}:\n{indented}"));
    }
}

#[test]
fn a_near_answer_names_the_least_setting_that_accepts_it() {
    for (expected, actual, flags, advice) in [
        ("Yes", "YES", "", "--ignore-case"),
        ("a b", "a\nb", "", "--compare tokens"),
        ("a\n", "a", "--compare=exact", "--compare lines"),
        ("a b", "A\nb", "", "--compare tokens --ignore-case"),
        ("2 0.3333333", "2 0.33333333", "", "--tolerance 1e-7"),
        ("1", "1.0", "--ignore-case", "--tolerance 1e-9"),
        ("0.5", "0.50003", "-e1e-6", "--tolerance 1e-4"),
        ("1000000000", "1000000001", "", ""),
        ("0.5", "0.6", "", ""),
        ("500.5", "500", "", ""),
        ("100000.5000", "100000", "--absolute-tolerance 1e-4", ""),
        ("0.5000", "0.5005", "--absolute-tolerance 1e-4", "--tolerance 1e-3"),
    ] {
        let report = compare(expected, actual, flags);
        let (_, rest) = report.split_once("would accept it; add ").unwrap_or_default();
        assert!(report.starts_with("WA "), "{report}");
        assert_eq!(rest.lines().next().unwrap_or_default(), advice, "{expected} {actual}");
    }
}

#[test]
fn a_huge_tolerance_draws_a_warning() {
    assert_has(&compare("1.5", "9", "-e1e6"), "did you mean 1e-6?\nAC ");
    assert!(compare("1", "1", "-e0.5").starts_with("AC "));
}

#[test]
fn a_long_stderr_is_cut_to_its_end_and_cannot_disturb_the_terminal() {
    let folder = Folder::with(&[("cases/a.in", "2 3\n")]);
    let request = folder.request("");
    let task = &task(&request);
    let outcome =
        Outcome { stderr: printed("1\n2\n3\n\x1b[2J\n"), ..Outcome::new(Cause::Accepted) };
    let text =
        report_on(&folder, task, outcome, Kept { stderr: Some("log".into()), ..Kept::default() });
    let lines =
        "    stderr (last lines):\n      2\n      3\n      \\x1b[2J\n    the rest is in log\n";
    assert!(text.starts_with("AC  cases/a ") && text.contains(lines), "{text}");
    let crash = Outcome::new(Cause::Fault(Fault::Crash(Ending::Status(101))));
    assert_has(
        &report_on(&folder, task, crash, Kept::default()),
        "      2 3\n    exit status 101\n    rerun",
    );
}

#[test]
fn whatever_looks_like_a_case_and_is_not_judged_is_named() {
    for (files, named) in [
        (
            "1.in 1.out input/input00.txt output/output00.txt",
            "cases: input/input00.txt, output/output00.txt;",
        ),
        (
            "1.in 1.out more/001.dat more/001.ans more/notes.md",
            "cases: more/001.ans, more/001.dat;",
        ),
        ("1.in 1.out inputs/a.txt inputs/2 inputs/README.txt", "cases: inputs/2, inputs/a.txt;"),
        ("in/1.txt out/1.txt in/g/2.txt", "cases: in/g/2.txt;"),
        ("in/1.txt out/1.txt out/2.txt", "out/2.txt"),
        (
            "a.in a.out 2.IN 3.in.txt 4.out a.in~ a.in.bak a.page main.rs notes.txt",
            "in cases: 2.IN, 3.in.txt, 4.out;",
        ),
        (
            "1.in 1.out old/in/2.txt old/out/2.txt notes/3.md",
            "`judge test -c cat -e 0.1 -d cases/old`",
        ),
        ("tests/01 tests/01.a mine/1.in", "-d cases/mine`"),
    ] {
        let folder = Folder::with_cases(files);
        let request = folder.request("-e 0.1");
        let task = task(&request);
        let [warning] = &words::not_judged(&task)[..] else { panic!("{files}: not one warning") };
        assert_has(&folder.relative(warning), named);
        assert_eq!(verdicts_of_cat(&task), "AC");
    }
}

#[test]
fn a_folder_with_no_cases_gets_the_likely_reason() {
    for (files, reason) in
        [("0000.txt seeds.txt", "if the problem has a `score`"), ("tests.zip", "unpack it")]
    {
        let folder = Folder::with_cases(files);
        let request = folder.request("");
        let task = task(&request);
        assert!(task.found.cases.is_empty());
        assert_has(&words::no_cases(&task.cases_folder, &task.found, &Rules::default()), reason);
    }
}

/// Returns the report on problem `a` with these `keys`, whose solution prints the input of its one case.
fn report_on_problem(keys: &str, case: &str, expected: Option<&str>, actual: &str) -> String {
    let folder = Folder::with_problems(&["a"]);
    folder.append("crates/a/Cargo.toml", keys);
    folder.write(&format!("testdata/a/{case}.in"), actual);
    expected.iter().for_each(|text| folder.write(&format!("testdata/a/{case}.out"), text));
    let (workspace, request) = (folder.workspace(), Request::default());
    let task =
        Task::of(Problem::named(&workspace, "a").unwrap().main_solution(), &request).unwrap();
    let report = report_on(&folder, &task, outcomes_of_cat(&task).remove(0), Kept::default());
    report.replace(&format!(" -sC {}", folder.root.display()), "")
}

#[test]
fn no_advice_goes_against_the_site() {
    for (keys, expected, actual, is_advised) in [
        ("", "Yes", "YES", true),
        ("site = 'codeforces'", "Yes", "YES", true),
        ("site = 'atcoder'", "Yes", "YES", false),
        ("url = 'https://atcoder.jp/contests/a/tasks/a'", "Yes", "YES", false),
        ("site = 'atcoder'", "1.50", "1.5", true),
        ("site = 'luogu'", "1.50", "1.5", false),
    ] {
        let report = report_on_problem(keys, "1", Some(expected), actual);
        assert_eq!(report.contains("would accept it"), is_advised, "{keys}\n{report}");
        assert_has(&report, "    several answers? make checker P=a, or make allow P=a ANY=1\n");
    }
}

#[test]
fn an_own_case_with_no_answer_is_shown_and_is_no_failure() {
    let expected = "\
RAN a/own-1                                 12 ms    2.0 MiB
    output:
      7
    if that is right: make accept P=a CASE=own-1
0 passed, 0 failed, 1 not compared
";
    assert_eq!(report_on_problem("", "own-1", None, "7"), expected);
    assert!(report_on_problem("", "sample-1", None, "7").starts_with("ERR a/sample-1"));
}

#[test]
fn with_several_right_answers_another_output_is_shown_beside_the_expected_one() {
    let expected = "\
RAN a/1                                     12 ms    2.0 MiB
    expected:
      1 2
    output:
      2 1
0 passed, 0 failed, 1 not compared
";
    assert_eq!(report_on_problem("compare = 'none'", "1", Some("1 2"), "2 1"), expected);
    assert!(report_on_problem("compare = 'none'", "1", Some("1 2"), "1 2").starts_with("AC  a/1"));
}

/// Returns the report on a terminal of 80 by 24, for cases that are right unless `fails` says otherwise.
fn small_screen(count: usize, fails: impl Fn(usize) -> bool) -> String {
    let folder = Folder::with(&[]);
    let text = String::from_iter((1..=45).map(|line| format!("{line} {}\n", "wide ".repeat(30))));
    for number in 1..=count {
        folder.write(&format!("cases/{number}.in"), &text);
        folder.write(
            &format!("cases/{number}.out"),
            if fails(number) { text.replace("20 ", "0 ") } else { text.clone() },
        );
    }
    let request = folder.request("");
    let (task, solution) = (&task(&request), &CommandLine::parse("cat").unwrap());
    screen_of(&folder, |report| {
        report.screen = Some(Screen::new((24, 80)));
        let mut tally = Tally::default();
        report.judging(task, Purpose::Test, Event::Started)?;
        for (case, outcome) in task.found.cases.iter().zip(outcomes_of_cat(task)) {
            let outcome = &Outcome { stderr: printed(&text), ..outcome };
            let (test, kept) = (&Err(Doubt::NotSearched), Some(Kept::default()));
            tally.add(outcome.verdict(), case);
            report.judging(task, Purpose::Test, Event::Verdict(case, outcome))?;
            let judged = Judged { solution, case, outcome, standing: None, test, kept };
            report.judging(task, Purpose::Test, Event::Judged(judged))?;
        }
        report.judging(task, Purpose::Test, Event::Finished(&tally, None))?;
        report.totals(std::slice::from_ref(&tally), 0)
    })
}

#[test]
fn a_report_fits_a_small_terminal_and_explains_only_the_first_failure() {
    for count in [1, 3, 8, 17, 40] {
        for first_failure in [1, 2, count, count + 1] {
            let report = small_screen(count, |number| number >= first_failure);
            let rows = report.lines().map(|line| line.chars().count().div_ceil(80).max(1));
            assert!(rows.sum::<usize>() <= 19, "{report}");
            assert_eq!(
                report.matches("\n    > 20 ").count(),
                usize::from(first_failure <= count),
                "{report}"
            );
            if count <= 3 {
                assert_eq!(
                    report.matches(" cases/").count() - report.matches("< cases/").count(),
                    count,
                    "{report}"
                );
            }
        }
    }
}

#[test]
fn of_many_compile_errors_the_first_is_in_view() {
    let folder = Folder::with(&[]);
    let request = folder.request("");
    let errors = String::from_iter((1..=30).map(|number| format!("error: number {number}\n")));
    let report = screen_of(&folder, |report| {
        report.screen = Some(Screen::new((24, 80)));
        let outcome = Outcome::new(Cause::CompileError(errors));
        report.judging(&task(&request), Purpose::Test, Event::Stopped(&outcome, Some("log".into())))
    });
    assert!(report.starts_with("CE  cases\nerror: number 1\n"), "{report}");
    assert!(report.ends_with("number 15\n(15 more lines are in log)\n"), "{report}");
}
