//! Removes the whitespace that the libraries do not need.

use crate::nest::Nesting;
use crate::remedies;
use crate::resolve::CrateGraph;
use crate::source::{Edits, Source};
use crate::syntax::{Token, TokenKind, Tokens, comments_in};
use anyhow::{Result, bail};

/// A line ends at the first gap after this many bytes, so that the file can still be viewed.
const LINE_WIDTH: usize = 100;

/// Returns `file`, squeezed if it is over the site's limit. Refuses a file that is still too large.
pub fn fit(graph: &CrateGraph, nesting: &Nesting, file: Source) -> Result<Source> {
    let fits = |file: &Source| file.excess_over(graph.settings.max_bytes()) == 0;
    let file = if fits(&file) { file } else { squeeze(nesting, &file)? };
    if !fits(&file) {
        bail!(remedies::too_large(graph, nesting, &file)?);
    }
    Ok(file)
}

/// Returns a tidied `file` with its libraries squeezed. Their comments are all credits, and stay.
pub fn squeeze(nesting: &Nesting, file: &Source) -> Result<Source> {
    let tokens = Tokens::of(file)?;
    let Some(wrapper) = nesting.wrapper_in(&tokens) else { return Ok(file.clone()) };
    // `stringify!` shows whether there was a blank, and any macro may pass its tokens on to it.
    let blanks_show_in_macros = tokens.all().any(|token| token.is("stringify"));
    let mut edits = Edits::default();
    let mut width = 0;
    for token in wrapper.last.flattened().skip(1) {
        let gap = token.gap_before();
        let mut new_gap = String::new();
        for comment in comments_in(&file.text, gap.clone()) {
            new_gap.push('\n');
            new_gap += &file.text[comment];
        }
        let follows_comment =
            !new_gap.is_empty() || tokens.at_byte(gap.start - 1).kind() == TokenKind::DocComment;
        let needs_blank = blanks_show_in_macros && token.is_in_macro() || would_merge(token);
        if follows_comment || !gap.is_empty() && width >= LINE_WIDTH {
            new_gap.push('\n');
            width = 0;
        } else if !gap.is_empty() && needs_blank {
            new_gap.push(' ');
            width += 1;
        }
        width += token.text().len();
        edits.replace(gap, new_gap);
    }
    file.edited(edits)
}

/// Whether `token` and the one before it could lex differently with nothing between them.
fn would_merge(token: Token) -> bool {
    let text_before = &token.source().text[..token.gap_before().start];
    let before = text_before.chars().next_back().unwrap_or(' ');
    let after = token.text().chars().next().unwrap_or(' ');
    let could_form_number =
        before.is_ascii_digit() && after == '.' || before == '.' && is_word_character(after);
    could_form_number
        || is_word_character(before) && is_word_character(after)
        || is_operator_character(before) && is_operator_character(after)
}

/// Quotes and `#` count, because a word right before them is the prefix of a literal.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_'\"#".contains(character) || !character.is_ascii()
}

fn is_operator_character(character: char) -> bool {
    "+-*/%^!&|=<>@.:$?~#".contains(character)
}
