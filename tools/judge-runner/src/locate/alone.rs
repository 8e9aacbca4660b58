//! Finds the end of a test that fails alone just as it does among the others.

use super::probe::{Ran, lines};
use super::{Search, Start, require};

/// A checker is asked about answers of up to so many lines.
const MOST_LINES_FOR_CHECKER: usize = 50;
/// A test that crashes may have so many lines that the solution has not read yet.
const MOST_UNREAD_LINES: usize = 200;
/// So many later tests must pass from a line for a test to end there, if not all can be run.
const WITNESSES: usize = 16;
/// These few are tried first, and are enough where the solution has stopped reading.
const FIRST_WITNESSES: usize = 3;

impl Search<'_> {
    pub(super) fn end_of_wrong_answer(&self, alone: &Ran) -> Option<Start> {
        let (probe, answers, start) = (&self.probe, &self.answers, self.start);
        let line = probe.end_of_tests(1, start.line, alone)?;
        require(line > start.line)?;
        // Tests give the same answers in any order, and twice over. The elements of one list do not.
        let parts = [lines(start.line, line), lines(0, line), lines(0, line)];
        let repeated = probe.run(2 * self.number + 1, &parts)?;
        require(
            repeated.output
                == [&alone.output[..], &self.through.output, &self.through.output].concat(),
        )?;
        let answer = match self.tests_after() {
            0 => probe.is_blank_from(line).then(|| answers.end())?,
            count => {
                let later = probe.run(count, &[probe.from(line)])?;
                require(self.whole.output == [&self.through.output[..], &later.output].concat())?;
                self.start_if_all_right(line, &later)
                    .or_else(|| self.end_among_failures(line, alone, &later))?
            }
        };
        require(!answers.may_be_shifted(start.answer, answer, &alone.output))?;
        Some(Start { line, answer })
    }

    /// Returns where the answers of the later tests start, if those start at `line` and all pass.
    fn start_if_all_right(&self, line: usize, later: &Ran) -> Option<usize> {
        let answer = self.answers.start_of_tail(self.start.answer, &later.output)?;
        self.answers.end_if_right(
            &self.probe,
            self.tests_after(),
            Start { line, answer },
            later,
        )??;
        Some(answer)
    }

    fn end_among_failures(&self, line: usize, alone: &Ran, later: &Ran) -> Option<usize> {
        let (probe, answers, start) = (&self.probe, &self.answers, self.start);
        // A solution that returns before it has read all of a test loses its place in the input.
        let reads_all =
            probe.run(probe.count, &[lines(0, probe.filled_lines() - 1)])? != self.whole;
        require(reads_all)?;
        answers
            .end_of_single_line(self.number, start.answer)
            .or_else(|| {
                answers.end_of_equal_share(
                    self.number,
                    start.answer,
                    &alone.output,
                    &self.whole.output,
                )
            })
            .or_else(|| answers.best_start_of(start.answer, &later.output))
            .or_else(|| self.end_that_checker_takes(line))
    }

    /// A checker that reads answers accepts the test's own, but none with a line more or fewer.
    fn end_that_checker_takes(&self, line: usize) -> Option<usize> {
        let is_accepted = |end: usize| {
            let answer = self.answers.between(self.start.answer, end)?;
            self.probe.accepts(1, lines(self.start.line, line), answer, Some(answer))
        };
        let mut ends = self.answers.line_ends_after(self.start.answer, MOST_LINES_FOR_CHECKER);
        let end = ends.find(|&end| is_accepted(end) == Some(true))?;
        (!is_accepted(ends.next()?)?).then_some(end)
    }

    /// A crash may come before the test has been read to its end, so the later tests must show that.
    pub(super) fn end_of_crash(&self, alone: &Ran) -> Option<Start> {
        let (probe, start) = (&self.probe, self.start);
        if self.number > 1 {
            let repeated =
                probe.run(2 * (self.number - 1), &[lines(0, start.line), lines(0, start.line)])?;
            require(repeated.fault.is_none() && repeated.output == self.before.output.repeat(2))?;
        }
        let last_read = probe.end_of_tests(1, start.line, alone)?;
        require(last_read > start.line)?;
        let share = probe.filled_lines() / probe.count;
        let is_even =
            probe.filled_lines() % probe.count == 0 && start.line == share * (self.number - 1);
        if let Some(answer) = self.answers.end_of_single_line(self.number, start.answer)
            && is_even
            && (last_read == start.line + share
                || self.number > 1 && last_read < start.line + share)
        {
            return Some(Start { line: start.line + share, answer });
        }
        if let Some(answer) = self.start_of_later_tests(last_read, FIRST_WITNESSES)? {
            return Some(Start { line: last_read, answer });
        }
        for line in (start.line + 1..=probe.all().end).take(MOST_UNREAD_LINES) {
            if line > last_read
                && let Some(answer) = self.start_of_later_tests(line, WITNESSES)?
            {
                return Some(Start { line, answer });
            }
            // If the test passes from here, the lines before belong to an earlier one.
            let count = FIRST_WITNESSES.min(self.tests_after() + 1);
            let ran = probe.run(count, &[probe.from(line)])?;
            require(
                self.answers.end_if_right(probe, count, Start { line, ..start }, &ran)?.is_none(),
            )?;
        }
        None
    }

    /// Returns where the answers of the later tests start, if enough of those pass from `line`. The
    /// outer `None` means that the time is up.
    fn start_of_later_tests(&self, line: usize, witnesses: usize) -> Option<Option<usize>> {
        let (probe, answers, start) = (&self.probe, &self.answers, self.start);
        if self.tests_after() == 0 || probe.is_blank_from(line) {
            return Some(
                (self.tests_after() == 0 && probe.is_blank_from(line)).then(|| answers.end()),
            );
        }
        let count = witnesses.min(self.tests_after());
        let few = probe.run(count, &[probe.from(line)])?;
        if few.fault.is_some() {
            return Some(None);
        }
        let all = probe.run(self.tests_after(), &[probe.from(line)])?;
        if let Some(answer) = self.start_if_all_right(line, &all) {
            return Some(Some(answer));
        }
        let answer = answers
            .end_of_single_line(self.number, start.answer)
            .or_else(|| answers.best_start_of(start.answer, &few.output));
        let Some(answer) = answer else { return Some(None) };
        Some(answers.end_if_right(probe, count, Start { line, answer }, &few)?.map(|_| answer))
    }
}
