//! Turns text into [`Tokens`].
//!
//! proc-macro2 does the lexing. Asking it for each token's span is slow, so this module works out
//! the positions itself, by moving through the text in step with the token trees.

use super::comments::{comment_length, is_doc_comment};
use super::token::{MISSING, MacroContext, TokenData, TokenKind, Tokens};
use crate::refusal::Refusal;
use crate::source::Source;
use anyhow::{Result, anyhow, bail};
use proc_macro2::{TokenStream, TokenTree};

/// rustc's own parser runs out of stack at about this depth.
const MAX_NESTING: usize = 2000;
/// The operators that are one token here. `>>` is not among them, since it can close two generics.
const OPERATORS: [&str; 6] = ["::", "->", "=>", "..", "..=", "..."];

impl<'a> Tokens<'a> {
    /// Lexes `source`. Fails if the text is not made of Rust tokens in balanced brackets.
    pub fn of(source: &'a Source) -> Result<Self> {
        // proc-macro2 would otherwise hold on to every text that it has read.
        proc_macro2::extra::invalidate_current_thread_spans();
        let stream = source.text.parse::<TokenStream>().map_err(|error| {
            anyhow!("{}: {error}", source.location(error.span().byte_range().start))
        })?;
        let missing = TokenData {
            kind: TokenKind::Missing,
            bytes: 0..0,
            partner: MISSING,
            parent: MISSING,
            context: MacroContext::Outside,
        };
        let mut tokens = Self { source, list: vec![missing] };
        tokens.add_stream(stream, MISSING, 0)?;
        Ok(tokens)
    }

    /// Adds the contents of the group at index `parent`, which is `depth` groups deep.
    fn add_stream(&mut self, stream: TokenStream, parent: usize, depth: usize) -> Result<()> {
        let context = self.context_inside(parent);
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            let start = self.next_start();
            let rest = &self.source.text[start..];
            let (kind, length) = if is_doc_comment(rest) {
                // proc-macro2 turns a doc comment into `#[doc = "…"]`, which ends with a group.
                trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                (TokenKind::DocComment, comment_length(rest))
            } else {
                kind_and_length(&tree)
            };
            let index = self.list.len();
            let bytes = start..start + length;
            self.push(TokenData { kind, bytes, partner: index, parent, context });

            let TokenTree::Group(group) = tree else { continue };
            if depth == MAX_NESTING {
                let what = format!("brackets nested over {MAX_NESTING} deep");
                bail!(Refusal::at(&self.source.location(start), &what, "flatten the code"));
            }
            let contents = group.stream();
            // A stream is copied when it is iterated, unless nothing else refers to it.
            drop(group);
            self.add_stream(contents, index, depth + 1)?;
            self.list[index].partner = self.list.len();
            let start = self.next_start();
            let bytes = start..start + 1;
            self.push(TokenData { kind: TokenKind::Close, bytes, partner: index, parent, context });
        }
        Ok(())
    }

    fn context_inside(&self, group: usize) -> MacroContext {
        let own_context = if self.at(group).called_macro().is_some() {
            MacroContext::Arguments
        } else if self.at(group).defined_macro().is_some() {
            MacroContext::Rules
        } else {
            MacroContext::Outside
        };
        own_context.max(self.list[group].context)
    }

    /// The byte where the next token starts, after any whitespace and plain comments.
    fn next_start(&self) -> usize {
        let text = &self.source.text;
        let mut rest = &text[self.list.last().map_or(0, |last| last.bytes.end)..];
        loop {
            rest = rest.trim_start_matches(is_whitespace);
            let is_comment = rest.starts_with("//") || rest.starts_with("/*");
            if !is_comment || is_doc_comment(rest) {
                return text.len() - rest.len();
            }
            rest = &rest[comment_length(rest)..];
        }
    }

    /// Adds a token, or extends the last one: proc-macro2 gives operators and lifetimes in pieces.
    fn push(&mut self, token: TokenData) {
        let text = &self.source.text;
        let last = self.list.last_mut().expect("the list starts with the missing token");
        let extends_last = match last.kind {
            TokenKind::Punctuation => OPERATORS.contains(&&text[last.bytes.start..token.bytes.end]),
            TokenKind::Lifetime => last.bytes.len() == 1,
            _ => false,
        };
        if extends_last {
            last.bytes.end = token.bytes.end;
        } else {
            self.list.push(token);
        }
    }
}

/// For a group, the length is that of the opening delimiter.
fn kind_and_length(tree: &TokenTree) -> (TokenKind, usize) {
    match tree {
        TokenTree::Group(_) => (TokenKind::Open, 1),
        TokenTree::Punct(punct) if punct.as_char() == '\'' => (TokenKind::Lifetime, 1),
        TokenTree::Punct(_) => (TokenKind::Punctuation, 1),
        TokenTree::Ident(word) => (TokenKind::Word, word.to_string().len()),
        TokenTree::Literal(literal) => (TokenKind::Literal, literal.to_string().len()),
    }
}

/// proc-macro2 also skips the two marks of text direction, and a byte order mark.
fn is_whitespace(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}' | '\u{feff}')
}
