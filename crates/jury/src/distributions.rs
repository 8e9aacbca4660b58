//! Where fresh values come from.
//!
//! Uniform draws from 1 to 10^9 are hardly ever equal, neighbours or an end of the range, and those
//! are the values that expose bugs. So each call in a generator's source is given one of several
//! distributions, which it keeps for the whole input.

use crate::lengths::Lengths;
use crate::tape::{LARGEST_INPUTS, Size};
use fastrand::Rng;
use std::panic::Location;

/// How many earlier values `Distribution::NearEarlier` chooses from.
const REMEMBERED_VALUES: usize = 64;

/// A way to choose a value from a range.
#[derive(Clone, Copy)]
enum Distribution {
    Uniform,
    /// At most this far from the value that is nearest to zero.
    Small(i128),
    /// Any number of digits is as likely as another.
    AnyMagnitude,
    /// Powers of two and of ten, and their neighbours.
    Round,
    /// The ends of the range, zero, and their neighbours.
    Boundaries,
    Highest,
    Lowest,
    /// An earlier value or its neighbour.
    NearEarlier,
    /// One more than the call's previous value.
    Rising,
    /// One less than the call's previous value.
    Falling,
    /// Another distribution at each draw.
    Mixed,
}

/// How each vertex of a tree chooses its parent among the earlier ones.
#[derive(Clone, Copy)]
pub enum TreeShape {
    Path,
    Star,
    Binary,
    /// The parent is any earlier vertex, which makes the tree shallow.
    Shallow,
    /// The parent is one of the last few vertices, which makes the tree deep.
    Deep,
    /// A path that ends in a star.
    Broom,
}

/// Every shape, in the order that the largest inputs take them.
const TREE_SHAPES: [TreeShape; LARGEST_INPUTS] = [
    TreeShape::Path,
    TreeShape::Shallow,
    TreeShape::Star,
    TreeShape::Broom,
    TreeShape::Deep,
    TreeShape::Binary,
];

/// Consecutive seeds of the largest inputs take these distributions in order. Those inputs are so
/// few that a random choice would miss some.
const DISTRIBUTIONS_OF_LARGEST: [Distribution; LARGEST_INPUTS] = [
    Distribution::Highest,
    Distribution::Uniform,
    Distribution::Boundaries,
    Distribution::Rising,
    Distribution::Lowest,
    Distribution::Falling,
];

/// The index of the one largest input that splits a total into parts of similar size.
const LARGEST_WITH_BALANCED_SPLIT: usize = 2;

/// One call in the generator's source.
struct CallSite {
    location: &'static Location<'static>,
    distribution: Distribution,
    previous: Option<i128>,
}

/// Makes all the random decisions of one input from its seed.
pub struct Sampler {
    /// The source of everything but lengths.
    pub rng: Rng,
    /// Lengths have a source of their own, so that a seed gives similar values at every size.
    pub lengths: Lengths,
    /// For one of the largest inputs, its index among them.
    largest_index: Option<usize>,
    /// The distribution of every call, if this input has only one.
    shared_distribution: Option<Distribution>,
    call_sites: Vec<CallSite>,
    /// A sample of the values so far.
    earlier: Vec<i128>,
}

impl Sampler {
    pub fn new(seed: u64, size: Size) -> Self {
        let mut rng = Rng::with_seed(seed);
        let largest_index = match size {
            Size::Largest => Some((seed % LARGEST_INPUTS as u64) as usize),
            Size::UpTo(_) => None,
        };
        let shared_distribution = match largest_index {
            Some(index) => Some(DISTRIBUTIONS_OF_LARGEST[index]),
            None if rng.bool() => Some(any_distribution(&mut rng)),
            None => None,
        };
        let lengths = Lengths::new(rng.fork());
        Self {
            rng,
            lengths,
            largest_index,
            shared_distribution,
            call_sites: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// Whether this is a largest input whose values follow a pattern, such as all at the top.
    pub fn has_pattern(&self) -> bool {
        let is_left_to_chance = matches!(
            self.shared_distribution,
            Some(Distribution::Uniform | Distribution::Boundaries)
        );
        self.largest_index.is_some() && !is_left_to_chance
    }

    /// Gives every call another distribution, and leaves the shapes of trees and splits to chance.
    pub fn vary(&mut self) {
        self.largest_index = None;
        let is_uniform = self.rng.bool();
        for site in &mut self.call_sites {
            site.distribution =
                if is_uniform { Distribution::Uniform } else { any_distribution(&mut self.rng) };
        }
    }

    /// A value from the distribution of the call at `location`.
    pub fn value(&mut self, location: &'static Location, low: i128, high: i128) -> i128 {
        let site = self.call_site_index(location);
        let CallSite { distribution, previous, .. } = self.call_sites[site];
        let mut value = self.sample(distribution, low, high, previous);
        if value < low || value > high {
            value = self.uniform(low, high);
        }
        self.call_sites[site].previous = Some(value);
        if self.earlier.len() < REMEMBERED_VALUES {
            self.earlier.push(value);
        } else {
            self.earlier[self.rng.usize(..REMEMBERED_VALUES)] = value;
        }
        value
    }

    /// A value for which the whole range is equally likely.
    pub fn uniform(&mut self, low: i128, high: i128) -> i128 {
        self.rng.i128(low..=high)
    }

    pub fn tree_shape(&mut self) -> TreeShape {
        match self.largest_index {
            Some(index) => TREE_SHAPES[index],
            None => TREE_SHAPES[self.rng.usize(..TREE_SHAPES.len())],
        }
    }

    /// Whether one part of a total takes all that it can, which is a slow solution's worst case.
    pub fn is_split_unbalanced(&mut self) -> bool {
        match self.largest_index {
            Some(index) => index != LARGEST_WITH_BALANCED_SPLIT,
            None => self.rng.u8(..3) == 0,
        }
    }

    /// Finds the call at `location`, or adds it.
    fn call_site_index(&mut self, location: &'static Location) -> usize {
        for (index, site) in self.call_sites.iter().enumerate() {
            if site.location.line() == location.line()
                && site.location.column() == location.column()
            {
                return index;
            }
        }
        let distribution = match self.shared_distribution {
            Some(shared) => shared,
            None => any_distribution(&mut self.rng),
        };
        self.call_sites.push(CallSite { location, distribution, previous: None });
        self.call_sites.len() - 1
    }

    /// A value from `distribution`. It may be outside the range.
    fn sample(
        &mut self,
        distribution: Distribution,
        low: i128,
        high: i128,
        previous: Option<i128>,
    ) -> i128 {
        match distribution {
            Distribution::Uniform => self.uniform(low, high),
            Distribution::Small(distance) => self.near_zero(distance, low, high),
            Distribution::AnyMagnitude => {
                let distance = self.power_of_two(low, high);
                self.near_zero(distance, low, high)
            }
            Distribution::Round => {
                let mut round = self.power_of_two(low, high);
                if !self.rng.bool() {
                    round = 10_i128.pow(round.ilog10());
                }
                if low < 0 && self.rng.bool() {
                    round = -round;
                }
                self.same_or_neighbour(round)
            }
            Distribution::Boundaries => {
                let boundary = [low, high, low, high, 0.clamp(low, high)][self.rng.usize(..5)];
                self.same_or_neighbour(boundary).clamp(low, high)
            }
            Distribution::Highest => high,
            Distribution::Lowest => low,
            Distribution::NearEarlier => {
                if self.earlier.is_empty() || self.rng.u8(..3) == 0 {
                    return self.uniform(low, high);
                }
                let earlier = self.earlier[self.rng.usize(..self.earlier.len())];
                self.same_or_neighbour(earlier)
            }
            Distribution::Rising => match previous {
                Some(previous) if previous < high => previous + 1,
                _ => low,
            },
            Distribution::Falling => match previous {
                Some(previous) if previous > low => previous - 1,
                _ => high,
            },
            Distribution::Mixed => {
                let distribution = any_distribution(&mut self.rng);
                self.sample(distribution, low, high, previous)
            }
        }
    }

    /// A value of the range that is at most `distance` from the one nearest to zero.
    fn near_zero(&mut self, distance: i128, low: i128, high: i128) -> i128 {
        let centre = 0.clamp(low, high);
        let first = centre.saturating_sub(distance).max(low);
        let last = centre.saturating_add(distance).min(high);
        self.uniform(first, last)
    }

    /// A power of two, up to the first that is farther from zero than the whole range.
    fn power_of_two(&mut self, low: i128, high: i128) -> i128 {
        let magnitude = low.unsigned_abs().max(high.unsigned_abs()).max(1);
        // The largest power of two in an `i128` is 2^126.
        let largest_exponent = (magnitude.ilog2() + 1).min(126);
        1 << self.rng.u32(..=largest_exponent)
    }

    fn same_or_neighbour(&mut self, value: i128) -> i128 {
        value.saturating_add([0, 0, 1, -1][self.rng.usize(..4)])
    }
}

fn any_distribution(rng: &mut Rng) -> Distribution {
    match rng.u8(..20) {
        0..3 => Distribution::Uniform,
        3..8 => Distribution::Small([1, 2, 4, 10, 100][rng.usize(..5)]),
        8 => Distribution::AnyMagnitude,
        9 => Distribution::Round,
        10..12 => Distribution::Boundaries,
        12 => Distribution::Highest,
        13 => [Distribution::Lowest, Distribution::Rising, Distribution::Falling][rng.usize(..3)],
        14..17 => Distribution::NearEarlier,
        _ => Distribution::Mixed,
    }
}
