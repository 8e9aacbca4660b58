//! Reads a problem package's own rules. Each format has a file here, and gives the same `Package`.

mod kattis;
mod kattis_cases;
mod library_checker;
mod polygon;
#[cfg(test)]
mod tests;
mod yaml;

use anyhow::{Result, bail, ensure};
use judge_files::{Input, Inputs, read_text, shell_path};
use judge_project::Language;
use judge_runner::cases::Format;
use judge_runner::{Case, Check, CommandLine, Goal, Protocol};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A package's rules for its problem. A rule that the package does not state is `None`.
#[derive(Default)]
pub struct Package {
    /// `None` for a folder that is no package, and so says nothing.
    pub format: Option<Format>,
    /// The path is absolute.
    pub folder: PathBuf,
    pub time: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub output_mib: Option<u64>,
    pub protocol: Option<Protocol>,
    pub check: Option<Check>,
    pub goal: Option<Goal>,
    /// Whether the package's groups earn points. The judge does not add those up.
    pub has_group_points: bool,
    /// The package's programs are compiled with these folders' headers.
    pub include_folders: Vec<PathBuf>,
    /// Each of these folders has files for the solutions in one language, and is named after that.
    included: Vec<PathBuf>,
    /// The placeholders in the package's programs, each with its value.
    pub constants: Vec<(String, String)>,
    /// The files that were read, or looked for.
    pub inputs: Inputs,
}

impl Package {
    /// Reads the package in `folder`, and gives those of `cases` that are its own their details.
    pub fn read(format: Format, folder: &Path, cases: &mut Vec<Case>) -> Result<Self> {
        let mut package =
            Self { format: Some(format), folder: std::path::absolute(folder)?, ..Self::default() };
        let file = package.folder.join(format.rules_file());
        match format {
            Format::Kattis => kattis::read(&mut package, &file, cases)?,
            Format::Polygon => polygon::read(&mut package, &file, cases)?,
            Format::LibraryChecker => library_checker::read(&mut package, &file, cases)?,
        }
        Ok(package)
    }

    /// Returns whether the file at this absolute path is in the package.
    pub fn has(&self, file: &Path) -> bool {
        self.format.is_some() && file.starts_with(&self.folder)
    }

    /// Fails if the package would add files to a solution in this language, which the judge cannot do.
    pub fn require_no_included_files(&self, language: Option<Language>) -> Result<()> {
        let names: &[&str] = match language {
            Some(Language::C) => &["c"],
            Some(Language::Cpp) => &["cpp"],
            Some(Language::Python) => &["python3", "python", "python2"],
            Some(Language::Rust) => &["rust"],
            None => &[],
        };
        for name in names.iter().chain(&["default"]) {
            if let Some(folder) = self.included.iter().find(|folder| folder.ends_with(name)) {
                bail!("the judge cannot add the files in {} to a solution", shell_path(folder));
            }
        }
        Ok(())
    }

    pub fn with_constants(&self, text: &str) -> String {
        self.constants
            .iter()
            .fold(text.into(), |text: String, (name, value)| text.replace(name, value))
    }

    /// Returns the text of one of its files, which is empty if there is no such file.
    fn text_of(&mut self, file: &Path) -> Result<String> {
        self.inputs.add(Input::File(file.into()));
        if file.exists() { read_text(file) } else { Ok(String::new()) }
    }

    /// Returns the command for one of the package's programs. `role` is a word such as `checker`.
    fn program(&self, role: &str, source: &Path) -> Result<CommandLine> {
        let source = self.folder.join(source);
        ensure!(source.exists(), "the package lacks its {role}, {}", shell_path(&source));
        Ok(CommandLine::program(&source).in_folder(&self.folder))
    }

    /// Returns the input's path from the package's folder, if it is in there.
    fn path_of(&self, case: &Case) -> Option<PathBuf> {
        Some(std::path::absolute(&case.input).ok()?.strip_prefix(&self.folder).ok()?.into())
    }
}
