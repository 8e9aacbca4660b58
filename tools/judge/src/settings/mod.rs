//! How a problem is to be judged, as the user states it: in flags, and in the problem's manifest.
//!
//! The `Flags` are laid over the manifest's `Settings`, in which anything may be missing. The
//! result is laid over any package's, and becomes the runner's `Rules`, in which nothing is.

mod flags;
mod keys;
mod rules;
#[cfg(test)]
mod tests;

pub use flags::Flags;
pub use keys::Settings;
