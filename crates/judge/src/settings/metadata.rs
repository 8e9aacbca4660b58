//! Reads `[package.metadata.judge]` in a problem's manifest.

use super::flags::Settings;
use super::values::{CompareMode, Mebibytes, ScoreGoal, Seconds, Tolerance};
use anyhow::{Context, Error, Result, ensure};
use judge_files::shell_path;
use judge_project::Problem;
use judge_runner::{CommandLine, FileName, Rules};
use serde::Deserialize;
use std::num::NonZeroUsize;
use std::path::Path;
use toml_edit::TomlError;

/// What a problem's manifest tells the judge.
#[derive(Default)]
pub struct Metadata {
    pub settings: Settings,
    pub brute: Option<CommandLine>,
    pub generator: Option<CommandLine>,
    pub jobs: Option<NonZeroUsize>,
    pub skip: bool,
    pub interactive: bool,
}

impl Metadata {
    pub fn of(problem: &Problem) -> Result<Self> {
        let parsed = match problem.manifest() {
            Ok(manifest) => manifest.deserialize::<ManifestFile>(),
            // A syntax error is reported as a bad key is. Any other error names the file itself.
            Err(error) => Err(Error::from(error.downcast::<TomlError>()?)),
        };
        let path = problem.folder.join("Cargo.toml");
        parsed
            .and_then(|file| file.package.metadata.judge.into_metadata(&problem.folder))
            .with_context(|| format!("[package.metadata.judge] in {}", shell_path(&path)))
    }

    /// Returns the rules to judge by, once `flags` have had their say.
    pub fn to_rules(&self, flags: &Settings) -> Result<Rules> {
        let rules = flags.over(&self.settings).to_rules();
        ensure!(
            !self.interactive || rules.interactor.is_some(),
            "cannot judge an interactive problem without an interactor; \
             start one with `make interactor`, or try it with `make run`"
        );
        Ok(rules)
    }
}

#[derive(Deserialize)]
struct ManifestFile {
    package: Package,
}

#[derive(Deserialize)]
struct Package {
    metadata: Tables,
}

#[derive(Deserialize)]
struct Tables {
    judge: Keys,
}

/// The table as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
struct Keys {
    time_limit: Option<Seconds>,
    memory_limit: Option<Mebibytes>,
    stack_limit: Option<Mebibytes>,
    compare: Option<CompareMode>,
    ignore_case: bool,
    tolerance: Option<Tolerance>,
    checker: Option<String>,
    interactor: Option<String>,
    score: Option<ScoreGoal>,
    brute: Option<String>,
    generator: Option<String>,
    input_file: Option<FileNameKey>,
    output_file: Option<FileNameKey>,
    jobs: Option<NonZeroUsize>,
    skip: bool,
    interactive: bool,
    #[serde(rename = "title")]
    _title: String,
    #[serde(rename = "url")]
    _url: String,
}

impl Keys {
    /// `folder` is the problem's crate, in which its commands run.
    fn into_metadata(self, folder: &Path) -> Result<Metadata> {
        let parse_command = |line: Option<String>| match line {
            Some(line) => CommandLine::parse(&line).map(|command| Some(command.in_folder(folder))),
            None => Ok(None),
        };
        let settings = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            stack_limit: self.stack_limit,
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            checker: parse_command(self.checker).context("checker")?,
            interactor: parse_command(self.interactor).context("interactor")?,
            score: self.score,
            input_file: self.input_file.map(|FileNameKey(name)| name),
            output_file: self.output_file.map(|FileNameKey(name)| name),
        };
        Ok(Metadata {
            settings,
            brute: parse_command(self.brute).context("brute")?,
            generator: parse_command(self.generator).context("generator")?,
            jobs: self.jobs,
            skip: self.skip,
            interactive: self.interactive,
        })
    }
}

/// The name is checked while it is read, so that an error can quote its line.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct FileNameKey(FileName);

impl TryFrom<String> for FileNameKey {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse().map(Self)
    }
}
