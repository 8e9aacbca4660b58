//! Indents a library with tabs, and drops its comments and blank lines.
//!
//! Only the gaps between tokens are rewritten, so the text of a string literal never changes.

use super::credit::is_credit;
use crate::source::Edits;
use crate::syntax::{Token, TokenKind, comments_in};
use std::ops::Range;

/// The indentation of an open group, in tabs.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The tabs of the line with the opening delimiter. The closing delimiter gets as many.
    delimiters: usize,
    contents: usize,
}

/// Indents the code in the braces `body`, and keeps its line breaks. With `keeps_credits`, the
/// comments that name a source or a licence stay.
pub fn indent(body: Token, keeps_credits: bool, edits: &mut Edits) {
    let text = &body.source().text;
    let mut levels = vec![Level::default()];
    let mut tabs_of_line = 0;
    let mut is_in_where_clause = false;
    for token in body.flattened().skip(1) {
        is_in_where_clause |= token.previous().is("where");
        is_in_where_clause &= !token.is_any(&["{", ";", "}"]);
        let level = levels.last().copied().unwrap_or_default();
        let tabs = match token.kind() {
            TokenKind::Close => level.delimiters,
            _ if token.is(".") || is_in_where_clause => level.contents + 1,
            _ => level.contents,
        };

        let gap = token.gap_before();
        let line_break = || format!("\n{}", "\t".repeat(tabs));
        let mut new_gap = String::new();
        if keeps_credits {
            new_gap = credits_in(text, gap.clone(), &line_break());
        }
        if !new_gap.is_empty() || text[gap.clone()].contains('\n') {
            new_gap += &line_break();
            tabs_of_line = tabs;
        } else if !gap.is_empty() {
            new_gap.push(' ');
        }
        if new_gap != text[gap.clone()] {
            edits.replace(gap, new_gap);
        }

        if token.kind() == TokenKind::Open {
            // Leaving modules unindented saves about a quarter of the file.
            let contents = if token.is_module_body() { tabs_of_line } else { tabs_of_line + 1 };
            levels.push(Level { delimiters: tabs_of_line, contents });
        } else if token.kind() == TokenKind::Close {
            levels.pop();
        }
    }
}

/// The paragraphs of comments in `gap` that give credit, each after a `line_break` or a blank.
fn credits_in(text: &str, gap: Range<usize>, line_break: &str) -> String {
    let has_blank_line = |bytes: Range<usize>| text[bytes].matches('\n').count() > 1;
    let comments = comments_in(text, gap.clone());
    let mut credits = String::new();
    for paragraph in comments.chunk_by(|one, next| !has_blank_line(one.end..next.start)) {
        let bytes = paragraph[0].start..paragraph[paragraph.len() - 1].end;
        if !is_credit(&text[bytes.clone()]) {
            continue;
        }
        let starts_line = text[gap.start..bytes.start].contains('\n');
        credits += if starts_line { line_break } else { " " };
        credits += &text[bytes.clone()];
        // The blank line shows that the comment belongs to the module, and not to the next item.
        if has_blank_line(bytes.end..gap.end) {
            credits.push('\n');
        }
    }
    credits
}
