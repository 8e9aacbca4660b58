//! What the bundler reports to the judge, besides the bundle itself.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The facts of one run of the bundler, whether or not it gave a file.
#[derive(Default, Deserialize, Serialize)]
pub struct BundleSummary {
    /// Why the file is sure to fail on the site, in sentences of one line.
    pub objections: Vec<String>,
    /// Why the file may fail on the site.
    pub warnings: Vec<String>,
    /// Whether the search for standard-library items newer than `rust-version` was left out, since
    /// clippy is not installed.
    pub lacks_clippy: bool,
    /// The files of local crates that were read, or looked for.
    pub files: Vec<PathBuf>,
    pub origins: Origins,
}

/// Maps a line of the bundle, as a panic or a `dbg!` names it, back to the user's own file.
#[derive(Default, Deserialize, Serialize)]
pub struct Origins {
    /// The bundle's path, as the compiled program prints it.
    pub file: String,
    /// The original `FILE:LINE` of each line of the bundle.
    pub lines: Vec<String>,
}

impl BundleSummary {
    /// If this variable names a file, the bundler writes its summary there as JSON, and prints no
    /// warning itself.
    pub const VARIABLE: &str = "BUNDLE_SUMMARY";
    /// The warning to print when [`Self::lacks_clippy`] is set.
    pub const NO_CLIPPY: &str = "clippy is not installed, so no file is checked for standard-library items that are newer than its rust-version";
}
