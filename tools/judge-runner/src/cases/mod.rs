//! Finds, opens and adds test cases. A case is usually `NAME.in`, with `NAME.out` beside it.
//!
//! `search` chooses the folders, `listing` the inputs in each, and [`Case::answer`] the expected
//! output of each input.

mod listing;
mod package;
mod search;

pub use package::{Details, Format};
pub use search::{Found, find};

use anyhow::{Context, Result, ensure};
use judge_bytes::compare::Comparison;
use judge_bytes::scan;
use judge_files::{TextFile, open_text, shell_path};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// One test case.
#[derive(Clone)]
pub struct Case {
    /// The input's path from the folder that was searched, without its extension.
    pub name: String,
    pub input: PathBuf,
    /// What the case's package says about it, or `None` outside a package.
    pub details: Option<Box<Details>>,
}

/// Where a saved case comes from. The source decides the prefix in its name, `PREFIX-N`.
#[derive(Clone, Copy)]
pub enum Source {
    /// A sample from the problem's page.
    Page,
    /// A case that was added with `judge case`.
    User,
    /// A failing input that `judge stress` has found.
    StressTest,
}

impl Source {
    /// Returns the start of its cases' names, such as `own-`.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Page => "sample-",
            Self::User => "own-",
            Self::StressTest => "stress-",
        }
    }
}

impl Case {
    /// Returns a case that is in no package.
    pub fn new(name: String, input: PathBuf) -> Self {
        Self { name, input, details: None }
    }

    /// Returns a copy with another input, which keeps this case's expected output and settings.
    pub(crate) fn with_input(&self, input: PathBuf) -> Self {
        let details = Details { answer: self.answer(), ..self.details().clone() };
        Self { name: self.name.clone(), input, details: Some(Box::new(details)) }
    }

    /// Returns whether the case's name has the prefix of `source`, in any subfolder.
    pub fn is_from(&self, source: Source) -> bool {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        name.strip_prefix(source.prefix()).is_some_and(|number| number.parse::<u32>().is_ok())
    }

    pub(crate) fn details(&self) -> &Details {
        static NONE: LazyLock<Details> = LazyLock::new(Details::default);
        self.details.as_deref().unwrap_or(&NONE)
    }

    /// Returns the file with the expected output, if there is one.
    pub fn answer(&self) -> Option<PathBuf> {
        self.answer_candidates().into_iter().find(|path| path.exists())
    }

    /// Fails if the case has two expected files that differ. One of them is then probably a
    /// program's saved output.
    pub(crate) fn require_one_answer(&self, comparison: Comparison) -> Result<()> {
        if self.details().answer.is_some() {
            return Ok(());
        }
        let mut answers = self.answer_candidates().into_iter().filter(|path| path.exists());
        let Some(first) = answers.next() else { return Ok(()) };
        for other in answers {
            let difference =
                comparison.first_difference(&mut self.open(&first)?, &mut self.open(&other)?)?;
            ensure!(
                difference.is_none(),
                "{} and {} differ; remove the one that is not the expected output",
                shell_path(&first),
                shell_path(&other)
            );
        }
        Ok(())
    }

    /// Returns where an expected output is to be written, if there is none.
    pub fn place_for_answer(&self) -> PathBuf {
        self.answer_candidates().swap_remove(0)
    }

    /// Lists the places where the expected output may be, starting with the usual one for the
    /// case's layout.
    fn answer_candidates(&self) -> Vec<PathBuf> {
        let answers_beside = |path: &Path| ["out", "ans"].map(|ending| path.with_extension(ending));
        let mut candidates = Vec::from_iter(self.details().answer.clone());
        if let Some(folder) = self.input.parent().and_then(answers_folder) {
            let namesake = folder.join(self.input.file_name().unwrap_or_default());
            let [out, ans] = answers_beside(&namesake);
            let is_named_as_input = namesake.extension() == Some("in".as_ref());
            candidates.extend(if is_named_as_input {
                [out, ans, namesake]
            } else {
                [namesake, out, ans]
            });
        }
        match self.input.extension() {
            Some(_) => candidates.extend(answers_beside(&self.input)),
            None => candidates.push(self.input.with_extension("a")),
        }
        candidates
    }

    /// Returns a hash of the input that is the same on any machine, and for any line endings.
    pub fn input_hash(&self) -> Result<u64> {
        Ok(scan::portable_hash(self.open_input()?)?)
    }

    /// Opens the input as a site would send it, which is without a byte-order mark.
    pub fn open_input(&self) -> Result<File> {
        self.open(&self.input)
    }

    /// Opens the case's input or expected output, converted as a site would have it.
    pub fn open(&self, path: &Path) -> Result<File> {
        if self.details().may_be_for_windows {
            Ok(File::open(&self.text_file(path)?.path)?)
        } else {
            open_text(path)
        }
    }

    /// Programs on Windows read CRLF as LF, so a test that was made for them is converted.
    pub(crate) fn text_file(&self, path: &Path) -> Result<TextFile> {
        if self.details().may_be_for_windows {
            let mut reader = BufReader::new(open_text(path)?);
            let first_line = reader.skip_until(b'\n')? as i64;
            reader.seek_relative(-first_line.min(2))?;
            let mut line_end = [0; 2];
            if reader.read_exact(&mut line_end).is_ok() && line_end == *b"\r\n" {
                let text = open_text(path)?;
                return TextFile::written_by(|copy| scan::copy_with_plain_line_ends(text, copy));
            }
        }
        TextFile::new(path)
    }
}

/// Returns the folder that has the same place in `out` as `inputs` has in `in`, if there is one.
fn answers_folder(inputs: &Path) -> Option<PathBuf> {
    let top = inputs.ancestors().find(|folder| folder.ends_with("in"))?;
    let mut answers = top.with_file_name("out");
    answers.extend(inputs.strip_prefix(top).ok()?);
    answers.is_dir().then_some(answers)
}

/// Saves a case as `PREFIX-N`, with the lowest N that no file has.
pub fn add(
    folder: &Path,
    source: Source,
    input: &mut dyn Read,
    answer: Option<&mut dyn Read>,
) -> Result<Case> {
    let prefix = source.prefix();
    let path = |number: u64, extension: &str| folder.join(format!("{prefix}{number}.{extension}"));
    let is_taken = |number| {
        let paths = ["in", "out", "ans"].map(|extension| path(number, extension));
        paths.iter().any(|path| path.symlink_metadata().is_ok())
    };
    let number = (1..).find(|&number| !is_taken(number)).context("no free case name")?;
    let has_answer = answer.is_some();
    // The input comes last, so that a judge never finds a case without its answer.
    if let Some(answer) = answer {
        judge_files::create(&path(number, "out"), answer)?;
    }
    judge_files::create(&path(number, "in"), input).inspect_err(|_| {
        if has_answer {
            _ = judge_files::remove(&path(number, "out"))
        }
    })?;
    Ok(Case::new(format!("{prefix}{number}"), path(number, "in")))
}
