//! Fits a macro's output into the text where the call stood.

use super::item::Item;
use super::token::{NO_TOKEN, Token, TokenRange, Tokens};
use crate::source::Source;
use anyhow::Result;

/// Code that can take the place of a macro call and mean the same.
pub struct Substitution {
    pub code: Source,
    /// The byte after the text to replace, which may include the call's `;`.
    pub end: usize,
}

impl Substitution {
    /// Fits `output` in place of `call`, which runs from the macro's path to its arguments. An
    /// expression gets parentheses, so that it stays one operand. Items replace the call's `;` too.
    pub fn new(call: TokenRange, output: Source) -> Result<Self> {
        let tokens = Tokens::of(&output)?;
        if is_whole_statement(call) {
            let last = if are_all_items(&tokens) { call.last.with_semicolon() } else { call.last };
            return Ok(Self { code: output, end: last.end() });
        }
        let is_one_token = !tokens.first().next().exists() && !output.text.contains("//");
        if is_one_token {
            return Ok(Self { code: output, end: call.last.end() });
        }
        let mut code = Source::from("(");
        code.push(output);
        code.push(")");
        Ok(Self { code, end: call.last.end() })
    }
}

fn is_whole_statement(call: TokenRange) -> bool {
    let is_in_block = call.first.parent().is_any(&[NO_TOKEN, "{"]);
    let starts_statement = is_in_block && call.first.start_of_attributes().follows_statement();
    starts_statement && ends_statement(call.last)
}

/// A call with braces needs no `;`, unless an expression goes on after the braces.
fn ends_statement(arguments: Token) -> bool {
    let after = arguments.next();
    after.is_any(&[NO_TOKEN, ";"]) || arguments.is("{") && !after.is_any(&[".", "?", ","])
}

/// Whether the text is empty, or is only complete items.
fn are_all_items(tokens: &Tokens) -> bool {
    match Item::list(tokens.first()).last() {
        Some(item) => item.last.is_any(&[";", "{"]) && !item.last.with_semicolon().next().exists(),
        None => !tokens.first().exists(),
    }
}
