//! Typical contest bugs, for measuring how well `make stress` finds and shrinks a failure.
//!
//! A [`Bug`] is a small problem with a generator that states its real constraints, a right and a
//! wrong solution, and the smallest input on which the two differ. The shrinker's tests run the
//! bugs in process, and `make bench` gives them to the whole judge.
//!
//! The bugs form two sets. The shrinker's passes were written against [`TUNING_BUGS`], so it does
//! unusually well on them. [`HELD_OUT_BUGS`] show better how it does on a user's bug.
//!
//! To add a bug, write it in the module of its topic and list it in one of the sets. Find its
//! smallest input by reasoning or by an exhaustive search, since the shrinker is what is on test.

mod arrays;
mod bug;
mod generators;
mod geometry;
mod graphs;
mod grids;
mod numbers;
mod optimisation;
mod queries;
mod strings;

pub use bug::{Bug, Input};

/// The bugs that the shrinker's passes were written against.
pub const TUNING_BUGS: &[Bug] = &[
    arrays::ALL_NEGATIVE,
    arrays::EMPTY_ARRAY,
    numbers::OVERFLOWING_SUM,
    numbers::OVERFLOWING_PRODUCT,
    arrays::DUPLICATES,
    numbers::LARGE_NEIGHBOURS,
    arrays::END_OF_THE_RANGE,
    numbers::RARE_REMAINDER,
    queries::STATE_BETWEEN_TESTS,
    queries::RANGE_QUERY,
    optimisation::GREEDY_KNAPSACK,
    arrays::INVERSIONS,
    graphs::TREE_DIAMETER,
    graphs::CYCLE_OUT_OF_REACH,
    strings::OVERLAPPING_MATCHES,
    grids::LATER_ROWS,
];

/// Bugs that decide which passes are worth keeping, and that no pass is fitted to. If you change a
/// pass to suit one of them, move that bug to [`TUNING_BUGS`].
pub const HELD_OUT_BUGS: &[Bug] = &[
    arrays::LONGEST_CYCLE,
    geometry::COLLINEAR_SEGMENTS,
    geometry::DISJOINT_RECTANGLES,
    geometry::CLOSEST_PAIR,
    graphs::EARLY_DIJKSTRA,
    graphs::FLOYD_LOOP_ORDER,
    graphs::GREEDY_COLOURING,
    graphs::SUBTREE_SIZES,
    grids::WRAPPING_ROWS,
    grids::GREEDY_PATH,
    numbers::SQUARE_OF_A_PRIME,
    numbers::PAIRWISE_COPRIME,
    numbers::NEGATIVE_REMAINDER,
    numbers::FLOATING_ROOT,
    optimisation::ALTERNATE_HOUSES,
    optimisation::EARLIEST_START,
    optimisation::GREEDY_SUBSEQUENCE,
    queries::MODULAR_DIFFERENCE,
    queries::STALE_MARKS,
    queries::MINIMUM_STACK,
    strings::RESTARTED_MATCH,
    strings::CROSSED_BRACKETS,
    strings::SORTED_CONCATENATION,
    strings::RETREATING_WINDOW,
];

/// The bug of this name, from either set.
pub fn named(name: &str) -> Option<&'static Bug> {
    TUNING_BUGS.iter().chain(HELD_OUT_BUGS).find(|bug| bug.name == name)
}
