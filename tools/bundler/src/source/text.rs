//! Text that remembers the file and line that each byte came from.

use crate::cargo::Edition;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A line in one of the original files, for messages.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct Location {
    file: Arc<str>,
    line: usize,
    /// The edition of the procedural macro that wrote this code, if one did.
    #[serde(skip)]
    pub edition_of_macro: Option<Edition>,
}

impl Location {
    pub fn new(file: &str, line: usize) -> Self {
        Self { file: file.into(), line, edition_of_macro: None }
    }

    /// The package's name, which is the first part of the file's name.
    pub fn package(&self) -> &str {
        self.file.split('/').next().unwrap_or_default()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.replace(char::is_control, "?"), self.line)
    }
}

/// Rust code that may be pieced together from many files.
#[derive(Clone, Default, Hash, Deserialize, Serialize)]
pub struct Source {
    pub text: String,
    /// Sorted by `start`. Text from a plain string has no origin, and so shares the one before it.
    origins: Vec<Origin>,
}

/// Says where the text comes from, between `start` and the start of the next origin.
#[derive(Clone, Hash, Deserialize, Serialize)]
struct Origin {
    start: usize,
    location: Location,
}

impl<T: Into<String>> From<T> for Source {
    fn from(text: T) -> Self {
        Self { text: text.into(), origins: Vec::new() }
    }
}

impl Source {
    /// Reads a file. `label` names the file in messages.
    pub fn read(path: &Path, label: &str) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {label}"))?;
        Ok(Self::from_file_contents(&text, label))
    }

    /// Normalises a file's text as rustc does, so that it can stand in the middle of another file.
    pub(super) fn from_file_contents(text: &str, label: &str) -> Self {
        let mut text = text[judge_files::mark_length(text.as_bytes())..].replace("\r\n", "\n");
        if text.starts_with("#!/") {
            text.insert_str(0, "// ");
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let first = Location::new(label, 1);
        let mut origins = Vec::new();
        for (start, line) in line_starts(&text).into_iter().zip(1..) {
            origins.push(Origin { start, location: Location { line, ..first.clone() } });
        }
        Self { text, origins }
    }

    /// Text that is in no file, and that messages attribute to `location`.
    pub fn generated_at(location: Location, text: impl Into<String>) -> Self {
        Self { text: text.into(), origins: vec![Origin { start: 0, location }] }
    }

    /// Where the text at `byte` came from.
    pub fn location(&self, byte: usize) -> Location {
        match self.origin_index(byte) {
            Some(index) => self.origins[index].location.clone(),
            None => Location::default(),
        }
    }

    /// Where the first word of each line came from, as `FILE:LINE`.
    pub fn location_of_each_line(&self) -> Vec<String> {
        let indent =
            |start: usize| self.text[start..].bytes().take_while(|&byte| byte == b' ').count();
        line_starts(&self.text)
            .into_iter()
            .map(|start| self.location(start + indent(start)).to_string())
            .collect()
    }

    /// The size that a site sees. A browser sends each line end as two bytes.
    pub fn submitted_size(&self) -> usize {
        self.text.len() + self.text.bytes().filter(|&byte| byte == b'\n').count()
    }

    /// The number of bytes by which the text is over `max_bytes`, or 0 if it fits.
    pub fn excess_over(&self, max_bytes: usize) -> usize {
        self.submitted_size().saturating_sub(max_bytes)
    }

    /// A copy of these bytes, with their locations.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let mut slice = Self::default();
        slice.push_slice(self, bytes);
        slice
    }

    pub fn push(&mut self, other: impl Into<Self>) {
        let other = other.into();
        self.push_slice(&other, 0..other.text.len());
    }

    /// Appends these bytes of `other`, with their locations.
    pub fn push_slice(&mut self, other: &Self, bytes: Range<usize>) {
        if bytes.is_empty() {
            return;
        }
        let first = other.origin_index(bytes.start).unwrap_or(0);
        for origin in other.origins[first..].iter().take_while(|origin| origin.start < bytes.end) {
            let start = self.text.len() + origin.start.saturating_sub(bytes.start);
            self.origins.push(Origin { start, location: origin.location.clone() });
        }
        self.text += &other.text[bytes];
    }

    fn origin_index(&self, byte: usize) -> Option<usize> {
        self.origins.partition_point(|origin| origin.start <= byte).checked_sub(1)
    }
}

/// The first byte of each line. A final newline starts an empty last line.
pub fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(text.match_indices('\n').map(|(newline, _)| newline + 1));
    starts
}
