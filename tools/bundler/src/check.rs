//! Makes sure that the bundle compiles, and fixes the errors in libraries that rustc knows a fix for.
//!
//! Most of those errors come from compiling a library in another edition than its own.

use crate::nest::Nesting;
use crate::refusal::Refusal;
use crate::rustc::{Compiler, Diagnostic, Fixes, Goal, Report, Suggestion};
use crate::source::{Edits, Location, Source};
use crate::syntax::Tokens;
use anyhow::{Result, bail};
use std::fmt;

/// Fixing one error can uncover another, from a later pass of the compiler.
const MAX_COMPILATIONS: usize = 4;
const ERRORS_SHOWN: usize = 3;

/// The error for a bundle that rustc rejects.
#[derive(Debug)]
pub struct DoesNotCompile {
    /// The first of rustc's errors.
    messages: String,
    /// The name of the package that the first error is in.
    pub package: Option<String>,
}

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the single file does not compile\n{}", self.messages.trim_end())
    }
}

impl std::error::Error for DoesNotCompile {}

/// Returns `file`, with any fixes that it needs in order to reach `goal` without errors.
///
/// # Errors
///
/// Fails with a [`Refusal`] if the file still holds a refusal's `compile_error!`, and with
/// [`DoesNotCompile`] if it has another error that cannot be fixed.
pub fn compile_and_fix(
    compiler: &Compiler,
    nesting: &Nesting,
    mut file: Source,
    goal: Goal,
) -> Result<Source> {
    let mut compilations = 0;
    loop {
        let reports = compiler.compile(&file, goal)?;
        compilations += 1;
        let errors: Vec<&Diagnostic> = reports.iter().flat_map(Report::errors).collect();
        if errors.is_empty() {
            return Ok(file);
        }
        for error in &errors {
            let location = location_of(&file, error).unwrap_or_default();
            if let Some(refusal) = Refusal::from_compile_error(&error.message, &location) {
                bail!(refusal);
            }
        }
        let edits = fixes_for(nesting, &file, &errors)?;
        if edits.is_empty() || compilations == MAX_COMPILATIONS {
            let shown = errors.iter().take(ERRORS_SHOWN).map(|error| describe(&file, error));
            let package = location_of(&file, errors[0]).map(|location| location.package().into());
            bail!(DoesNotCompile { messages: shown.collect(), package });
        }
        // Suggestions can overlap. If a dropped one is still needed, the next round makes it again.
        file = file.edited(edits.without_overlaps())?;
    }
}

/// Where the code that `error` points at came from.
fn location_of(file: &Source, error: &Diagnostic) -> Option<Location> {
    error.primary_bytes().next().map(|bytes| file.location(bytes.start))
}

/// rustc's message, under the original file and line of the code that it points at.
fn describe(file: &Source, error: &Diagnostic) -> String {
    let message = error.rendered.as_deref().unwrap_or(&error.message);
    match location_of(file, error) {
        Some(location) => format!("from {location}:\n{message}"),
        None => message.into(),
    }
}

/// Allows the lints that libraries trip, as cargo does, and applies safe suggestions to libraries.
fn fixes_for(nesting: &Nesting, file: &Source, errors: &[&Diagnostic]) -> Result<Edits> {
    let tokens = Tokens::of(file)?;
    let Some(wrapper) = nesting.wrapper_in(&tokens) else { return Ok(Edits::default()) };
    let libraries = wrapper.last.bytes();
    let mut fixes = Fixes::default();
    for error in errors {
        let is_safe = |suggestion: &Suggestion| {
            (suggestion.is_machine_applicable
                || is_about_binding_modes(error)
                || error.code() == "E0597" && ends_temporaries(suggestion))
                && suggestion.replacements.iter().all(|part| libraries.contains(&part.start))
        };
        let code = error.code();
        let is_lint = code.starts_with(char::is_lowercase);
        let mut spans = error.spans.iter().filter_map(|span| span.bytes());
        if is_lint && spans.any(|bytes| libraries.contains(&bytes.start)) {
            fixes.insert(wrapper.head.start(), format!("#[allow({code})]\n"));
        } else if code == "unused_imports" {
            // The solution still imports the procedural macros that have been expanded.
            let first_item = tokens.first().after_inner_attributes();
            fixes.insert(first_item.start(), format!("#![allow({code})]\n"));
        } else if let Some(suggestion) = error.suggestions().find(is_safe) {
            fixes.add(suggestion);
        }
    }
    Ok(fixes.into_edits())
}

/// Whether this is edition 2024's error for a `ref` or `&` in a pattern, which has no error code.
/// Inside a macro, rustc doubts the fix because another call may need a different one. Applying the
/// fix is still safe, since that other call would then fail to compile.
fn is_about_binding_modes(error: &Diagnostic) -> bool {
    let mut notes = error.children.iter().map(|note| &note.message);
    notes.any(|note| note.contains("#binding-modes") || note.contains("match-ergonomics"))
}

/// Whether the suggestion has a block drop its temporaries before its variables, as edition 2024 does.
fn ends_temporaries(suggestion: &Suggestion) -> bool {
    let texts = Vec::from_iter(suggestion.replacements.iter().map(|part| part.text.as_str()));
    matches!(texts[..], ["let x = ", "; x"] | [";"])
}
