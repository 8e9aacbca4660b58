//! Decides which test has failed, from runs on shorter inputs. It starts no process itself.
//!
//! 1. Only the count is lowered, down to the least count that shows the failure.
//! 2. The output for the count before that must be a start of the whole output. A sorted list fails this.
//! 3. The fewest lines that give each of those two runs show where the test starts and ends.

use super::{Doubt, FailingTest, Ran};
use crate::verdict::Verdict;
use judge_bytes::compare::Comparison;
use judge_bytes::scan::lines;
use std::ops::Range;

/// So many lines of output must be right after a wrong answer, to show that the solution has kept its place.
const WITNESS_LINES: usize = 3;

/// A failure on an input that starts with a count of tests.
pub struct Search<'a> {
    /// Runs the solution on an input. With `true`, the checker judges the run too.
    pub run: &'a dyn Fn(&str, bool) -> Result<Ran, Doubt>,
    pub count: usize,
    /// Each line of the input, with its line end.
    pub input: Vec<&'a str>,
    pub whole: &'a Ran,
    /// The lines of the expected output. It is `None` if the case has none, or if a checker decides.
    pub expected: Option<(Vec<&'a str>, Comparison)>,
}

impl Search<'_> {
    pub fn failing_test(&self) -> Result<FailingTest, Doubt> {
        let (number, all) = (self.least_failing_count()?, self.input.len());
        let (before, through) = (self.run(number - 1, 1..all)?, self.run(number, 1..all)?);
        let start = self.fewest_lines(number - 1, 1, &before)?;
        let end = self.fewest_lines(number, start, &through)?;
        if start < number
            || start == end
            || !self.has_separate_tests(number, start, &before, &through)?
        {
            return Err(Doubt::NoSeparateTests);
        }
        let (earlier, printed) = (lines(before.output.trim_end()), lines(&through.output));
        let own = printed.get(earlier.len()..).unwrap_or_default();
        let is_crash = through.crash.is_some();
        let is_shifted = !is_crash && self.is_shifted();

        // A crash may come before the test has been read to its end.
        let own_lines = start..if is_crash { all } else { end };
        let alone = self.run(1, own_lines.clone())?;
        let output = lines(&alone.output);
        let fails_alone = alone.crash == through.crash && (is_crash || are_alike(&output, own));
        let passes_alone =
            !is_shifted && alone.crash.is_none() && self.is_expected(earlier.len(), &output);

        // A solution that leaves a part of a test unread takes those lines for the next test.
        let later = self.run_if_it_reads_all(self.count - number, end)?;
        let share = (all - 1) / self.count;
        let is_even =
            number == 1 || share * self.count == all - 1 && share * (number - 1) == start - 1;
        let words_in = |line: usize| self.input[line].split_whitespace().count();
        let may_be_start =
            is_even || words_in(start) == words_in(1) && self.is_expected(0, &earlier);
        if !(fails_alone || passes_alone) || !(later.is_some() || is_crash && may_be_start) {
            return Err(Doubt::NoSeparateTests);
        }
        let is_start_known =
            is_even || later.is_some_and(|later| self.goes_on_rightly(printed.len(), &later));
        let stderr = if is_crash { &self.whole.stderr } else { &through.stderr };
        Ok(FailingTest {
            number,
            count: self.count,
            first_line: start + 1,
            lines: self.input[start..end].concat(),
            output: own.join("\n"),
            stderr: after_common_lines(stderr, &before.stderr),
            as_input: match fails_alone && is_start_known {
                true => self.input_of(1, own_lines),
                false => self.input_of(number, 1..all),
            },
            passes_alone,
            output_is_shifted: is_shifted && number > 1,
            start_is_unsure: !is_start_known,
        })
    }

    /// `before` and `through` are the runs without and with test `number`, which starts at line `start`.
    fn has_separate_tests(
        &self,
        number: usize,
        start: usize,
        before: &Ran,
        through: &Ran,
    ) -> Result<bool, Doubt> {
        let extends = |run: &Ran, start: &Ran| {
            lines(&run.output).starts_with(&lines(start.output.trim_end()))
        };
        // With no test, the first line must be enough. Otherwise the tests share further lines.
        if before.crash.is_some() || self.run(0, 1..1)?.crash.is_some() {
            return Ok(false);
        } else if self.whole.crash.is_none() {
            return Ok(through.crash.is_none()
                && extends(through, before)
                && extends(self.whole, through));
        }
        // Running out of input is no fault of the test in which it happens.
        let lacks_input = start > 1 && self.run(number - 1, 1..start - 1)?.crash == through.crash;
        // A crash may lose the output that was still in a buffer, so two clean runs are compared.
        Ok(!lacks_input && extends(before, &self.run(number.saturating_sub(2), 1..start)?))
    }

    /// Runs `count` tests from the line `start` on. Returns `None` unless they use up the input.
    fn run_if_it_reads_all(&self, count: usize, start: usize) -> Result<Option<Ran>, Doubt> {
        let all = self.input.len();
        let ran = self.run(count, start..all)?;
        let reads_all = start == all || !self.run(count, start..all - 1)?.is_like(&ran);
        Ok((ran.crash.is_none() && reads_all).then_some(ran))
    }

    fn least_failing_count(&self) -> Result<usize, Doubt> {
        let first =
            |count, is_checked| (self.run)(&self.input_of(count, 1..self.input.len()), is_checked);
        if self.expected.as_ref().is_some_and(|(expected, _)| expected.len() < self.count) {
            return Err(Doubt::NoSeparateTests);
        } else if self.whole.crash.is_some() {
            return least(1, self.count, 1, |count| {
                Ok(first(count, false)?.crash == self.whole.crash)
            });
        } else if let Some((expected, comparison)) = &self.expected {
            let wrong_line =
                self.first_wrong_line(expected, comparison).ok_or(Doubt::OutputEndsEarly)?;
            let guess = wrong_line * self.count / expected.len() + 1;
            return least(1, self.count, guess, |count| {
                Ok(lines(&first(count, false)?.output).len() > wrong_line)
            });
        }
        let rejection = first(self.count, true)?.check;
        let number = least(1, self.count, 1, |count| Ok(first(count, true)?.check == rejection))?;
        // A checker may fail on a shorter run, since it is still given the whole expected output.
        match first(number - 1, true)?.check {
            Some((Verdict::Accepted, _)) => Ok(number),
            Some((Verdict::Error, _)) if number > 1 => Ok(number),
            _ => Err(Doubt::NoSeparateTests),
        }
    }

    /// Under `tokens`, a word too few shows only in a later line. So lines are paired where they can be.
    fn first_wrong_line(&self, expected: &[&str], comparison: &Comparison) -> Option<usize> {
        let output = &self.whole.output;
        if !self.is_shifted() {
            return expected
                .iter()
                .zip(lines(output))
                .position(|(one, other)| !comparison.accepts(one, other));
        }
        let difference = comparison
            .first_difference(&mut expected.join("\n").as_bytes(), &mut output.as_bytes());
        let place = difference.ok()??.actual;
        place.byte.map(|_| place.line as usize - 1)
    }

    /// Returns the input's first line with another count, and then these of its lines.
    fn input_of(&self, count: usize, lines: Range<usize>) -> String {
        let rest_of_first_line = self.input[0].trim_start_matches(char::is_numeric);
        format!("{count}{rest_of_first_line}{}", self.input[lines].concat())
    }

    fn run(&self, count: usize, lines: Range<usize>) -> Result<Ran, Doubt> {
        (self.run)(&self.input_of(count, lines), false)
    }

    /// Returns the fewest lines, from `low` on, with which the first `count` tests still give the run `same`.
    fn fewest_lines(&self, count: usize, low: usize, same: &Ran) -> Result<usize, Doubt> {
        let guess = 1 + (self.input.len() - 1) * count / self.count;
        least(low, self.input.len(), guess, |end| Ok(self.run(count, 1..end)?.is_like(same)))
    }

    /// Returns whether the output has more or fewer lines than expected.
    fn is_shifted(&self) -> bool {
        let printed = lines(self.whole.output.trim_end()).len();
        self.expected.as_ref().is_some_and(|(expected, _)| expected.len() != printed)
    }

    /// Returns whether the tests after the failing one, whose output ends at `line`, seem to pass.
    fn goes_on_rightly(&self, line: usize, later: &Ran) -> bool {
        let Some((expected, _)) = &self.expected else { return true };
        let (whole, later) = (lines(&self.whole.output), lines(&later.output));
        if self.whole.crash.is_none() && later.is_empty() {
            // The last test has used up the input, which it would hardly do from a wrong start.
            return true;
        } else if self.whole.crash.is_some() || self.is_shifted() {
            return self.is_expected(expected.len().saturating_sub(later.len()), &later);
        }
        self.is_expected(line, &whole[line..whole.len().min(line + WITNESS_LINES)])
    }

    /// Returns whether these `printed` lines are the expected ones from the line at index `first` on.
    fn is_expected(&self, first: usize, printed: &[&str]) -> bool {
        let Some((expected, comparison)) = &self.expected else { return false };
        let place = expected.get(first..first + printed.len()).filter(|place| !place.is_empty());
        place.is_some_and(|place| comparison.accepts(&place.join("\n"), &printed.join("\n")))
    }
}

/// A test that is run alone has another number, so the number in a label such as `Case #37:` does not count.
fn are_alike(one: &[&str], other: &[&str]) -> bool {
    let without_label = |line: &&str| match line.split_once(':') {
        Some((label, rest)) if label.starts_with(char::is_alphabetic) => rest.to_owned(),
        _ => line.to_string(),
    };
    one.iter().map(without_label).eq(other.iter().map(without_label))
}

fn after_common_lines(text: &str, other: &str) -> String {
    let common = text.lines().zip(other.lines()).take_while(|(one, other)| one == other).count();
    text.split_inclusive('\n').skip(common).collect()
}

/// Bisects for the least number up to `high` for which `holds` is true. A right `guess` costs two tries.
pub fn least(
    mut low: usize,
    mut high: usize,
    guess: usize,
    holds: impl Fn(usize) -> Result<bool, Doubt>,
) -> Result<usize, Doubt> {
    let mut guesses = [guess, guess.saturating_sub(1)].into_iter();
    while low < high {
        let number = guesses.find(|guess| (low..high).contains(guess)).unwrap_or((low + high) / 2);
        if holds(number)? { high = number } else { low = number + 1 }
    }
    Ok(high)
}
