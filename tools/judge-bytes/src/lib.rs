//! The judge's loops over every byte of an input or an output.
//!
//! [`compare`] finds where two outputs differ. [`Captured`] holds what a program has printed, and a
//! [`Transcript`] what two have said to each other. [`scan`] has the smaller loops.
//!
//! Users wait while the judge is built, so this is the only one of its crates that is optimised. A
//! generic function is compiled in the crate that calls it, so a hot loop must not be generic.
#![deny(unsafe_code)]

mod captured;
pub mod compare;
pub mod excerpt;
pub mod scan;
mod transcript;

pub use captured::{Captured, Log};
pub use transcript::{Side, Transcript};
