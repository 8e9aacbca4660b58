//! Adds a page's samples to a folder of cases, and overwrites nothing.

use anyhow::Result;
use judge_bytes::compare::Comparison;
use judge_runner::cases::{self, Case, Found, Source};
use serde::{Deserialize, Deserializer};
use std::path::{Path, PathBuf};

const NO_BREAK_SPACE: char = '\u{a0}';

/// An example from a problem's statement.
#[derive(Deserialize)]
pub struct Sample {
    #[serde(deserialize_with = "with_plain_blanks")]
    pub input: String,
    #[serde(deserialize_with = "with_plain_blanks")]
    pub output: String,
}

/// Pages keep a blank from collapsing with a no-break space, which the real tests do not have.
fn with_plain_blanks<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    let mut text = String::new();
    for line in String::deserialize(value)?.split_inclusive('\n') {
        // In a line with other text, `&nbsp;` may be real data, and so it stays.
        let has_entities_alone =
            line.contains("&nbsp;") && line.replace("&nbsp;", "").trim().is_empty();
        if has_entities_alone || line.contains(NO_BREAK_SPACE) && line.trim().is_empty() {
            text += if line.ends_with('\n') { "\n" } else { "" };
        } else {
            text += &line.replace(NO_BREAK_SPACE, " ");
        }
    }
    Ok(text)
}

/// What adding the samples did to the folder.
#[derive(Default)]
pub struct Changes {
    pub added: usize,
    /// The files that hold the page's expected output, for cases that expect something else.
    pub conflicts: Vec<PathBuf>,
    /// The files of earlier samples whose input the page no longer has.
    pub leftovers: Vec<PathBuf>,
}

/// Returns whether `folder` has one of `samples`. It is also true if there are no cases or no samples.
pub fn may_belong(samples: &[Sample], folder: &Path) -> bool {
    let cases = cases::find(folder, false).unwrap_or_default().cases;
    let is_known = |sample: &Sample| cases.iter().any(|case| has_text(&case.input, &sample.input));
    samples.is_empty() || cases.is_empty() || samples.iter().any(is_known)
}

pub fn add_as_cases(samples: &[Sample], folder: &Path) -> Result<Changes> {
    let found = cases::find(folder, false)?;
    let mut changes = Changes { leftovers: leftovers(samples, &found.cases), ..Changes::default() };
    for Sample { input, output } in samples {
        let same_input: Vec<&Case> =
            found.cases.iter().filter(|case| has_text(&case.input, input)).collect();
        let mut answers = same_input.iter().filter_map(|case| case.answer());
        if answers.any(|answer| has_text(&answer, output)) {
            continue;
        }
        match same_input.first() {
            None => {
                add_case(&found, input, output)?;
                changes.added += 1;
            }
            Some(case) if case.answer().is_none() => {
                judge_files::create(&case.place_for_answer(), output.as_bytes())?;
                changes.added += 1;
            }
            Some(case) => {
                let numbered_path = |number| match number {
                    1 => case.input.with_extension("page"),
                    _ => case.input.with_extension(format!("page{number}")),
                };
                changes.conflicts.push(save_once(numbered_path, output)?.path);
            }
        }
    }
    Ok(changes)
}

fn leftovers(samples: &[Sample], cases: &[Case]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for case in cases {
        let is_on_page = || samples.iter().any(|sample| has_text(&case.input, &sample.input));
        // A page that shows no sample at all says nothing about those that are stored.
        if case.is_from(Source::Page) && !samples.is_empty() && !is_on_page() {
            files.push(case.input.clone());
            files.extend(case.answer());
        }
    }
    files
}

/// Saves an interactive problem's samples as text to read, since a dialogue cannot be replayed.
pub fn add_as_dialogues(samples: &[Sample], folder: &Path) -> Result<Changes> {
    let mut added = 0;
    for sample in samples {
        let text = format!(
            "The judge says:\n{}\n\nThe solution says:\n{}\n",
            sample.input.trim_end(),
            sample.output.trim_end()
        );
        if save_once(|number| folder.join(format!("sample-{number}.dialogue")), &text)?.is_new {
            added += 1;
        }
    }
    Ok(Changes { added, ..Changes::default() })
}

fn add_case(found: &Found, input: &str, output: &str) -> Result<()> {
    let folder = &found.folder_for_new_cases;
    // An import that was killed may have written the answer alone.
    for answer in found.near_misses.iter().filter(|path| path.parent() == Some(folder)) {
        let name = answer.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(Source::Page.prefix())
            && name.ends_with(".out")
            && has_text(answer, output)
        {
            return judge_files::create(&answer.with_extension("in"), input.as_bytes());
        }
    }
    cases::add(folder, Source::Page, &mut input.as_bytes(), Some(&mut output.as_bytes())).map(drop)
}

struct SavedFile {
    path: PathBuf,
    is_new: bool,
}

/// Saves `text` at the first free one of the numbered paths, unless an earlier one has it already.
fn save_once(numbered_path: impl Fn(usize) -> PathBuf, text: &str) -> Result<SavedFile> {
    let mut number = 1;
    loop {
        let path = numbered_path(number);
        if path.symlink_metadata().is_err() {
            judge_files::create(&path, text.as_bytes())?;
            return Ok(SavedFile { path, is_new: true });
        }
        if has_text(&path, text) {
            return Ok(SavedFile { path, is_new: false });
        }
        number += 1;
    }
}

/// Returns whether the file holds `text`, whatever an editor has done to its line endings.
fn has_text(path: &Path, text: &str) -> bool {
    let Ok(mut file) = judge_files::open_text(path) else { return false };
    matches!(Comparison::LINES.first_difference(&mut file, &mut text.as_bytes()), Ok(None))
}
