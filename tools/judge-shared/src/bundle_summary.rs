//! What the bundler tells the judge beside the file.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The facts of one run of the bundler, whether or not it gave a file.
#[derive(Default, Deserialize, Serialize)]
pub struct BundleSummary {
    /// Why the file is sure to fail on the site, in sentences of one line.
    pub objections: Vec<String>,
    /// Why it may.
    pub warnings: Vec<String>,
    /// Whether the check against `rust-version` was left out, since clippy is not installed.
    pub lacks_clippy: bool,
    /// The files of local crates that were read, or looked for.
    pub files: Vec<PathBuf>,
    /// Where the file's lines come from.
    pub origins: Origins,
}

/// Leads from the place that a panic or a `dbg!` names back to the user's own file.
#[derive(Default, Deserialize, Serialize)]
pub struct Origins {
    /// The path that the compiled program has for the single file.
    pub file: String,
    /// The original `FILE:LINE` of each of its lines.
    pub lines: Vec<String>,
}

impl BundleSummary {
    /// If this variable names a file, the bundler writes its summary there as JSON, and prints no
    /// warning itself.
    pub const VARIABLE: &str = "BUNDLE_SUMMARY";
    /// The words for [`Self::lacks_clippy`].
    pub const NO_CLIPPY: &str =
        "clippy is not installed, so no file is checked against its rust-version";
}
