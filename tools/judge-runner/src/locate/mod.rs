//! Finds which test has failed, in an input that starts with a count of tests.
//!
//! No run can tell a count of tests from the length of a list, so no expected output is ever cut up.
//! The search only points at the place where the output first goes wrong, which is a fact either way.

mod search;
#[cfg(test)]
mod tests;

use crate::cases::Case;
use crate::process::{CommandLine, Fault, Limits};
use crate::rules::{Check, Rules};
use crate::stopwatch::Stopwatch;
use crate::verdict::{Cause, Outcome, Verdict, judge_run};
use judge_bytes::scan::lines;
use judge_files::{ScratchFolder, write_temporary_file};
use search::Search;
use std::io::Read;
use std::time::Duration;

/// A longer input or output is not searched, since it has to be held in memory.
pub const LARGEST_TEXT_MIB: u64 = 16;
/// A solution that is quicker than this is repeated several times, since a small map has few orders.
const QUICK_RUN: Duration = Duration::from_millis(20);
/// A cut input may cause an endless loop. So a run gets four times what the whole took, and this much more.
const TIME_MARGIN: Duration = Duration::from_millis(50);

/// One of an input's many tests.
pub struct FailingTest {
    /// Its number, from 1.
    pub number: usize,
    /// How many tests the input has.
    pub count: usize,
    /// The number of its first line in the input, from 1.
    pub first_line: usize,
    /// The lines that the solution has read for it.
    pub lines: String,
    /// What the solution has printed for it.
    pub output: String,
    /// What the solution has printed on stderr for it.
    pub stderr: String,
    /// A valid input on which the solution fails. It has this test alone, where that is known to be enough.
    pub as_input: String,
    /// Whether the test, run alone, prints what was expected at its place.
    pub passes_alone: bool,
    /// Whether the output has more or fewer lines than expected, for which an earlier test may be to blame.
    pub output_is_shifted: bool,
    /// Whether the solution may have left a part of the test before it unread.
    pub start_is_unsure: bool,
}

/// Why no test is named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// The case is no WA or RE, or its problem is interactive or has a score.
    NotSearched,
    /// The solution's output on the whole input differs from one run to the next.
    NotRepeatable,
    /// The input does not start with a count of several tests.
    NoCount,
    /// The runs on shorter inputs do not show where one test ends and the next starts.
    NoSeparateTests,
    /// The output is right as far as it goes.
    OutputEndsEarly,
    /// The search has run out of time, or a text has over [`LARGEST_TEXT_MIB`].
    GaveUp,
}

/// What can be seen of one run.
struct Ran {
    output: String,
    stderr: String,
    /// The place and the message of a panic tell it from a panic for lack of input.
    crash: Option<(Fault, String)>,
    /// The checker's verdict and message, if it was asked.
    check: Option<(Verdict, String)>,
}

impl Ran {
    fn of(outcome: &Outcome) -> Result<Self, Doubt> {
        let (output, stderr) =
            (read_all(outcome.output.reader())?, read_all(outcome.stderr.reader())?);
        let panic =
            stderr.split_once("panicked at ").unwrap_or_default().1.lines().take(2).collect();
        let crash =
            if let Cause::Fault(fault) = outcome.cause { Some((fault, panic)) } else { None };
        let message =
            outcome.remark.as_ref().map(|remark| read_all(remark.text.reader())).transpose()?;
        Ok(Self {
            output,
            stderr,
            crash,
            check: message.map(|message| (outcome.verdict(), message)),
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.output == other.output && self.crash == other.crash
    }
}

/// Searches for at most about `budget`, after `solution` has had this `outcome` on `case`.
pub fn failing_test(
    solution: &CommandLine,
    case: &Case,
    rules: &Rules,
    outcome: &Outcome,
    budget: Duration,
) -> Result<FailingTest, Doubt> {
    let has_failed = matches!(outcome.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError);
    if !has_failed || rules.is_interactive() || rules.goal.is_some() {
        return Err(Doubt::NotSearched);
    }
    let (stopwatch, time) = (Stopwatch::start(), outcome.cost.unwrap_or_default().cpu);
    let folder = ScratchFolder::temporary("judge-tests-").or(Err(Doubt::GaveUp))?;
    let part = case.with_input(folder.path().join("part.in"));
    let solution =
        solution.with_arguments(&case.details().arguments).with_variable("RUST_BACKTRACE", "0");
    let unchecked = Rules { check: Check::Nothing, ..rules.clone() };
    let run = |input: &str, is_checked: bool| {
        let cpu = budget.saturating_sub(stopwatch.elapsed()).min(4 * time + TIME_MARGIN);
        let limits = Limits { cpu, wall: cpu + TIME_MARGIN, ..rules.limits };
        let outcome = write_temporary_file(&part.input, &mut input.as_bytes())
            .and_then(|()| rules.protocol.files().run_solution(&solution, &part, limits))
            .and_then(|ran| judge_run(ran.run, &part, if is_checked { rules } else { &unchecked }));
        Ran::of(&outcome.ok().filter(|_| stopwatch.elapsed() < budget).ok_or(Doubt::GaveUp)?)
    };

    let read = |path| read_all(case.open(path).or(Err(Doubt::GaveUp))?);
    let (text, whole) = (read(&case.input)?, Ran::of(outcome)?);
    for _ in 0..if time < QUICK_RUN { 5 } else { 1 } {
        let again = run(&text, false)?;
        if !again.is_like(&whole) {
            return Err(if again.crash == whole.crash {
                Doubt::NotRepeatable
            } else {
                Doubt::GaveUp
            });
        }
    }
    let input = Vec::from_iter(text.split_inclusive('\n').take(lines(text.trim_end()).len()));
    let count = text.split(char::is_whitespace).next().and_then(|word| word.parse().ok());
    let count = count.filter(|count| (2..input.len()).contains(count)).ok_or(Doubt::NoCount)?;
    let answer_file = case.answer();
    let answer = answer_file.as_deref().map(read).transpose()?;
    let expected =
        answer.as_deref().map(|text| lines(text.trim_end())).zip(rules.comparison_for(case));
    Search { run: &run, count, input, whole: &whole, expected }.failing_test()
}

fn read_all(reader: impl Read) -> Result<String, Doubt> {
    let mut bytes = Vec::new();
    let size =
        reader.take(LARGEST_TEXT_MIB << 20).read_to_end(&mut bytes).or(Err(Doubt::GaveUp))?;
    if size as u64 == LARGEST_TEXT_MIB << 20 {
        return Err(Doubt::GaveUp);
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}
