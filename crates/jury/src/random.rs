//! `Random`, its basic draws, and how they are recorded and replayed.

use crate::distributions::Sampler;
use crate::integer::{Integer, TapeRange};
use crate::loops::{Allowance, Element};
use crate::replay::Replay;
use crate::tape::{self, Draw, Entry, Size, Tape};
use std::ops::RangeBounds;
use std::panic::Location;
use std::path::PathBuf;
use std::{env, fs};

/// An input with more values than this is taken for a mistake.
const MOST_VALUES: usize = 20_000_000;
/// A longer tape is not kept, and its file is left empty.
const MOST_ENTRIES: usize = 100_000;
/// In a replay, a loop that redraws would get the simplest value for ever once the tape has run out.
/// After this many draws, it gets fresh values instead.
const DRAWS_BEFORE_FRESH: usize = 256;
/// Sharing the size among a list's elements never lowers it below this.
const SMALLEST_SHARE_OF_SIZE: usize = 4;

/// A generator's source of values. An impossible request panics, and names the method.
pub struct Random {
    pub(crate) sampler: Sampler,
    /// The size for lengths that are drawn now. It is smaller inside a list.
    pub(crate) size: Size,
    /// The tape that values are taken from, if there is one.
    replay: Option<Replay>,
    /// The record of the draws. It is `None` if the judge did not ask for it, or once it is too long.
    tape: Option<Tape>,
    /// Where the record is written when this is dropped.
    tape_file: Option<PathBuf>,
    /// The values in the input so far. An element that draws nothing counts as one.
    value_count: usize,
    element: Element,
    allowance: Allowance,
}

impl Random {
    /// Reads the arguments `SEED SIZE`, where SIZE is a number or `max`. The tape is written when
    /// this value is dropped, so a generator that ends with `process::exit` cannot have its
    /// failures shrunk.
    pub fn from_args() -> Self {
        let Some((seed, size)) = seed_and_size() else {
            eprintln!("error: expected SEED SIZE, as in `7 20`, or `7 max` for a largest input");
            std::process::exit(2)
        };
        let mut random = Self::new(seed, size);
        if let Some(file) = env::var_os(tape::REPLAY_VARIABLE) {
            let tape = fs::read_to_string(file).ok().and_then(|text| Tape::parse(&text));
            random = random.replaying(tape.expect("cannot read the tape to replay"));
        }
        if let Ok(caps) = env::var(tape::LENGTHS_VARIABLE) {
            let caps = caps.split(',').map(|cap| cap.parse().unwrap_or(usize::MAX));
            random = random.with_length_caps(caps.collect());
        }
        random.tape_file = env::var_os(tape::RECORD_VARIABLE).map(PathBuf::from);
        if random.tape_file.is_none() {
            random.tape = None;
        }
        random
    }

    /// A source with this seed and size. The same arguments give the same values.
    pub fn new(seed: u64, size: Size) -> Self {
        Self {
            sampler: Sampler::new(seed, size),
            size,
            replay: None,
            tape: Some(Tape::default()),
            tape_file: None,
            value_count: 0,
            element: Element::default(),
            allowance: Allowance::for_size(size),
        }
    }

    /// Takes its values from `tape` instead of the seed.
    pub fn replaying(mut self, tape: Tape) -> Self {
        self.replay = Some(Replay::new(tape));
        self
    }

    /// Caps the lengths of a largest input, as [`LENGTHS_VARIABLE`](tape::LENGTHS_VARIABLE) does.
    pub fn with_length_caps(mut self, caps: Vec<usize>) -> Self {
        self.sampler.lengths.caps = caps;
        self
    }

    /// The choices so far, unless they are too many to keep.
    pub fn tape(&self) -> Option<&Tape> {
        self.tape.as_ref()
    }

    /// Draws a number that the work grows with: a length, or an N that the brute force counts up
    /// to. It is low at a small SIZE, and is the end of its range in the largest inputs. Some of
    /// the largest inputs put the first length at the start of its range instead, so that a count
    /// of tests gives one long test.
    ///
    /// ```
    /// use jury::{Random, Size};
    ///
    /// assert!(Random::new(7, Size::UpTo(10)).len(1..=200_000) <= 10);
    /// assert_eq!(Random::new(7, Size::Largest).len(1..=200_000), 200_000);
    /// ```
    #[track_caller]
    pub fn len(&mut self, range: impl RangeBounds<usize>) -> usize {
        let TapeRange { low, high, .. } = TapeRange::new("len", &range);
        let fresh = self.fresh_length(low as usize, high as usize);
        let value = self.replayed_or(fresh as i128, low, high);
        self.record_length(low, high, value);
        value as usize
    }

    /// Any primitive integer, from the whole range at every SIZE.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let n = random.len(1..=200_000);
    /// let left = random.int(1..=n);
    /// let right = random.int(left..=n);
    /// assert!(1 <= left && left <= right && right <= n);
    /// ```
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let range = TapeRange::new("int", &range);
        let value = self.draw_unrecorded(Location::caller(), range.low, range.high);
        self.record_value(range.low, range.high, value);
        range.restore(value)
    }

    /// `n` elements of any type. It nests, for grids and for inputs with many tests.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let (height, width) = (random.len(1..=1000), random.len(1..=1000));
    /// let grid = random.vec(height, |random| random.vec(width, |random| random.int(0..=9)));
    /// assert_eq!(grid.concat().len(), height * width);
    /// ```
    #[track_caller]
    pub fn vec<T>(&mut self, n: usize, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.assert_room_for(n);
        let outer_size = self.size;
        let is_repeated = self.element.repeats_list(Location::caller());
        if is_repeated && self.allowance.is_used_up() {
            self.sampler.vary();
        }
        let outer_element = std::mem::take(&mut self.element);
        let values_before_list = self.value_count;
        // The elements share the size, or lengths inside them would multiply it.
        if let Size::UpTo(size) = outer_size {
            let share = size / n.isqrt().max(1);
            self.size = Size::UpTo(share.max(size.min(SMALLEST_SHARE_OF_SIZE)));
        }
        self.mark(Entry::ListStart);
        let mut elements = Vec::with_capacity(n);
        for _ in 0..n {
            let values_before = self.value_count;
            self.element.clear();
            elements.push(element(self));
            self.value_count = self.value_count.max(values_before + 1);
            self.mark(Entry::ElementEnd);
        }
        self.mark(Entry::ListEnd);
        self.size = outer_size;
        self.element = outer_element;
        if is_repeated {
            self.spend_allowance((self.value_count - values_before_list).max(1));
        }
        elements
    }

    /// True while a maximum-size input is generated. The brute force is not run on those inputs.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(1000));
    /// // The brute force keeps its subsets in a `u32`.
    /// let most = if random.is_largest() { 200_000 } else { 20 };
    /// assert!(random.len(1..=most) <= 20);
    /// ```
    pub fn is_largest(&self) -> bool {
        self.size == Size::Largest
    }

    /// Draws a value for the call at `caller`. It is not recorded, so it can still be corrected.
    #[track_caller]
    pub(crate) fn draw_unrecorded(
        &mut self,
        caller: &'static Location,
        low: i128,
        high: i128,
    ) -> i128 {
        // A loop that may be stuck gets an occasional uniform value. That would spoil an input with
        // a pattern, so such an input gets them only once the allowance is used up.
        let may_be_looping = self.element.excess_draws() > 0
            && (self.allowance.is_used_up() || !self.sampler.has_pattern());
        let fresh = if may_be_looping && self.sampler.rng.u8(..8) == 0 {
            self.sampler.uniform(low, high)
        } else {
            self.sampler.value(caller, low, high)
        };
        self.replayed_or(fresh, low, high)
    }

    /// Draws a length for the generator's call, as if there were no tape.
    #[track_caller]
    pub(crate) fn fresh_length(&mut self, low: usize, high: usize) -> usize {
        let lengths = &mut self.sampler.lengths;
        let usual = lengths.usual(Location::caller(), low, high, self.size);
        match self.element.excess_draws() {
            tries @ 1.. if self.allowance.is_used_up() => lengths.varied(usual, low, high, tries),
            _ => usual,
        }
    }

    fn spend_allowance(&mut self, values: usize) {
        if self.allowance.spend(values) {
            self.element.restart_excess();
        }
    }

    /// Counts one draw. Its value is the tape's next one in a replay, and otherwise `fresh`.
    #[track_caller]
    pub(crate) fn replayed_or(&mut self, fresh: i128, low: i128, high: i128) -> i128 {
        self.assert_room_for(1);
        self.value_count += 1;
        self.element.draws += 1;
        if self.element.excess_draws() > 0 {
            self.spend_allowance(1);
        }
        let Some(replay) = &mut self.replay else { return fresh };
        let is_stuck = self.element.draws > DRAWS_BEFORE_FRESH || self.allowance.is_used_up();
        let if_missing = if is_stuck { fresh } else { 0 };
        replay.next_value().unwrap_or(if_missing).clamp(low, high)
    }

    pub(crate) fn record_value(&mut self, low: i128, high: i128, value: i128) {
        self.record(Entry::Draw(Draw { low, high, value, is_length: false }));
    }

    pub(crate) fn record_length(&mut self, low: i128, high: i128, value: i128) {
        self.record(Entry::Draw(Draw { low, high, value, is_length: true }));
    }

    /// Puts `values` on the tape in place of as many draws at its end.
    pub(crate) fn replace_last_draws(&mut self, low: i128, high: i128, values: &[usize]) {
        let Some(Tape(entries)) = &mut self.tape else { return };
        let mut values = values.iter();
        for entry in entries.iter_mut().rev() {
            if let Entry::Draw(draw) = entry {
                let Some(&value) = values.next_back() else { return };
                *draw = Draw { low, high, value: value as i128, is_length: false };
            }
        }
    }

    fn record(&mut self, entry: Entry) {
        match &mut self.tape {
            Some(Tape(entries)) if entries.len() < MOST_ENTRIES => entries.push(entry),
            _ => self.tape = None,
        }
    }

    /// Records a bracket of a list, and moves any replayed tape past its own.
    fn mark(&mut self, bracket: Entry) {
        self.record(bracket);
        match (&mut self.replay, bracket) {
            (Some(replay), Entry::ListStart) => replay.start_list(),
            (Some(replay), Entry::ElementEnd) => _ = replay.end_element(),
            (Some(replay), Entry::ListEnd) => replay.end_list(),
            _ => {}
        }
    }

    /// Panics if this many more values would make the input too large.
    #[track_caller]
    pub(crate) fn assert_room_for(&self, values: usize) {
        // The values of a loop that was stuck are not in the input.
        let discarded = if self.allowance.is_used_up() { self.allowance.total } else { 0 };
        assert!(
            self.value_count.saturating_add(values) <= MOST_VALUES + discarded,
            "the input passes {} million values: nested lengths multiply, or a loop never gets a valid value.\n\
             If the problem bounds their sum, state that total: `for n in random.split(..=200_000, t, 1..)`.\n\
             If it bounds their product, let one depend on the other: `random.len(1..=200_000 / height)`.\n\
             If a loop waits for a valid value, make sure that one exists at every length.",
            MOST_VALUES / 1_000_000
        );
    }
}

impl Drop for Random {
    fn drop(&mut self) {
        if let Some(file) = &self.tape_file {
            let text = self.tape.as_ref().map(Tape::to_string).unwrap_or_default();
            // An error is ignored, since the judge can still shrink a failure by trying other seeds.
            _ = fs::write(file, text);
        }
    }
}

/// Reads the last two arguments, since a generator may have others of its own before them.
fn seed_and_size() -> Option<(u64, Size)> {
    let mut arguments = env::args_os();
    // The first is the program's name.
    arguments.next();
    let size = match arguments.next_back()?.to_str()? {
        "max" => Size::Largest,
        number => Size::UpTo(number.parse().ok()?),
    };
    let seed = arguments.next_back()?.to_str()?.parse().ok()?;
    Some((seed, size))
}
