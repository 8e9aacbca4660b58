//! A library for the programs that test a solution: generators, checkers and interactors.
//!
//! # Generators
//!
//! A generator only states the problem's constraints. [`Random`] makes sure that equal values,
//! neighbours and the ends of ranges come up. Its [`Size`] says how long the input may be.
//!
//! ```no_run
//! use itertools::Itertools;
//!
//! let mut random = jury::Random::from_args();
//! let n = random.len(1..=200_000);
//! let a: Vec<i64> = random.vec(n, |random| random.int(-1_000_000_000..=1_000_000_000));
//! println!("{n}\n{}", a.iter().join(" "));
//! ```
//!
//! `Random` records each value on a [`Tape`](tape::Tape), and can take its values from one.
//! `make stress` shrinks a failure by editing that tape and running the generator again.
//!
//! # Checkers and interactors
//!
//! Where a problem has several right answers, write a [`Checker`]. Where the solution asks
//! questions, write an [`Interactor`]. Both read tokens through a [`Reader`], and end with
//! [`accept`], [`reject`], [`fail`] or [`score`].
//!
//! # The way through the source
//!
//! Start at `random`, which has the basic draws. A draw takes a fresh value from `distributions`
//! or `lengths`, or the next one of a tape from `replay`, and records it as [`tape`] describes. `loops` decides
//! when a generator that redraws needs other values. `collections`, `graphs` and `reals` build the
//! other methods on those draws. Users repeat a failure by its seed, so a change must keep the
//! values that each seed gives, and therefore the order of all calls to the `Rng`.
//!
//! Checkers and interactors use none of those modules: `referee` opens the files, `reader` reads
//! them, and `verdict` ends the program.

#![deny(missing_docs)]

mod collections;
mod distributions;
mod graphs;
mod integer;
mod lengths;
mod loops;
mod random;
mod reader;
mod reals;
mod referee;
mod replay;
pub mod tape;
mod unused_values;
mod verdict;

pub use integer::Integer;
pub use random::Random;
pub use reader::Reader;
pub use referee::{Checker, Interactor};
pub use tape::Size;
pub use verdict::{accept, fail, reject, score};
