//! Questions about words, strings, and lists that commas separate.

use super::string_literal::string_value;
use super::token::{Token, TokenKind, TokenRange};

impl<'a> Token<'a> {
    /// The text of an identifier or a keyword, without its `r#`.
    pub fn word(self) -> Option<&'a str> {
        (self.kind() == TokenKind::Word).then(|| self.text().trim_start_matches("r#"))
    }

    /// The text of an identifier, without its `r#`. `None` for a keyword.
    pub fn name(self) -> Option<&'a str> {
        self.word().filter(|_| !is_keyword(self.text()))
    }

    pub fn string_value(self) -> Option<String> {
        if self.kind() == TokenKind::Literal { string_value(self.text()) } else { None }
    }

    /// Whether this is the `name` of `value.name`.
    pub fn follows_dot(self) -> bool {
        self.previous().is(".")
    }

    /// Whether this is the `name` of `path::name` or of `::name`.
    pub fn is_qualified(self) -> bool {
        self.previous().is("::")
    }

    /// The `;` that follows this token, or this token itself if no `;` follows.
    pub fn with_semicolon(self) -> Self {
        if self.next().is(";") { self.next() } else { self }
    }

    /// The tokens from this one up to the next `;` or the end of the group, without the `;`.
    pub fn rest_of_statement(self) -> TokenRange<'a> {
        self.until(";")
    }

    /// The first token of each entry of a group, where commas separate the entries.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        self.children().filter(|token| token.starts_entry())
    }

    /// Whether this token is the first in its group, or follows a comma.
    pub fn starts_entry(self) -> bool {
        !self.previous().exists() || self.previous().is(",")
    }

    /// The tokens from this one up to the next comma or the end of the group, without the comma.
    pub fn entry(self) -> TokenRange<'a> {
        self.until(",")
    }

    fn until(self, separator: &str) -> TokenRange<'a> {
        let last = self.onwards().take_while(|token| !token.is(separator)).last();
        self.through(last.unwrap_or(self))
    }
}

/// Whether `word` is a keyword in every edition. `dyn`, `async` and `gen` are names in some.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "Self" | "as" | "break" | "const" | "continue" | "crate" | "else" | "enum" | "extern"
            | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "match" | "mod"
            | "move" | "mut" | "pub" | "ref" | "return" | "self" | "static" | "struct" | "super"
            | "trait" | "true" | "type" | "unsafe" | "use" | "where" | "while"
    )
}
