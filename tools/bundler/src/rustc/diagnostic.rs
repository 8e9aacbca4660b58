//! The parts of rustc's JSON messages that the bundler reads. The fields have rustc's names.

use crate::source::Edits;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ops::Range;

/// The name under which rustc is given the bundle.
pub const FILE_NAME: &str = "submission.rs";

/// An error or a warning, or a note that is attached to one.
#[derive(Clone, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    code: Option<Code>,
    level: String,
    pub spans: Vec<Span>,
    /// The attached notes and suggestions.
    pub children: Vec<Diagnostic>,
    /// The message as rustc would print it on a terminal.
    pub rendered: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Code {
    code: String,
}

/// A stretch of code that a diagnostic points at.
#[derive(Clone, Deserialize)]
pub struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    pub label: Option<String>,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    /// The macro call that produced the code, if any did.
    pub expansion: Option<Expansion>,
}

/// A macro call that a [`Span`] comes from.
#[derive(Clone, Deserialize)]
pub struct Expansion {
    /// The macro's name, such as `vec!`.
    pub macro_decl_name: String,
}

/// A change to the bundle that rustc proposes.
pub struct Suggestion {
    /// Whether rustc is sure that the change is right.
    pub is_machine_applicable: bool,
    pub replacements: Vec<Replacement>,
}

/// One part of a [`Suggestion`]: `text` takes the place of the bytes from `start` to `end`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Replacement {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

/// Replacements without repeats. rustc reports a problem in a macro once for each call of the macro.
#[derive(Default)]
pub struct Fixes(BTreeSet<Replacement>);

impl Fixes {
    pub fn add(&mut self, suggestion: Suggestion) {
        self.0.extend(suggestion.replacements);
    }

    pub fn insert(&mut self, byte: usize, text: String) {
        self.0.insert(Replacement { start: byte, end: byte, text });
    }

    pub fn into_edits(self) -> Edits {
        let mut edits = Edits::default();
        for Replacement { start, end, text } in self.0 {
            edits.replace(start..end, text);
        }
        edits
    }
}

impl Diagnostic {
    /// Whether this is an error in the code, and not a warning or rustc's closing summary.
    pub fn is_error(&self) -> bool {
        self.level == "error" && !self.message.starts_with("aborting due")
    }

    /// The name of a lint, or an error's number such as `E0308`. Some errors have an empty code.
    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// The bytes of the bundle that the primary spans point at.
    pub fn primary_bytes(&self) -> impl Iterator<Item = Range<usize>> {
        self.spans.iter().filter(|span| span.is_primary).filter_map(Span::bytes)
    }

    /// The suggestions that change only the bundle, in rustc's order.
    pub fn suggestions(&self) -> impl Iterator<Item = Suggestion> {
        self.children.iter().filter_map(Self::as_suggestion)
    }

    fn as_suggestion(&self) -> Option<Suggestion> {
        let mut suggestion = Suggestion { is_machine_applicable: true, replacements: Vec::new() };
        for span in &self.spans {
            let Range { start, end } = span.bytes()?;
            let text = span.suggested_replacement.clone()?;
            suggestion.replacements.push(Replacement { start, end, text });
            suggestion.is_machine_applicable &=
                span.suggestion_applicability.as_deref() == Some("MachineApplicable");
        }
        (!suggestion.replacements.is_empty()).then_some(suggestion)
    }
}

impl Span {
    /// The span's bytes in the bundle. `None` for a span in another file, such as one of `std`.
    pub fn bytes(&self) -> Option<Range<usize>> {
        self.file_name.ends_with(FILE_NAME).then_some(self.byte_start..self.byte_end)
    }
}
