//! One draw of a tape, and the order of simplicity among values.

use jury::tape::Draw;

/// A draw together with its place on the tape.
#[derive(Clone, Copy)]
pub struct Choice {
    /// Its index among the tape's entries.
    pub position: usize,
    /// The first value that the generator allowed.
    pub low: i128,
    /// The last value that the generator allowed.
    pub high: i128,
    pub value: i128,
    /// Whether the generator drew it as a length, such as with `len`.
    pub is_length: bool,
}

impl Choice {
    pub fn new(position: usize, draw: &Draw) -> Self {
        let Draw { low, high, value, is_length } = *draw;
        Self { position, low, high, value, is_length }
    }

    pub fn allows(&self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// The value in its range that is nearest to zero.
    pub fn simplest(&self) -> i128 {
        self.low.max(0).min(self.high)
    }

    /// The `count` simplest values of its range in order, or all of them if there are fewer.
    pub fn simplest_values(&self, count: usize) -> Vec<i128> {
        let simplest = self.simplest();
        let mut values = vec![simplest];
        for distance in 1..count as i128 {
            if distance.unsigned_abs() <= self.high.abs_diff(simplest) {
                values.push(simplest + distance);
            }
            if distance.unsigned_abs() <= self.low.abs_diff(simplest) {
                values.push(simplest - distance);
            }
        }
        values.truncate(count);
        values
    }

    /// Whether the two seem to be of one kind, such as two elements of an array.
    pub fn is_like(&self, other: &Self) -> bool {
        self.high == other.high && self.is_length == other.is_length
    }

    /// Whether the values are equal or nearly so. A length is near only other lengths.
    pub fn is_near(&self, other: &Self) -> bool {
        self.is_length == other.is_length && self.value.abs_diff(other.value) <= 2
    }
}

/// A key that sorts values in the order 0, 1, −1, 2, −2.
pub fn complexity(value: i128) -> (u128, bool) {
    (value.unsigned_abs(), value < 0)
}

pub fn is_simpler(value: i128, other: i128) -> bool {
    complexity(value) < complexity(other)
}
