//! Real numbers.

use crate::integer::format_range;
use crate::random::Random;
use std::ops::{Bound, RangeBounds};

/// The largest allowed value, in units of its last decimal. An `f64` has about 16 digits, so it
/// could not tell larger values from their neighbours.
const MOST_UNITS: f64 = 1e19;

impl Random {
    /// A real number with at most this many `decimals`, as statements promise them.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let chance = random.real(0.0..1.0, 3);
    /// assert!((0.0..1.0).contains(&chance) && chance.to_string().len() <= "0.999".len());
    /// ```
    #[track_caller]
    pub fn real(&mut self, range: impl RangeBounds<f64>, decimals: u32) -> f64 {
        // The number is drawn as an integer, in units of its last decimal, so it shrinks as
        // integers do.
        let scale = 10_i128.pow(decimals.min(38)) as f64;
        let [first, last] = [range.start_bound(), range.end_bound()].map(|bound| match bound {
            Bound::Included(end) | Bound::Excluded(end) => (end * scale).round(),
            Bound::Unbounded => f64::INFINITY,
        });
        assert!(
            first.abs() <= MOST_UNITS && last.abs() <= MOST_UNITS,
            "real: the range {} with {decimals} decimals needs over 19 digits",
            format_range(&range)
        );
        let is_inside = |units: &i128| range.contains(&(*units as f64 / scale));
        let candidates = first as i128..=last as i128;
        let (Some(low), Some(high)) =
            (candidates.clone().find(is_inside), candidates.rev().find(is_inside))
        else {
            panic!(
                "real: the range {} has no number with {decimals} decimals",
                format_range(&range)
            )
        };
        self.int(low..=high) as f64 / scale
    }
}
