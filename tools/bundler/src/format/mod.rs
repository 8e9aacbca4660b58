//! Gives the pruned libraries their final form. The solution's own text is left as it is.
//!
//! [`tidy`] drops docs and comments, credits each library, and indents the code. [`squeeze`] is for a
//! file that is still too large, and removes all whitespace that the libraries do not need.

mod arrange;
mod credit;
mod docs;
mod indent;
mod squeeze;

pub use arrange::tidy;
pub use credit::heading;
pub use squeeze::{fit, squeeze};
