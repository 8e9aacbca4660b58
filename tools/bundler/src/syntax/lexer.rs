//! Turns text into [`Tokens`], with rustc's own lexer.

use super::token::{MISSING, MacroContext, TokenData, TokenKind, Tokens};
use crate::refusal::Refusal;
use crate::source::Source;
use anyhow::{Result, bail, ensure};
use rustc_lexer::{Cursor, FrontmatterAllowed, TokenKind as Lexeme};
use std::ops::Range;

/// rustc's own parser runs out of stack at about this depth.
const MAX_NESTING: usize = 2000;
/// The operators that are one token here. `>>` is not among them, since it can close two generics.
const OPERATORS: [&str; 6] = ["::", "->", "=>", "..", "..=", "..."];

impl<'a> Tokens<'a> {
    /// Lexes `source`. Fails if its brackets are not balanced. Other errors are left to rustc.
    pub fn of(source: &'a Source) -> Result<Self> {
        let missing = TokenData {
            kind: TokenKind::Missing,
            bytes: 0..0,
            partner: MISSING,
            parent: MISSING,
            context: MacroContext::Outside,
        };
        let mut tokens = Self { source, list: vec![missing] };
        let mut parent = MISSING;
        let mut context = MacroContext::Outside;
        let mut depth = 0;
        for (lexeme, bytes) in lexemes(&source.text, 0..source.text.len()) {
            let Some(kind) = kind_of(lexeme) else { continue };
            let index = tokens.list.len();
            let location = || source.location(bytes.start);
            let mut partner = index;
            if kind == TokenKind::Close {
                ensure!(depth > 0, "{}: this bracket closes nothing", location());
                partner = parent;
                let group = &mut tokens.list[partner];
                group.partner = index;
                parent = group.parent;
                context = group.context;
                depth -= 1;
            }
            tokens.push(TokenData { kind, bytes: bytes.clone(), partner, parent, context });
            if kind == TokenKind::Open {
                parent = index;
                context = tokens.context_inside(index);
                depth += 1;
            }
            if depth > MAX_NESTING {
                let what = format!("brackets nested over {MAX_NESTING} deep");
                bail!(Refusal::at(&location(), &what, "flatten the code"));
            }
        }
        ensure!(depth == 0, "{}: this bracket is never closed", tokens.at(parent).location());
        Ok(tokens)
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

    /// Adds a token, or extends the last one: the lexer gives an operator in pieces.
    fn push(&mut self, token: TokenData) {
        let last = self.list.last_mut().expect("the list starts with the missing token");
        let joined = &self.source.text[last.bytes.start..token.bytes.end];
        if last.kind == TokenKind::Punctuation && OPERATORS.contains(&joined) {
            last.bytes.end = token.bytes.end;
        } else {
            self.list.push(token);
        }
    }
}

/// The bytes of each comment in `gap`, which must hold only whitespace and comments.
pub fn comments_in(text: &str, gap: Range<usize>) -> Vec<Range<usize>> {
    let comments = lexemes(text, gap).filter(|(lexeme, _)| *lexeme != Lexeme::Whitespace);
    comments.map(|(_, bytes)| bytes).collect()
}

/// Splits a part of `text` into tokens, comments and whitespace.
fn lexemes(text: &str, mut rest: Range<usize>) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    std::iter::from_fn(move || {
        let token = Cursor::new(&text[rest.clone()], FrontmatterAllowed::No).advance_token();
        let start = rest.start;
        rest.start += match token.kind {
            Lexeme::Eof => return None,
            // Before edition 2024, the `#` of `##` or `#"` is a token by itself.
            Lexeme::GuardedStrPrefix => 1,
            _ => token.len as usize,
        };
        Some((token.kind, start..rest.start))
    })
}

/// `None` for whitespace and plain comments.
fn kind_of(lexeme: Lexeme) -> Option<TokenKind> {
    use Lexeme::*;
    Some(match lexeme {
        Whitespace => return None,
        LineComment { doc_style } | BlockComment { doc_style, .. } => {
            return doc_style.map(|_| TokenKind::DocComment);
        }
        Ident | RawIdent | UnknownPrefix => TokenKind::Word,
        Lifetime { .. } | RawLifetime | UnknownPrefixLifetime => TokenKind::Lifetime,
        Literal { .. } => TokenKind::Literal,
        OpenParen | OpenBracket | OpenBrace => TokenKind::Open,
        CloseParen | CloseBracket | CloseBrace => TokenKind::Close,
        _ => TokenKind::Punctuation,
    })
}
