//! The three ways to compare outputs.

use super::stream::{Position, Stream, is_space};
use std::io::{self, Read};

/// A longer token is compared in parts of this many bytes, and is never read as a number.
const TOKEN_PART_BYTES: usize = 4096;

/// How much of an output's layout matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Ignores trailing blanks, trailing empty lines, CRLF and a byte-order mark.
    Lines,
    /// Ignores all layout between words.
    Tokens,
    /// Compares byte for byte.
    Exact,
}

/// Says when two outputs count as equal.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub mode: Mode,
    /// Whether ASCII letters match in either case.
    pub ignore_case: bool,
    /// The absolute or relative error that a number may have, unless the mode is [`Mode::Lines`].
    pub tolerance: Option<f64>,
    /// The relative error that a number may have, if it differs from `tolerance`.
    pub relative_tolerance: Option<f64>,
    /// Whether the tolerance also holds between two whole numbers.
    pub tolerates_integers: bool,
}

/// Where two outputs first differ.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub expected: Position,
    pub actual: Position,
}

impl Comparison {
    /// The default comparison, which ignores how an editor ends lines.
    pub const LINES: Self = Self {
        mode: Mode::Lines,
        ignore_case: false,
        tolerance: None,
        relative_tolerance: None,
        tolerates_integers: false,
    };
    /// Compares byte for byte.
    pub const EXACT: Self = Self { mode: Mode::Exact, ..Self::LINES };

    /// Returns `None` if the outputs count as equal.
    pub fn first_difference(
        &self,
        expected: &mut dyn Read,
        actual: &mut dyn Read,
    ) -> io::Result<Option<Difference>> {
        let mut streams = Streams { expected: Stream::new(expected), actual: Stream::new(actual) };
        if self.mode != Mode::Exact {
            streams.expected.skip_byte_order_mark()?;
            streams.actual.skip_byte_order_mark()?;
        }
        match self.mode {
            Mode::Exact if self.tolerance.is_none() => self.compare_bytes(&mut streams),
            Mode::Lines => self.compare_lines(&mut streams),
            Mode::Tokens | Mode::Exact => self.compare_tokens(&mut streams),
        }
    }

    /// Returns whether two texts count as equal.
    pub fn accepts(&self, expected: &str, actual: &str) -> bool {
        expected == actual
            || matches!(
                self.first_difference(&mut expected.as_bytes(), &mut actual.as_bytes()),
                Ok(None)
            )
    }

    fn compare_bytes(&self, streams: &mut Streams) -> io::Result<Option<Difference>> {
        while let same @ 1.. = self.common_prefix(streams.expected.peek()?, streams.actual.peek()?)
        {
            streams.expected.advance(same);
            streams.actual.advance(same);
        }
        streams.difference_here()
    }

    fn compare_lines(&self, streams: &mut Streams) -> io::Result<Option<Difference>> {
        let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
        let is_blank_or_newline = |byte| is_blank(byte) || byte == b'\n';
        while let Some(difference) = self.compare_bytes(streams)? {
            match (streams.expected.skip_while(is_blank)?, streams.actual.skip_while(is_blank)?) {
                (Some(b'\n'), Some(b'\n')) => {}
                (None, _) | (_, None) => {
                    streams.expected.skip_while(is_blank_or_newline)?;
                    streams.actual.skip_while(is_blank_or_newline)?;
                    return streams.difference_here();
                }
                _ => return Ok(Some(difference)),
            }
        }
        Ok(None)
    }

    fn compare_tokens(&self, streams: &mut Streams) -> io::Result<Option<Difference>> {
        let mut expected = Vec::new();
        let mut actual = Vec::new();
        loop {
            // A part of the full length means that its token continues in the next part.
            let is_new_token = expected.len() < TOKEN_PART_BYTES;
            if is_new_token && self.mode == Mode::Exact {
                if let Some(difference) = streams.skip_same_spaces()? {
                    return Ok(Some(difference));
                }
            } else if is_new_token {
                streams.expected.skip_while(is_space)?;
                streams.actual.skip_while(is_space)?;
            }
            let Some(start) = streams.difference_here()? else { return Ok(None) };
            streams.expected.read_token(&mut expected, TOKEN_PART_BYTES)?;
            streams.actual.read_token(&mut actual, TOKEN_PART_BYTES)?;
            let same = self.common_prefix(&expected, &actual);
            let longest = expected.len().max(actual.len());
            let are_whole_tokens = is_new_token && longest < TOKEN_PART_BYTES;
            if same < longest && !(are_whole_tokens && self.are_close_numbers(&expected, &actual)) {
                return Ok(Some(Difference {
                    expected: further_in_line(start.expected, same as u64),
                    actual: further_in_line(start.actual, same as u64),
                }));
            }
        }
    }

    /// Returns how many bytes at the start of both slices match.
    fn common_prefix(&self, a: &[u8], b: &[u8]) -> usize {
        // Equal blocks of eight bytes are skipped first, since a block is compared as quickly as a byte.
        let blocks = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
        let same = 8 * blocks.take_while(|(a, b)| a == b).count();
        let is_match = |a: &u8, b: &u8| a == b || self.ignore_case && a.eq_ignore_ascii_case(b);
        same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| is_match(a, b)).count()
    }

    fn are_close_numbers(&self, expected: &[u8], actual: &[u8]) -> bool {
        let Some(tolerance) = self.tolerance else { return false };
        if !self.tolerates_integers && is_integer(expected) && is_integer(actual) {
            return false;
        }
        let Some(expected) = finite_number(expected) else { return false };
        let Some(actual) = finite_number(actual) else { return false };
        // In binary, 1.1 − 1 is a little more than 0.1.
        let with_rounding = |tolerance: f64| tolerance + tolerance.min(1e-15);
        let relative = with_rounding(self.relative_tolerance.unwrap_or(tolerance)) * expected.abs();
        (actual - expected).abs() <= with_rounding(tolerance).max(relative)
    }
}

struct Streams<'a> {
    expected: Stream<'a>,
    actual: Stream<'a>,
}

impl Streams<'_> {
    /// Skips the whitespace that is next in both streams, and returns any difference in it.
    fn skip_same_spaces(&mut self) -> io::Result<Option<Difference>> {
        loop {
            let bytes =
                [self.expected.peek()?.first().copied(), self.actual.peek()?.first().copied()];
            if !bytes.into_iter().flatten().any(is_space) {
                return Ok(None);
            }
            if bytes[0] != bytes[1] {
                return self.difference_here();
            }
            self.expected.advance(1);
            self.actual.advance(1);
        }
    }

    /// Returns where the streams stand, unless both have ended.
    fn difference_here(&mut self) -> io::Result<Option<Difference>> {
        let expected = self.expected.position()?;
        let actual = self.actual.position()?;
        let have_ended = expected.byte.is_none() && actual.byte.is_none();
        Ok(if have_ended { None } else { Some(Difference { expected, actual }) })
    }
}

fn further_in_line(start: Position, bytes: u64) -> Position {
    Position { offset: start.offset + bytes, column: start.column + bytes, ..start }
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'))
}

fn finite_number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
