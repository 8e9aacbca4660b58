//! Finds which test has failed, in an input that starts with a count of tests.
//!
//! The input's format is not known. Lowering the count shows which test is the first to fail, and
//! cutting lines off shows where each test ends. The first number may as well be a length, so every
//! finding is checked by further runs, and any doubt gives `None`.

mod alone;
mod answers;
mod leftover;
mod probe;

use crate::cases::Case;
use crate::process::CommandLine;
use crate::rules::{Check, Protocol, Rules};
use crate::verdict::{Cause, Outcome, Verdict};
use answers::Answers;
use probe::{Probe, Ran, least};
use std::io::Read;
use std::ops::Range;
use std::time::Duration;

/// A longer input or output is not searched, since it would have to be held in memory.
const LARGEST_TEXT_BYTES: u64 = 64 << 20;

/// A failing test, as a case of its own.
pub struct FailingTest {
    /// Its number, from 1.
    pub number: usize,
    /// How many tests the whole input has.
    pub count: usize,
    /// The first test in `input`. It is an earlier one if the failing test passes alone.
    pub first: usize,
    /// The input, with its own count.
    pub input: Vec<u8>,
    /// The expected output, if the whole input has one.
    pub expected: Option<Vec<u8>>,
}

/// Where a test starts: after so many lines of tests, and so many bytes of the expected output.
#[derive(Clone, Copy, Default, PartialEq)]
struct Start {
    line: usize,
    answer: usize,
}

/// The first test that fails, and what is known so far.
struct Search<'a> {
    probe: Probe<'a>,
    answers: Answers,
    number: usize,
    start: Start,
    /// The runs on the tests before it, on those and itself, and on all.
    before: Ran,
    through: Ran,
    whole: Ran,
}

/// Searches for at most about `budget`, after `solution` has had this `outcome` on `case`.
pub fn failing_test(
    solution: &CommandLine,
    case: &Case,
    rules: &Rules,
    outcome: &Outcome,
    budget: Duration,
) -> Option<FailingTest> {
    let is_crash = outcome.verdict() == Verdict::RuntimeError;
    let is_wrong = matches!(outcome.cause, Cause::Differs { .. } | Cause::Rejected(_));
    let is_plain =
        matches!(rules.protocol, Protocol::Batch(_)) && !matches!(rules.check, Check::Nothing);
    if !(is_crash || is_wrong) || !is_plain || rules.goal.is_some() {
        return None;
    }
    let probe = Probe::new(solution, case, rules, outcome.cost?.cpu, budget)?;
    let answers = Answers::new(case, rules, probe.count)?;
    let whole = probe.run(probe.count, &[probe.all()])?;
    let is_repeatable = match outcome.cause {
        Cause::Fault(fault) => whole.fault == Some(fault),
        _ => whole.fault.is_none() && whole.output == read_all(outcome.output.reader())?,
    };
    require(is_repeatable)?;
    let guess = match &outcome.cause {
        Cause::Differs { mismatch, .. } => answers.test_near_line(mismatch.expected.position.line),
        _ => 1,
    };
    let search = Search::for_first_failure(probe, answers, whole, guess)?;
    let alone = search.probe.run(1, &[search.probe.from(search.start.line)])?;
    let (first, tests) = if is_crash && alone.is_same_crash(&search.through) {
        (search.number, search.start..search.end_of_crash(&alone)?)
    } else if is_wrong && alone.fault.is_none() && Some(&alone.output[..]) == search.own_output() {
        (search.number, search.start..search.end_of_wrong_answer(&alone)?)
    } else {
        search.stretch_with_leftover()?
    };
    Some(search.into_test(first, tests))
}

impl<'a> Search<'a> {
    fn for_first_failure(
        probe: Probe<'a>,
        answers: Answers,
        whole: Ran,
        guess: usize,
    ) -> Option<Self> {
        let is_crash = whole.fault.is_some();
        let (mut before, mut through) = (Ran::default(), whole.clone());
        let number = least(1, probe.count, guess, |count| {
            let ran = probe.run(count, &[probe.all()])?;
            let fails = ran.fault.is_some()
                || !is_crash
                    && answers.end_if_right(&probe, count, Start::default(), &ran)?.is_none();
            // The search ends with the greatest count that passes, and the least that fails.
            *(if fails { &mut through } else { &mut before }) = ran;
            Some(fails)
        })?;
        let mut start = Start::default();
        if number > 1 {
            // Before a crash there may be wrong answers too.
            let end = answers.end_if_right(&probe, number - 1, start, &before)?;
            start.answer =
                end.or_else(|| answers.end_of_single_lines(number - 1, &before.output))?;
            start.line = probe.end_of_tests(number - 1, 0, &before)?;
        }
        require(
            start.line >= number - 1
                && !probe.is_blank_from(start.line)
                && answers.has_more_after(start.answer),
        )?;
        Some(Self { probe, answers, number, start, before, through, whole })
    }

    /// Returns what the failing test has printed, among the others.
    fn own_output(&self) -> Option<&[u8]> {
        self.through.output.strip_prefix(&self.before.output[..])
    }

    fn tests_after(&self) -> usize {
        self.probe.count - self.number
    }

    fn into_test(self, first: usize, Range { start, end }: Range<Start>) -> FailingTest {
        FailingTest {
            number: self.number,
            count: self.probe.count,
            first,
            input: self.probe.input(self.number + 1 - first, &[probe::lines(start.line, end.line)]),
            expected: self.answers.between(start.answer, end.answer).map(Vec::from),
        }
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

fn read_all(reader: impl Read) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    reader.take(LARGEST_TEXT_BYTES + 1).read_to_end(&mut text).ok()?;
    (text.len() as u64 <= LARGEST_TEXT_BYTES).then_some(text)
}
