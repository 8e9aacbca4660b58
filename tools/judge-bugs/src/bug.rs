//! What a bug consists of, and how its solutions read their input.

use jury::Random;
use std::str::SplitWhitespace;

/// A problem with a right solution and a wrong one.
pub struct Bug {
    /// A short name, which must be unique.
    pub name: &'static str,
    /// Makes the text of one valid input.
    pub generate: fn(&mut Random) -> String,
    /// Solves an input. The second argument says whether to make the mistake.
    pub solve: fn(&mut Input, bool) -> Vec<i64>,
    /// The failing input with the fewest values, and then with the values nearest to zero, in the
    /// order that they are drawn. A positive value comes before its negative. A comment gives the
    /// reason where that is not plain.
    pub smallest: &'static str,
}

impl Bug {
    pub fn right_answer(&self, input: &str) -> Vec<i64> {
        (self.solve)(&mut Input(input.split_whitespace()), false)
    }

    pub fn buggy_answer(&self, input: &str) -> Vec<i64> {
        (self.solve)(&mut Input(input.split_whitespace()), true)
    }

    pub fn fails_on(&self, input: &str) -> bool {
        self.buggy_answer(input) != self.right_answer(input)
    }
}

/// The words of an input that are still to be read. Reading a missing or malformed one panics.
pub struct Input<'a>(SplitWhitespace<'a>);

impl<'a> Input<'a> {
    pub fn word(&mut self) -> &'a [u8] {
        self.0.next().expect("a word").as_bytes()
    }

    pub fn int(&mut self) -> i64 {
        self.0.next().and_then(|word| word.parse().ok()).expect("a number")
    }

    /// Reads a count or a position.
    pub fn usize(&mut self) -> usize {
        self.int() as usize
    }

    pub fn ints(&mut self, count: usize) -> Vec<i64> {
        (0..count).map(|_| self.int()).collect()
    }

    /// Reads a length, and then that many integers.
    pub fn array(&mut self) -> Vec<i64> {
        let n = self.usize();
        self.ints(n)
    }

    /// Reads `count` pairs of positions, such as edges or ranges.
    pub fn pairs(&mut self, count: usize) -> Vec<(usize, usize)> {
        (0..count).map(|_| (self.usize(), self.usize())).collect()
    }
}
