//! Tells `0..3` in a pattern from `0..3` in an expression, by the tokens on either side.

use crate::syntax::{Token, TokenKind};

/// Whether `dots` is surely the `..` of a pattern such as `0..3` or `..3`.
pub fn is_exclusive(dots: Token) -> bool {
    let end = dots.next();
    let has_end = end.kind() == TokenKind::Literal || end.name().is_some() || end.is("-");
    // The pattern may be inside tuples and slices. Braces may be a block, so the search ends there.
    let groups = dots.ancestors().take_while(|group| !group.is("{"));
    has_end && [dots].into_iter().chain(groups).any(is_in_pattern)
}

/// Whether `token` is directly in the pattern of a match arm, of a `let`, or of `matches!`.
fn is_in_pattern(token: Token) -> bool {
    let before = token.backwards().find(|&other| !may_be_in_pattern(other));
    let in_matches = token.parent().called_macro().is_some_and(|name| name.is("matches"));
    let ends_pattern = match token.onwards().find(|&other| !may_be_in_pattern(other)) {
        Some(after) if after.is("=") => return before.is_some_and(|before| before.is("let")),
        Some(after) if after.is("if") => after.previous().kind() != TokenKind::Punctuation,
        Some(after) => after.is("=>"),
        None => in_matches,
    };
    // An `if` that is no guard follows the last arm's `=>`, or an `else`.
    let may_start_guard =
        |other: Token| other.is("if") && !other.previous().is_any(&["=>", "else"]);
    ends_pattern && !token.backwards().take_while(|other| !other.is("=>")).any(may_start_guard)
}

fn may_be_in_pattern(token: Token) -> bool {
    token.kind() == TokenKind::Literal
        || token.name().is_some()
        || token.is_any(&["(", "[", "|", "-", "::", "..", "..=", "@", "&", "_"])
}
