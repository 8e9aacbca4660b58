//! Where fresh lengths come from.

use crate::tape::Size;
use fastrand::Rng;
use std::panic::Location;

/// Chooses the lengths of one input.
pub struct Lengths {
    rng: Rng,
    /// The most that each call may give in a largest input, in the order of `calls`.
    pub caps: Vec<usize>,
    /// The calls that have drawn a length for a largest input, in the order of their first draws.
    calls: Vec<&'static Location<'static>>,
}

impl Lengths {
    pub fn new(rng: Rng) -> Self {
        Self { rng, caps: Vec::new(), calls: Vec::new() }
    }

    /// A length that `size` allows. The longest one and short ones are favoured.
    pub fn usual(
        &mut self,
        caller: &'static Location,
        low: usize,
        high: usize,
        size: Size,
    ) -> usize {
        let Size::UpTo(size) = size else { return self.cap_of(caller).clamp(low, high) };
        let most_extra = (high - low).min(size.saturating_sub(1));
        match self.rng.u8(..4) {
            0 => low + most_extra,
            1 => low + self.rng.usize(..=most_extra.isqrt()),
            _ => low + self.rng.usize(..=most_extra),
        }
    }

    /// A length near the `usual` one, for a loop that keeps redrawing. The more `tries` the loop
    /// has had, the further the length may stray.
    pub fn varied(&mut self, usual: usize, low: usize, high: usize, tries: usize) -> usize {
        let distance = tries / 2;
        self.rng.usize(
            usual.saturating_sub(distance).max(low)..=usual.saturating_add(distance).min(high),
        )
    }

    fn cap_of(&mut self, caller: &'static Location) -> usize {
        let index = self.calls.iter().position(|&call| call == caller).unwrap_or_else(|| {
            self.calls.push(caller);
            self.calls.len() - 1
        });
        self.caps.get(index).copied().unwrap_or(usize::MAX)
    }
}
