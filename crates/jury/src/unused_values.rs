//! Hands out each value of a range at most once.

use std::collections::HashMap;

/// The values of a range that have not been taken. Only the taken values use memory.
pub struct UnusedValues {
    low: i128,
    high: i128,
    /// For each value that is taken, a later one to try instead.
    successors: HashMap<i128, i128>,
}

impl UnusedValues {
    /// All values from `low` to `high`.
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high, successors: HashMap::new() }
    }

    /// Takes `wanted` or the next unused value, wrapping around at the end. There must be one.
    pub fn take(&mut self, wanted: i128) -> i128 {
        let mut value = wanted;
        while let Some(&next) = self.successors.get(&value) {
            // Path halving, as in a disjoint-set forest, keeps many requests for one value quick.
            let after_next = self.successors.get(&next).copied().unwrap_or(next);
            self.successors.insert(value, after_next);
            value = after_next;
        }
        self.successors.insert(value, if value == self.high { self.low } else { value + 1 });
        value
    }
}
