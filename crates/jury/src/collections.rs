//! Choices, strings, permutations, distinct values and parts of a total.

use crate::integer::{Integer, TapeRange, format_range};
use crate::random::Random;
use crate::unused_values::UnusedValues;
use std::ops::RangeBounds;
use std::panic::Location;

impl Random {
    /// One of several choices. Shrinking moves towards the first.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let query = match random.pick(&["push", "pop"]) {
    ///     "push" => format!("push {}", random.int(1..=100)),
    ///     other => other.to_string(),
    /// };
    /// assert!(query.starts_with('p'));
    /// ```
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        assert!(!choices.is_empty(), "pick: there are no choices");
        choices[self.int(0..choices.len())].clone()
    }

    /// A string of `n` of these letters. Shrinking moves towards the first letter.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let maze = random.vec(3, |random| random.string(5, ".#"));
    /// assert!(maze.iter().all(|row| row.matches(['.', '#']).count() == 5));
    /// ```
    #[track_caller]
    pub fn string(&mut self, n: usize, letters: &str) -> String {
        assert!(n == 0 || !letters.is_empty(), "string: there are no letters to choose from");
        let alphabet = Vec::from_iter(letters.chars());
        let indices = self.values_up_to(n, alphabet.len().saturating_sub(1) as u32);
        indices.into_iter().map(|index| alphabet[index as usize]).collect()
    }

    /// The numbers from 1 to `n`, in some order.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let mut order = random.permutation(4);
    /// order.sort();
    /// assert_eq!(order, [1, 2, 3, 4]);
    /// ```
    #[track_caller]
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        // The numbers are the ranks of random keys. So any tape gives a permutation, and the rest
        // keep their order when the shrinker deletes some.
        let keys = self.values_up_to(n, u32::MAX);
        let mut positions = Vec::from_iter(0..n);
        positions.sort_by_key(|&position| keys[position]);
        let mut ranks = vec![0; n];
        for (index, &position) in positions.iter().enumerate() {
            ranks[position] = index + 1;
        }
        self.replace_last_draws(1, n as i128, &ranks);
        ranks
    }

    /// Puts `items` in some order. Shrinking moves towards their original order.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let mut pairs = [1, 1, 2, 2, 3, 3];
    /// random.shuffle(&mut pairs);
    /// assert_eq!(pairs.iter().sum::<i32>(), 12);
    /// ```
    #[track_caller]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut places = self.permutation(items.len());
        for index in 0..items.len() {
            while places[index] != index + 1 {
                let place = places[index] - 1;
                items.swap(index, place);
                places.swap(index, place);
            }
        }
    }

    /// `n` different integers, in some order.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let mut positions: Vec<i64> = random.distinct(5, -1_000_000_000..=1_000_000_000);
    /// positions.sort();
    /// assert!(positions.is_sorted_by(|a, b| a < b));
    /// ```
    #[track_caller]
    pub fn distinct<T: Integer>(&mut self, n: usize, range: impl RangeBounds<T>) -> Vec<T> {
        if n == 0 {
            return self.vec(0, |_| T::MIN);
        }
        let tape_range = TapeRange::new("distinct", &range);
        let TapeRange { low, high, .. } = tape_range;
        assert!(
            n as u128 - 1 <= high.abs_diff(low),
            "distinct: the range {} has fewer than {n} values",
            format_range(&range)
        );
        let caller = Location::caller();
        let mut unused = UnusedValues::new(low, high);
        self.vec(n, |random| {
            let value = unused.take(random.draw_unrecorded(caller, low, high));
            random.record_value(low, high, value);
            tape_range.restore(value)
        })
    }

    /// Splits a `total` into `count` lengths, each in the range `part`. The total is drawn as by
    /// [`len`](Self::len).
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::Largest);
    /// // 1 ≤ t ≤ 10^4, 2 ≤ n, and the sum of n over all tests is at most 2·10^5.
    /// let t = random.len(1..=10_000);
    /// let lengths = random.split(..=200_000, t, 2..);
    /// assert_eq!(lengths.iter().sum::<usize>(), 200_000);
    /// for n in lengths {
    ///     let test = random.string(n, "ab");
    /// }
    ///
    /// // Exactly 10 sweets for 3 children.
    /// assert_eq!(random.split(10..=10, 3, 0..).iter().sum::<usize>(), 10);
    /// ```
    #[track_caller]
    pub fn split(
        &mut self,
        total: impl RangeBounds<usize>,
        count: usize,
        part: impl RangeBounds<usize>,
    ) -> Vec<usize> {
        self.assert_room_for(count);
        let total_range = TapeRange::new("split", &total);
        let part_range = TapeRange::new("split", &part);
        // `least` and `most` bound the sum of the parts that are still to be drawn.
        let mut least = total_range.low.max(count as i128 * part_range.low);
        let mut most = total_range.high.min(count as i128 * part_range.high);
        assert!(
            least <= most,
            "split: {count} parts in {} cannot add up to {}",
            format_range(&part),
            format_range(&total)
        );
        let fresh_total = self.fresh_length(least as usize, most as usize);
        let mut fresh_parts = self.fresh_parts(fresh_total, count, part_range);
        self.vec(count, |random| {
            let fresh = fresh_parts.pop().unwrap_or_default();
            // A replayed part has to leave a sum that the later parts can make.
            let later_parts = fresh_parts.len() as i128;
            let low = part_range.low.max(least - later_parts * part_range.high);
            let high = part_range.high.min(most - later_parts * part_range.low);
            let value = random.replayed_or(fresh as i128, low, high);
            random.record_length(low, high, value);
            least -= value;
            most -= value;
            value as usize
        })
    }

    /// A list of `n` values from 0 to `high`.
    #[track_caller]
    fn values_up_to(&mut self, n: usize, high: u32) -> Vec<u32> {
        // A closure does not pass on the location of the generator's call, so it is taken here.
        let caller = Location::caller();
        self.vec(n, |random| {
            let value = random.draw_unrecorded(caller, 0, high.into());
            random.record_value(0, high.into(), value);
            value as u32
        })
    }

    /// `count` random values in the range `part` that add up to `total`.
    fn fresh_parts(&mut self, total: usize, count: usize, part: TapeRange) -> Vec<usize> {
        let is_unbalanced = self.sampler.is_split_unbalanced();
        // Each part gets the lowest value, and then an extra from what is spare.
        let low = part.low as usize;
        let most_extra = part.high as usize - low;
        let mut spare = total - count * low;
        let mut parts = Vec::new();
        for later_parts in (0..count).rev() {
            let wanted = if is_unbalanced {
                spare
            } else {
                let even_share = spare / (later_parts + 1);
                self.sampler.rng.usize(..=even_share.saturating_mul(2).saturating_add(1))
            };
            let least_extra = spare.saturating_sub(later_parts.saturating_mul(most_extra));
            let extra = wanted.clamp(least_extra, spare.min(most_extra));
            parts.push(low + extra);
            spare -= extra;
        }
        self.sampler.rng.shuffle(&mut parts);
        parts
    }
}
