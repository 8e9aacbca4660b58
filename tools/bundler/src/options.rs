//! The command line of `bundle-solution`.

use crate::settings::Settings;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  bundle-solution cf106068c | xclip -selection clipboard
  bundle-solution path/to/package --keep proconio,itertools";

/// Prints a cargo package as one .rs file that is known to compile.
#[derive(clap::Parser)]
#[command(name = "bundle-solution", version, after_help = EXAMPLES)]
pub struct Options {
    /// A member of the workspace, or any folder with a Cargo.toml
    #[arg(value_name = "PROBLEM|DIR")]
    pub(crate) package: PathBuf,
    /// The binary to bundle, if the package has several
    #[arg(long, value_name = "NAME")]
    pub(crate) bin: Option<String>,
    /// Check with `rustc -O`, and leave the program here
    #[arg(long, value_name = "PATH")]
    pub(crate) compile_to: Option<PathBuf>,
    /// Warn of code that is too new for the package's rust-version. Uses that rustc if rustup has it,
    /// and otherwise clippy and a list of newer syntax
    #[arg(long, overrides_with = "check_rust_version")]
    pub(crate) check_rust_version: bool,
    /// A folder of the workspace that PROBLEM belongs to
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub(crate) workspace: PathBuf,
    #[command(flatten)]
    pub(crate) settings: Settings,
}
