//! What the judge and the bundler have in common.
#![deny(unsafe_code)]

mod binary;
mod bundle_summary;
mod progress;

pub use binary::solution_among;
pub use bundle_summary::{BundleSummary, Origins};
pub use progress::Progress;
