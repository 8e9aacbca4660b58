//! Handles a test that passes alone, and fails for something that an earlier one has left over.

use super::probe::{least, lines};
use super::{Search, Start, require};
use std::collections::HashSet;
use std::ops::Range;

/// On each side of the failing test, so many others are run alone, and up to the most if need be.
const FEWEST_NEIGHBOURS: usize = 4;
const MOST_NEIGHBOURS: usize = 20;

impl Search<'_> {
    /// Returns the shortest stretch of tests that still fails, after the number of its first test.
    pub(super) fn stretch_with_leftover(&self) -> Option<(usize, Range<Start>)> {
        require(self.number > 1)?;
        let (end, output) = self.pass_alone(self.start)?;
        self.require_independent_tests(end, output)?;
        let mut shortest = (1, Start::default()..end);
        // If the time runs out, the shortest so far is as true, only longer.
        least(2, self.number, 2, |length| {
            let first = self.number + 1 - length;
            let earlier = self.probe.run(first - 1, &[self.probe.all()])?;
            let answer =
                self.answers.end_if_right(&self.probe, first - 1, Start::default(), &earlier)??;
            let start = Start { line: self.probe.end_of_tests(first - 1, 0, &earlier)?, answer };
            require(start.line < self.start.line)?;
            // The tests before the last must pass, which also shows that `start` is right.
            let others = self.probe.run(length - 1, &[lines(start.line, end.line)])?;
            let ran = self.probe.run(length, &[lines(start.line, end.line)])?;
            let fails = self.answers.end_if_right(&self.probe, length - 1, start, &others)?
                == Some(self.start.answer)
                && self.answers.end_if_right(&self.probe, length, start, &ran)? != Some(end.answer);
            if fails {
                shortest = (first, start..end);
            }
            Some(fails)
        });
        Some(shortest)
    }

    /// Returns where the test at `start` ends, and its output, if it passes alone.
    fn pass_alone(&self, start: Start) -> Option<(Start, Vec<u8>)> {
        let ran = self.probe.run(1, &[self.probe.from(start.line)])?;
        let answer = self.answers.end_if_right(&self.probe, 1, start, &ran)??;
        let line =
            self.probe.end_of_tests(1, start.line, &ran).filter(|&line| line > start.line)?;
        Some((Start { line, answer }, ran.output))
    }

    /// In a list of queries, too, one may pass alone by chance. But not all those around it do,
    /// unless all have the one answer that goes with an empty start.
    fn require_independent_tests(&self, end: Start, output: Vec<u8>) -> Option<()> {
        let mut outputs = HashSet::from([output]);
        let mut has_run_all = true;
        let last = Start { line: self.probe.filled_lines(), answer: self.answers.end() };
        for (mut start, count, goal) in
            [(end, self.tests_after(), last), (Start::default(), self.number - 1, self.start)]
        {
            let mut done = 0;
            while done
                < count.min(if outputs.len() > 1 { FEWEST_NEIGHBOURS } else { MOST_NEIGHBOURS })
            {
                let (next, output) = self.pass_alone(start)?;
                outputs.extend((start.line > 0).then_some(output));
                (start, done) = (next, done + 1);
            }
            require(done < count || start == goal)?;
            has_run_all &= done == count;
        }
        require(outputs.len() > 1 || has_run_all)
    }
}
