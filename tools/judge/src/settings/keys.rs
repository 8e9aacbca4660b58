//! Declares each setting once: as a key of `[package.metadata.judge]`, and as a flag.

use crate::values::{CompareMode, Mebibytes, Runs, Seconds, Tolerance, from_text};
use anyhow::{Context, Error, Result};
use judge_files::{normalized, shell_path};
use judge_project::Problem;
use judge_runner::{CommandLine, FileName, Goal, Referee};
use serde::Deserialize;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use toml_edit::TomlError;

/// The user's settings for a problem. Each is optional.
#[derive(clap::Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Settings (each overrides the key of that name in Cargo.toml)")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Settings {
    /// CPU time per case [default: 2]
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time_limit: Option<Seconds>,
    /// Peak resident memory [default: 256]
    #[arg(short, long, value_name = "MIB", allow_negative_numbers = true)]
    pub memory_limit: Option<Mebibytes>,
    /// The size of the stack [default: the memory limit]
    #[arg(long, value_name = "MIB", allow_negative_numbers = true)]
    pub stack_limit: Option<Mebibytes>,
    /// How outputs are compared [default: lines]
    #[arg(long, value_name = "MODE")]
    pub compare: Option<CompareMode>,
    /// Let ASCII letters match in either case
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub ignore_case: Option<bool>,
    /// Accept numbers within this absolute or relative error; implies tokens
    #[arg(short = 'e', long, value_name = "E", allow_negative_numbers = true)]
    pub tolerance: Option<Tolerance>,
    /// Accept numbers within this absolute error, or a relative one of 1e-9; implies tokens
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    pub absolute_tolerance: Option<Tolerance>,
    /// The checker, run as `CMD input output answer`. Exit status 0 is AC; 1, 2, 4, 7 and 8 are WA
    #[arg(long, value_name = "CMD")]
    #[serde(deserialize_with = "from_text")]
    pub checker: Option<CommandLine>,
    /// The interactor, run as `CMD input output [answer]`. Its exit status is read as a checker's
    #[arg(long, value_name = "CMD", conflicts_with_all = ["input_file", "output_file"])]
    #[serde(deserialize_with = "from_text")]
    pub interactor: Option<CommandLine>,
    /// Runs for each case. With 2, what the interactor writes in run 1 is its input in run 2 [default: 1]
    #[arg(long, value_name = "N")]
    pub runs: Option<Runs>,
    /// Take each case's last `Score = N` as its score, and compare no output. GOAL is max or min
    #[arg(long, value_name = "GOAL")]
    #[serde(deserialize_with = "from_text")]
    pub score: Option<Goal>,
    /// The solution reads this file, in a folder of its own, in place of stdin
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "from_text")]
    pub input_file: Option<FileName>,
    /// The solution writes this file, in a folder of its own, in place of stdout
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "from_text")]
    pub output_file: Option<FileName>,
    /// Add the cases of this folder or package
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Cases to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The brute force, in place of the example PROBLEM_brute. It is optional
    #[arg(long, value_name = "CMD")]
    #[serde(deserialize_with = "from_text")]
    pub brute: Option<CommandLine>,
    /// The generator, in place of the example PROBLEM_generator. `CMD SEED SIZE` prints an input
    #[arg(long, value_name = "CMD")]
    #[serde(deserialize_with = "from_text")]
    pub generator: Option<CommandLine>,
    #[arg(skip)]
    pub skip: bool,
    #[arg(skip)]
    pub interactive: bool,
    #[arg(skip)]
    #[serde(rename = "title")]
    _title: String,
    #[arg(skip)]
    #[serde(rename = "url")]
    _url: String,
    #[arg(skip)]
    #[serde(rename = "site")]
    _site: String,
    /// The problem that these are the keys of.
    #[arg(skip)]
    #[serde(skip)]
    pub(super) problem: Option<String>,
    /// Whether any flag asks for a comparison, and whether `--compare` does.
    #[arg(skip)]
    #[serde(skip)]
    pub(super) has_comparison_flag: bool,
    #[arg(skip)]
    #[serde(skip)]
    pub(super) has_compare_flag: bool,
}

impl Settings {
    /// Reads the problem's keys. A referee that they do not name is its example, if it has one.
    pub fn of(problem: &Problem) -> Result<Self> {
        let parsed = match problem.manifest() {
            Ok(manifest) => manifest.deserialize::<Self>(&["package", "metadata", "judge"]),
            // A syntax error is reported as a bad key is. Any other error names the file itself.
            Err(error) => Err(Error::from(error.downcast::<TomlError>()?)),
        };
        let mut keys = parsed.with_context(|| {
            format!(
                "[package.metadata.judge] in {}",
                shell_path(&problem.folder.join("Cargo.toml"))
            )
        })?;
        let example = |referee: Referee| {
            problem.example(referee.name()).map(|example| CommandLine::program(&example.source))
        };
        keys.checker = keys.checker.or_else(|| example(Referee::Checker));
        keys.interactor = keys.interactor.or_else(|| example(Referee::Interactor));
        for command in
            [&mut keys.checker, &mut keys.interactor, &mut keys.brute, &mut keys.generator]
        {
            *command = command.take().map(|command| command.in_folder(&problem.folder));
        }
        keys.tests = keys.tests.map(|path| match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(inner), Some(home)) => home.join(inner),
            _ => normalized(&problem.folder.join(path)),
        });
        keys.problem = Some(problem.name.clone());
        Ok(keys)
    }
}
