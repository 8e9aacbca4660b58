//! Splits the expected output among the tests, which may each have any number of lines.

use super::probe::{Probe, Ran};
use super::{Start, read_all, require};
use crate::cases::Case;
use crate::rules::Rules;
use judge_bytes::compare::Mode;

/// Outputs are lined up by at most this many lines.
const MOST_COMPARED_LINES: usize = 200;
/// A way to line them up counts only if it matches twice as many lines as any other, and so many more.
const LEAD_IN_LINES: usize = 3;

/// The expected output. A place in it is a count of bytes, and is always the start of a line.
pub struct Answers {
    /// `None` if a checker does without.
    text: Option<Vec<u8>>,
    /// Where each line starts, up to the last that is not blank, and then where that ends.
    line_starts: Vec<usize>,
    tests: usize,
    /// Whether an output may break its lines otherwise.
    goes_by_tokens: bool,
}

impl Answers {
    pub fn new(case: &Case, rules: &Rules, tests: usize) -> Option<Self> {
        let comparison = rules.comparison_for(case);
        let text = match case.answer() {
            Some(path) => Some(read_all(case.open(&path).ok()?)?),
            None if comparison.is_some() => return None,
            None => None,
        };
        let bytes = text.as_deref().unwrap_or_default();
        let mut line_starts = vec![0];
        line_starts
            .extend((1..bytes.trim_ascii_end().len()).filter(|&index| bytes[index - 1] == b'\n'));
        line_starts.push(bytes.len());
        let goes_by_tokens = comparison.is_some_and(|comparison| comparison.mode == Mode::Tokens);
        let answers = Self { text, line_starts, tests, goes_by_tokens };
        (answers.text.is_none() || answers.lines() >= tests).then_some(answers)
    }

    pub fn between(&self, start: usize, end: usize) -> Option<&[u8]> {
        self.text.as_ref().map(|text| &text[start..end])
    }

    pub fn end(&self) -> usize {
        self.line_starts[self.lines()]
    }

    pub fn has_more_after(&self, place: usize) -> bool {
        self.text.is_none() || place < self.end()
    }

    /// Returns the test that this line would be of, if all had as many lines.
    pub fn test_near_line(&self, line: u64) -> usize {
        (line as usize * self.tests).div_ceil(self.lines())
    }

    /// If `ran` is right for `count` tests from `start`, returns where their answers end. The outer
    /// `None` means that there is no telling.
    pub fn end_if_right(
        &self,
        probe: &Probe,
        count: usize,
        start: Start,
        ran: &Ran,
    ) -> Option<Option<usize>> {
        let Some(end) = self.place_after(start.answer, &ran.output).filter(|_| ran.fault.is_none())
        else {
            return Some(None);
        };
        // A test that prints nothing would otherwise pass for the start of a right output.
        let is_too_short = ran.output.trim_ascii().is_empty()
            || self.lines() == self.tests
                && self.line_of(end) != self.line_of(start.answer) + count;
        let expected = self.between(start.answer, end);
        Some(
            (!is_too_short
                && probe.accepts(count, probe.from(start.line), &ran.output, expected)?)
            .then_some(end),
        )
    }

    /// Returns where test `number` ends, if each test has one line, and it starts at its own.
    pub fn end_of_single_line(&self, number: usize, start: usize) -> Option<usize> {
        if self.text.is_none() {
            return Some(0);
        }
        (self.lines() == self.tests && self.line_of(start) == number - 1)
            .then(|| self.line_starts[number])
    }

    /// Returns where the first `count` tests end, if each has one line, as it does in their `output`.
    pub fn end_of_single_lines(&self, count: usize, output: &[u8]) -> Option<usize> {
        (self.lines() == self.tests && lines_of(output).count() == count)
            .then(|| self.line_starts[count])
    }

    /// Returns where test `number` ends, if each test has as many lines as its `own` output and the `whole` one has.
    pub fn end_of_equal_share(
        &self,
        number: usize,
        start: usize,
        own: &[u8],
        whole: &[u8],
    ) -> Option<usize> {
        let share = lines_of(own).count();
        let is_even = self.lines() == share * self.tests && lines_of(whole).count() == self.lines();
        (is_even && self.line_of(start) == share * (number - 1))
            .then(|| self.line_starts[share * number])
    }

    /// Returns the place after `start` from which the expected output is as long as `output`.
    pub fn start_of_tail(&self, start: usize, output: &[u8]) -> Option<usize> {
        let Some(text) = &self.text else { return Some(0) };
        let mut line = self.lines();
        if self.goes_by_tokens {
            let mut tokens = count_tokens(output);
            while tokens > 0 {
                line = line.checked_sub(1)?;
                tokens = tokens.checked_sub(count_tokens(
                    &text[self.line_starts[line]..self.line_starts[line + 1]],
                ))?;
            }
        } else {
            line = line.checked_sub(lines_of(output).count())?;
        }
        Some(self.line_starts[line]).filter(|&place| place > start)
    }

    /// Returns the place after `start` at which `output` clearly lines up best, though not all of
    /// it may be right.
    pub fn best_start_of(&self, start: usize, output: &[u8]) -> Option<usize> {
        let text = self.text.as_ref()?;
        let printed = Vec::from_iter(lines_of(output).take(MOST_COMPARED_LINES));
        let (mut best, mut longest, mut second_longest) = (start, 0, 0);
        for &place in &self.line_starts[self.line_of(start)..] {
            let pairs = lines_of(&text[place..]).zip(&printed);
            let matches = pairs
                .take_while(|(expected, printed)| expected.eq_ignore_ascii_case(printed))
                .count();
            second_longest = second_longest.max(matches.min(longest));
            if matches > longest {
                (best, longest) = (place, matches);
            }
        }
        (best > start && longest >= 2 * second_longest + LEAD_IN_LINES).then_some(best)
    }

    /// Returns the places after the next `count` lines.
    pub fn line_ends_after(&self, start: usize, count: usize) -> impl Iterator<Item = usize> {
        self.line_starts.iter().copied().skip(self.line_of(start) + 1).take(count)
    }

    /// Returns whether one of the two ends with all of the other. An earlier test that prints too
    /// little or too much gives that picture too.
    pub fn may_be_shifted(&self, start: usize, end: usize, output: &[u8]) -> bool {
        let [expected, printed] = [self.between(start, end).unwrap_or_default(), output]
            .map(|text| Vec::from_iter(lines_of(text)));
        let is_shifted = expected.len() != printed.len()
            && (expected.ends_with(&printed) || printed.ends_with(&expected));
        start > 0 && self.lines() != self.tests && is_shifted
    }

    /// Returns the place after as many lines or tokens from `start` as `output` has.
    fn place_after(&self, start: usize, output: &[u8]) -> Option<usize> {
        let Some(text) = &self.text else { return Some(0) };
        let mut line = self.line_of(start);
        if self.goes_by_tokens {
            let mut tokens = count_tokens(output);
            while tokens > 0 {
                require(line < self.lines())?;
                tokens = tokens.checked_sub(count_tokens(
                    &text[self.line_starts[line]..self.line_starts[line + 1]],
                ))?;
                line += 1;
            }
        } else {
            line += output.split_inclusive(|&byte| byte == b'\n').count();
        }
        Some(self.line_starts[line.min(self.lines())])
    }

    fn lines(&self) -> usize {
        self.line_starts.len() - 1
    }

    fn line_of(&self, place: usize) -> usize {
        self.line_starts.partition_point(|&start| start < place)
    }
}

/// Returns the lines up to the last that is not blank, without their trailing blanks.
fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

fn count_tokens(text: &[u8]) -> usize {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
}
