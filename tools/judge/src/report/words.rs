//! Puts outcomes and warnings into words. The words for an outcome are safe to print.

use super::excerpt::{Detail, Excerpt};
use super::{mismatch, rerun};
use crate::judging::{Overflow, Standing, Tally};
use crate::scaffold::{Key, keys_for};
use crate::sites::Site;
use crate::task::Task;
use crate::text::{clip, visible};
use clap::builder::styling::AnsiColor;
use judge_bytes::compare::Relaxation;
use judge_files::shell_path;
use judge_runner::cases::Found;
use judge_runner::locate::{Doubt, FailingTest, LARGEST_TEXT_MIB};
use judge_runner::process::{Ending, Fault};
use judge_runner::{Cause, Check, Outcome, Referee, Rules, Score, Verdict, signals};
use std::cmp::Ordering;
use std::path::Path;

const SUMMARY_WIDTH: usize = 76;
/// A longer list of files or folders ends with how many more there are.
const LONGEST_LIST: usize = 8;
pub const REMARK_LINES: usize = 5;
pub const UNJUDGED_OUTPUT: &str = "the interactor wrote an output file, and there is no checker or \
    expected output to judge it; if the file is only a log, set checker = \"true\"";
const UNEXPECTED_OUTPUT: &str = "the interactor accepted, but its output file is not the expected \
    one; add a checker, or if that file is only a log, set checker = \"true\"";

/// Returns a verdict's code in colour, padded to `width`. `anstream` removes the colour off a terminal.
pub fn coloured(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::NotCompared => AnsiColor::Cyan,
        Verdict::Error => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{:width$}{style:#}", verdict.code())
}

/// Returns the verdict's line, with a `note` at its end and `lines` indented below it.
pub fn entry(label: &str, outcome: &Outcome, note: &str, lines: &[String]) -> String {
    format!("{}\n{}", heading(label, outcome, note), indented(lines))
}

/// Returns the verdict's line alone, without its newline.
pub fn heading(label: &str, outcome: &Outcome, note: &str) -> String {
    let cost = outcome.cost.map_or(String::new(), |cost| {
        format!(" {:5} ms {:6.1} MiB", cost.cpu.as_millis(), cost.memory_kib as f64 / 1024.0)
    });
    let run = outcome.run.filter(|_| outcome.verdict() != Verdict::Accepted);
    let note = run.map_or(note.into(), |number| format!("run {number}"));
    let heading = format!("{} {label}{cost}  {note}", coloured(outcome.verdict(), 3));
    heading.trim_end().into()
}

pub fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

/// Returns words such as `3 passed, 0 failed`.
pub fn count(Tally { passed, failed, not_compared, left_out, .. }: &Tally) -> String {
    let mut count = format!("{passed} passed, {failed} failed");
    if *not_compared > 0 {
        count += &format!(", {not_compared} not compared");
    }
    if *left_out > 0 {
        count += &format!(", {left_out} more left to `make test`");
    }
    count
}

pub fn score(score: Score, standing: Option<&Standing>) -> String {
    let Some(Standing { share, order }) = standing else { return format!("score {score}") };
    let change = match order {
        Ordering::Greater => ", better",
        Ordering::Less => ", worse",
        Ordering::Equal => "",
    };
    format!("score {score}, {} of the best{change}", percent(*share))
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// States the cause in one line.
pub fn summary(outcome: &Outcome) -> String {
    match &outcome.cause {
        Cause::Accepted => {
            // A referee prints its decision last. Its score is reported elsewhere, so that line is skipped.
            let is_score = |line: &String| outcome.score.is_some() && line.contains("Score");
            remark_lines(outcome).into_iter().rfind(|line| !is_score(line)).unwrap_or_default()
        }
        Cause::NotCompared => "the output was not compared".into(),
        Cause::Unchecked { answer } => missing_answer(answer),
        Cause::Fault(fault) => describe_fault(*fault),
        Cause::Differs { mismatch, .. } => mismatch::summary(mismatch),
        Cause::NoOutputFile(name) => {
            let has_printed = !outcome.output.end(SUMMARY_WIDTH).trim_ascii().is_empty();
            let note = if has_printed { "; the answer went to stdout" } else { "" };
            visible(format!("the solution wrote no {}{note}", name.as_str()))
        }
        Cause::Rejected(referee) => remark_lines(outcome)
            .into_iter()
            .next()
            .unwrap_or_else(|| format!("rejected by the {}", referee.name())),
        Cause::NoScore => match &outcome.remark {
            Some(remark) if remark.referee == Referee::Validator => {
                "no score: the validator wrote no score.txt".into()
            }
            Some(remark) => {
                format!("no score: the {} printed no `Score = N`", remark.referee.name())
            }
            None => "no score: there is no checker, and no `Score = N` on stderr".into(),
        },
        Cause::UnexpectedOutput => UNEXPECTED_OUTPUT.into(),
        Cause::ZeroScore => "the score is 0, which marks an invalid output".into(),
        Cause::RefereeFailed(referee, fault) => {
            format!("the {} is broken: {}", referee.name(), describe_fault(*fault))
        }
        Cause::CompileError(message) | Cause::Error(message) => {
            visible(message.lines().next().unwrap_or_default())
        }
    }
}

pub fn missing_answer(answer: &Path) -> String {
    visible(format!("no expected output: add {}", shell_path(answer)))
}

pub fn describe_fault(fault: Fault) -> String {
    match fault {
        Fault::CpuTime(limit) => format!("used more than {limit:?} of CPU time"),
        Fault::WallTime(limit) => format!("still asleep or blocked after {limit:?}"),
        Fault::Deadlock(limit) => {
            format!("both sides still wait to read after {limit:?}: a flush is probably missing")
        }
        Fault::Memory { limit_kib } => format!("used more than {} MiB", limit_kib >> 10),
        Fault::Output { limit_mib } => format!("printed more than {limit_mib} MiB"),
        Fault::Crash(ending) => describe_ending(ending),
        Fault::StackOverflow { ending, limit_kib, is_stack_limit } => format!(
            "{} at the {} MiB {}: probably a stack overflow",
            describe_ending(ending),
            limit_kib >> 10,
            if is_stack_limit { "stack limit" } else { "limit" }
        ),
        Fault::ThreadStackOverflow => {
            "a thread has overflowed its own stack; give it more with `thread::Builder::stack_size`"
                .into()
        }
        Fault::SmallStack { ending, stack_kib } => format!(
            "{}; this machine's hard stack limit (ulimit -Hs) is {} MiB, below the problem's",
            describe_ending(ending),
            stack_kib as f64 / 1024.0
        ),
    }
}

fn describe_ending(ending: Ending) -> String {
    match ending {
        Ending::Status(status) => format!("exit status {status}"),
        Ending::Signal(signal) => match signals::name(signal) {
            Some(name) => format!("killed by {name}"),
            None => format!("killed by signal {signal}"),
        },
    }
}

/// Returns the last few lines that a referee has printed.
fn remark_lines(outcome: &Outcome) -> Vec<String> {
    let Some(remark) = &outcome.remark else { return Vec::new() };
    let excerpt = Excerpt::tail(&remark.text, REMARK_LINES, Detail::Short);
    excerpt.lines.iter().map(|line| clip(line.trim(), SUMMARY_WIDTH)).collect()
}

/// Returns words such as `ignore-case = true and tolerance = 1e-6`.
pub fn keys(keys: &[Key]) -> String {
    let without_comment =
        |(key, value): &Key| format!("{key} = {}", value.clone().decorated("", ""));
    Vec::from_iter(keys.iter().map(without_comment)).join(" and ")
}

/// Returns the ways in which a wrong answer could be accepted, if it is in fact right.
pub fn ways_to_accept(task: &Task, outcome: &Outcome) -> Vec<String> {
    let Cause::Differs { relaxation, .. } = outcome.cause else { return Vec::new() };
    let mut ways = Vec::from_iter(relaxation.and_then(|relaxation| way_to_allow(task, relaxation)));
    if let Some(solution) = task.solution_for_make().filter(|_| task.package.format.is_none()) {
        let main = solution.problem.main_solution();
        let [checker, allow] = ["checker", "allow"].map(|target| rerun::make(&main, target));
        ways.push(visible(format!("several answers? {checker}, or {allow} ANY=1")));
    }
    ways
}

/// Says how to accept an answer that differs only in its case, its whitespace or its last digits.
fn way_to_allow(task: &Task, relaxation: Relaxation) -> Option<String> {
    let site = task
        .solution
        .as_ref()
        .map(|solution| Site::facts_for(&solution.problem))
        .unwrap_or_default();
    if relaxation.ignore_case && site.any_case == Some(false)
        || relaxation.tolerance.is_some() && site.tolerance == Some(false)
    {
        return None;
    }
    let needed = keys_for(relaxation);
    let as_flag = |(key, value): &Key| match value.as_bool() {
        Some(_) => format!("--{key}"),
        None => format!("--{key} {}", value.to_string().trim_matches('"')),
    };
    let way = match task.solution_for_make() {
        Some(solution) => format!("to allow that: {}", rerun::make(solution, "allow")),
        None => {
            format!("add {}", rerun::flags(&Vec::from_iter(needed.iter().map(as_flag)).join(" ")))
        }
    };
    Some(visible(format!("{} would accept it; {way}", keys(&needed))))
}

pub fn overflow(Overflow { file, line }: &Overflow) -> Vec<String> {
    let advice = "a hash that is meant to wrap should use `wrapping_mul` and the like";
    vec![visible(format!("overflow at {}:{line}", file.display())), advice.into()]
}

/// Returns what else the search for a failing test has found out.
pub fn findings_on_test(test: &Result<FailingTest, Doubt>) -> Vec<String> {
    let findings = match test {
        Ok(test) => vec![
            (
                test.passes_alone,
                "this test passes alone, so an earlier test has left something behind",
            ),
            (
                test.output_is_shifted,
                "the output has too many or too few lines: the cause may be an earlier test",
            ),
            (
                test.start_is_unsure,
                "if an earlier test was not read to its end, the cause may be in that one",
            ),
        ],
        Err(Doubt::NotRepeatable) => vec![
            (true, "the output differs from one run to the next"),
            (true, "the usual cause is the order of a HashMap or HashSet"),
        ],
        Err(_) => Vec::new(),
    };
    findings.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.into()).collect()
}

/// Says why no test of a failing case can be named.
pub fn doubt(doubt: Doubt) -> String {
    match doubt {
        Doubt::NotSearched => {
            "tests are searched only after a WA or RE, with no interactor and no score"
        }
        Doubt::NotRepeatable => "the solution's output differs from one run to the next",
        Doubt::NoCount => "the input does not start with a count of several tests",
        Doubt::NoSeparateTests => {
            "runs on shorter inputs do not show where each test starts and ends"
        }
        Doubt::OutputEndsEarly => "the output is right as far as it goes, and ends too soon",
        Doubt::GaveUp => {
            return format!(
                "the search ran out of time, or a text has over {LARGEST_TEXT_MIB} MiB"
            );
        }
    }
    .into()
}

/// Returns a warning if the tolerance is so large that it was probably not meant.
pub fn doubtful_tolerance(rules: &Rules) -> Option<String> {
    let Check::Comparison(comparison) = rules.check else { return None };
    let error = comparison.tolerance.filter(|&error| error >= 1.0)?;
    let warning = format!("a tolerance of {error:e} accepts almost any number");
    Some(match format!("{error:e}").strip_prefix("1e") {
        Some(exponent) if exponent != "0" => format!("{warning}; did you mean 1e-{exponent}?"),
        _ => warning,
    })
}

/// Returns warnings about what the task's folder holds beside its cases.
pub fn not_judged(task: &Task) -> Vec<String> {
    let (folder, found) = (shell_path(&task.cases_folder), &task.found);
    let mut warnings = Vec::new();
    if !found.near_misses.is_empty() {
        let names = found.near_misses.iter().map(|path| {
            path.strip_prefix(&task.cases_folder).unwrap_or(path).display().to_string()
        });
        let list = short_list(&Vec::from_iter(names));
        warnings.push(format!(
            "not judged in {folder}: {list}; a case is NAME.in, with NAME.out or NAME.ans"
        ));
    }
    if let Some(first) = found.parked.first() {
        let list = short_list(&Vec::from_iter(found.parked.iter().map(|path| shell_path(path))));
        let command = rerun::test_on(task, first, task.request.debug);
        warnings.push(match found.parked.len() {
            1 => format!("a subfolder's cases are not judged; to judge them, run `{command}`"),
            _ => format!(
                "the cases in {list} are not judged; to judge one of these folders, run `{command}`"
            ),
        });
    }
    if let Some(archive) = found.archive.as_ref().filter(|_| !found.cases.is_empty()) {
        warnings.push(format!(
            "{} is an archive; unpack it to judge what it holds",
            shell_path(archive)
        ));
    }
    warnings
}

/// Says that `folder` has no cases, and what to do about it.
pub fn no_cases(folder: &Path, found: &Found, rules: &Rules) -> String {
    if let Some(archive) = &found.archive {
        return format!("no cases: {} is an archive; unpack it first", shell_path(archive));
    }
    let needs_answer = !rules.is_interactive() && rules.goal.is_none();
    let answer = if needs_answer { " and NAME.out" } else { "" };
    let note = if !folder.exists() {
        ", which does not exist"
    } else if found.has_text_files {
        "; .txt files count if the problem has a `score`"
    } else {
        ""
    };
    format!("no cases: add NAME.in{answer} to {}{note}", shell_path(folder))
}

fn short_list(names: &[String]) -> String {
    match names.split_at_checked(LONGEST_LIST) {
        Some((named, unnamed @ [_, ..])) => {
            format!("{} and {} more", named.join(", "), unnamed.len())
        }
        _ => names.join(", "),
    }
}
