//! Writes a macro's output as text.
//!
//! A token that the macro passed through is copied from the user's text. The gap between two such
//! tokens is copied too, which keeps the user's comments and layout in the body of a `#[fastout]`
//! function.

use super::output::OutputToken;
use super::probe::Probe;
use crate::cargo::Edition;
use crate::source::Source;
use crate::syntax::{Token, TokenKind, Tokens};
use anyhow::Result;
use std::ops::Range;

/// The text of the `output` that a macro of this `edition` gave for `probe`.
pub fn render(output: &[OutputToken], probe: &Probe, edition: Edition) -> Result<Source> {
    let source = &probe.source;
    let tokens = Tokens::of(source)?;
    let mut cursor = InputCursor { tokens: &tokens, copied_up_to: None };
    let line_break = format!("\n{}", probe.call.indentation());
    let mut text = Source::default();
    for (index, token) in output.iter().enumerate() {
        // A macro sees a doc comment as `#[doc = "…"]`, and all of it was copied at the `#`.
        let last_doc = cursor.last_copied().filter(|last| last.kind() == TokenKind::DocComment);
        if last_doc.zip(token.span_start).is_some_and(|(doc, byte)| doc.bytes().contains(&byte)) {
            continue;
        }
        let follows_doc = last_doc.is_some();
        let default_gap = default_gap(output[..index].last(), follows_doc, &line_break);
        let original = cursor.original_of(token).filter(|bytes| probe.input.contains(&bytes.start));
        let Some(original) = original else {
            text.push(default_gap);
            let mut location = source.location(token.span_start.unwrap_or(0));
            // A token whose span points into the input has the input's edition, not the macro's.
            if !token.span_start.is_some_and(|byte| probe.input.contains(&byte)) {
                location.edition_of_macro = Some(edition);
            }
            text.push(Source::generated_at(location, &token.text));
            cursor.copied_up_to = None;
            continue;
        };
        let gap = cursor.gap_before(original.start);
        let continues_copy = cursor.copied_up_to == Some(gap.start);
        // A comment stays above its code, wherever the macro moves that code.
        let has_comment = source.text[gap.clone()].contains('/');
        if continues_copy || has_comment && !follows_doc {
            text.push_slice(source, gap);
        } else {
            text.push(default_gap);
        }
        cursor.copied_up_to = Some(original.end);
        text.push_slice(source, original);
    }
    Ok(text)
}

/// The gap after `previous` where the user's text has none to copy. Nobody edits a macro's own code,
/// so it only has to keep its meaning and stay in short lines.
fn default_gap<'a>(
    previous: Option<&OutputToken>,
    follows_doc: bool,
    line_break: &'a str,
) -> &'a str {
    let Some(previous) = previous else { return "" };
    if follows_doc || [";", "{", "}"].contains(&previous.text.as_str()) {
        line_break
    } else if previous.is_joint {
        ""
    } else {
        " "
    }
}

/// Matches output tokens with the tokens of the probe that they were copied from.
struct InputCursor<'a> {
    tokens: &'a Tokens<'a>,
    /// Where the last token that was written ends in the probe. `None` if the macro made it up.
    copied_up_to: Option<usize>,
}

impl<'a> InputCursor<'a> {
    fn last_copied(&self) -> Option<Token<'a>> {
        self.copied_up_to.map(|end| self.tokens.at_byte(end - 1))
    }

    /// The bytes of the probe that `token` repeats.
    fn original_of(&self, token: &OutputToken) -> Option<Range<usize>> {
        self.original_at_span(token).or_else(|| self.original_closing_delimiter(token))
    }

    /// A macro can give any token the span of another, so the text has to match as well.
    fn original_at_span(&self, token: &OutputToken) -> Option<Range<usize>> {
        let span_start = token.span_start?;
        let candidate = self.tokens.at_byte(span_start);
        if candidate.kind() == TokenKind::DocComment {
            return (token.text == "#").then(|| candidate.bytes());
        }
        // A macro sees an operator or a lifetime as several tokens, which can share one span.
        let end = candidate.start() + candidate.text().len();
        let start = match self.copied_up_to {
            Some(byte) if candidate.start() < byte && byte < end => byte,
            _ => span_start,
        };
        let rest = candidate.source().text.get(start..end)?;
        let comes_in_pieces =
            matches!(candidate.kind(), TokenKind::Punctuation | TokenKind::Lifetime);
        let is_same = rest == token.text || comes_in_pieces && rest.starts_with(&token.text);
        is_same.then_some(start..start + token.text.len())
    }

    /// A macro that rebuilds a group gives both delimiters the span of the opening one. The closing
    /// one is still a copy if it comes right after the last copied token in the probe too.
    fn original_closing_delimiter(&self, token: &OutputToken) -> Option<Range<usize>> {
        let last = self.last_copied()?;
        let group = if last.kind() == TokenKind::Open { last } else { last.parent() };
        let closing = group.closing();
        let comes_next = Some(closing.gap_before().start) == self.copied_up_to;
        (comes_next && closing.is(&token.text)).then(|| closing.bytes())
    }

    /// The gap before `byte`, which is empty in the middle of an operator or a lifetime.
    fn gap_before(&self, byte: usize) -> Range<usize> {
        let token = self.tokens.at_byte(byte);
        if token.start() == byte { token.gap_before() } else { byte..byte }
    }
}
