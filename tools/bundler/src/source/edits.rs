//! Collects changes to a text, and applies them all at once.

use super::text::Source;
use anyhow::{Result, bail};
use std::cmp::Reverse;
use std::ops::Range;

/// Changes to one [`Source`]. All positions are bytes of the unchanged text, so the changes can be
/// added in any order. [`Source::edited`] says which may overlap.
#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    bytes: Range<usize>,
    replacement: Source,
}

impl Edit {
    fn is_removal(&self) -> bool {
        self.replacement.text.is_empty()
    }
}

impl Edits {
    /// Puts `text` in place of `bytes`. With an empty text, this is a removal.
    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<Source>) {
        self.0.push(Edit { bytes, replacement: text.into() });
    }

    /// Adds `text` before `byte`. Insertions at one byte keep the order in which they were added.
    pub fn insert(&mut self, byte: usize, text: impl Into<Source>) {
        self.replace(byte..byte, text);
    }

    /// Deletes `bytes`, and their whole line if nothing else is on it.
    pub fn remove(&mut self, bytes: Range<usize>) {
        self.replace(bytes, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn replaced_bytes(&self) -> Vec<Range<usize>> {
        self.0.iter().map(|edit| edit.bytes.clone()).collect()
    }

    /// Whether the edit that was added last replaces `byte`. A pass that reads tokens in order uses
    /// this to skip the rest of what it has just replaced.
    pub fn last_covers(&self, byte: usize) -> bool {
        self.0.last().is_some_and(|edit| edit.bytes.contains(&byte))
    }

    /// Whether any edit deletes `byte`, and puts nothing in its place.
    pub fn removes(&self, byte: usize) -> bool {
        self.0.iter().any(|edit| edit.bytes.contains(&byte) && edit.is_removal())
    }

    /// Drops each edit that overlaps an earlier or a wider one. This suits only a caller that will
    /// look at the result and make the dropped edits again.
    pub fn without_overlaps(mut self) -> Self {
        self.sort();
        self.0.dedup_by(|edit, earlier| edit.bytes.start < earlier.bytes.end);
        self
    }

    /// Sorts by position. At one byte, insertions come first, and then the edits that can contain
    /// the others: wider before narrower, and removals before replacements.
    fn sort(&mut self) {
        self.0.sort_by_key(|edit| {
            let is_insertion = edit.bytes.is_empty();
            (edit.bytes.start, !is_insertion, Reverse(edit.bytes.end), !edit.is_removal())
        });
    }
}

impl Source {
    /// The text with `edits` applied.
    ///
    /// An edit that lies inside a removal is dropped, because the text that it changes is gone. An
    /// insertion at either end of another edit is not inside that edit.
    ///
    /// # Errors
    ///
    /// Fails if two edits overlap in any other way. One of them would be lost, and the program
    /// could change its meaning unnoticed.
    pub fn edited(&self, edits: Edits) -> Result<Self> {
        let mut edits = self.disjoint(edits)?.into_iter().peekable();
        let mut result = Self::default();
        let mut copied_up_to = 0;
        while let Some(edit) = edits.next() {
            let next_start = edits.peek().map_or(self.text.len(), |next| next.bytes.start);
            let bytes = if edit.is_removal() {
                self.widen_to_line(edit.bytes, copied_up_to..next_start)
            } else {
                edit.bytes
            };
            result.push_slice(self, copied_up_to..bytes.start);
            result.push(edit.replacement);
            copied_up_to = bytes.end;
        }
        result.push_slice(self, copied_up_to..self.text.len());
        Ok(result)
    }

    /// The edits in the order of the text, without those that lie inside a removal.
    fn disjoint(&self, mut edits: Edits) -> Result<Vec<Edit>> {
        edits.sort();
        let mut disjoint: Vec<Edit> = Vec::new();
        for edit in edits.0 {
            let Some(earlier) = disjoint.last().filter(|last| edit.bytes.start < last.bytes.end)
            else {
                disjoint.push(edit);
                continue;
            };
            if !earlier.is_removal() || edit.bytes.end > earlier.bytes.end {
                bail!("two of the bundler's edits overlap, at {}", self.location(edit.bytes.start));
            }
        }
        Ok(disjoint)
    }

    /// Widens a removal to its whole line, if it would leave the line blank. The result stays within
    /// `unedited`, the bytes between the neighbouring edits.
    fn widen_to_line(&self, removal: Range<usize>, unedited: Range<usize>) -> Range<usize> {
        let before = self.text[..removal.start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        let ends_line = self.text[removal.end..unedited.end].starts_with('\n');
        if !removal.is_empty() && starts_line && ends_line {
            before.len().max(unedited.start)..removal.end + 1
        } else {
            removal
        }
    }
}
