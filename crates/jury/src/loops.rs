//! Notices a generator that redraws until it gets a valid value, and is not getting one.
//!
//! A distribution such as "all at the top" may never give the value that such a loop waits for. The
//! loop differs from one that prints its draws, whose values must be left alone, only in how long
//! it runs. So repeated draws use up an allowance, and their values are varied once it is gone.

use crate::tape::Size;
use std::panic::Location;

/// An element with more draws than this may be in a loop.
const DRAWS_BEFORE_SUSPICION: usize = 16;
/// The allowance is about the most values that an input of its size has, within these bounds.
const LEAST_ALLOWANCE: usize = 100_000;
const MOST_ALLOWANCE: usize = 5_000_000;

/// What has been drawn since the current element of a list began, or outside of all lists.
#[derive(Default)]
pub struct Element {
    pub draws: usize,
    /// The calls that have made lists.
    lists: Vec<&'static Location<'static>>,
}

impl Element {
    pub fn clear(&mut self) {
        self.draws = 0;
        self.lists.clear();
    }

    /// Notes a list, and returns whether the same call has made one before.
    pub fn repeats_list(&mut self, caller: &'static Location) -> bool {
        let is_repeated = self.lists.contains(&caller);
        if !is_repeated {
            self.lists.push(caller);
        }
        is_repeated
    }

    /// How many draws the element has made beyond `DRAWS_BEFORE_SUSPICION`.
    pub fn excess_draws(&self) -> usize {
        self.draws.saturating_sub(DRAWS_BEFORE_SUSPICION)
    }

    /// Lowers the excess to at most one draw, so that varied lengths start near the usual one.
    pub fn restart_excess(&mut self) {
        self.draws = self.draws.min(DRAWS_BEFORE_SUSPICION + 1);
    }
}

/// How many repeated values an input may have before its loops are taken to be stuck.
pub struct Allowance {
    pub total: usize,
    used: usize,
}

impl Allowance {
    pub fn for_size(size: Size) -> Self {
        let total = match size {
            Size::UpTo(size) => size.saturating_mul(size).saturating_mul(4),
            Size::Largest => MOST_ALLOWANCE,
        };
        Self { total: total.clamp(LEAST_ALLOWANCE, MOST_ALLOWANCE), used: 0 }
    }

    /// Counts `values` against the allowance. Returns true only from the call that uses it up.
    pub fn spend(&mut self, values: usize) -> bool {
        let was_used_up = self.is_used_up();
        self.used += values;
        self.is_used_up() && !was_used_up
    }

    pub fn is_used_up(&self) -> bool {
        self.used >= self.total
    }
}
