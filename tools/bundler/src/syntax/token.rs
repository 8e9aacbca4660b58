//! A text's tokens in one flat list, and a cursor that steps over a group in constant time.

use crate::source::{Location, Source};
use std::iter::successors;
use std::ops::Range;

/// The index of the missing token, which is also the parent of the outermost tokens.
pub(super) const MISSING: usize = 0;

/// The text of the missing token, which a cursor finds beyond either end of a group.
pub const NO_TOKEN: &str = "";

/// The lexical class of a token.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum TokenKind {
    /// What a cursor finds before a group's first token or after its last. Its text is empty.
    Missing,
    /// An identifier or a keyword.
    Word,
    Lifetime,
    /// One punctuation character, or one of `::`, `->`, `=>`, `..`, `..=` and `...`.
    Punctuation,
    Literal,
    DocComment,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
}

/// Whether a token is inside a macro. Where macros nest, the greatest of their contexts applies.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum MacroContext {
    Outside,
    Rules,
    Arguments,
}

/// What the list stores for each token.
pub(super) struct TokenData {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
    /// The index of a delimiter's other half. Any other token has its own index here.
    pub partner: usize,
    /// The index of the opening delimiter of the enclosing group.
    pub parent: usize,
    pub context: MacroContext,
}

/// The tokens of one [`Source`]. Plain comments are not tokens; they are in the gaps between tokens.
pub struct Tokens<'a> {
    pub source: &'a Source,
    /// The missing token, and then the others in the order of the text.
    pub(super) list: Vec<TokenData>,
}

impl<'a> Tokens<'a> {
    /// The first token of the text.
    pub fn first(&'a self) -> Token<'a> {
        self.at(MISSING).first_child()
    }

    /// Every token at every depth, including closing delimiters.
    pub fn all(&'a self) -> impl Iterator<Item = Token<'a>> {
        (1..self.list.len()).map(|index| self.at(index))
    }

    /// The token that holds `byte`, or else the last token before `byte`.
    pub fn at_byte(&'a self, byte: usize) -> Token<'a> {
        self.at(self.list.partition_point(|data| data.bytes.start <= byte) - 1)
    }

    pub(super) fn at(&'a self, index: usize) -> Token<'a> {
        Token { tokens: self, index }
    }
}

/// A cursor at one token. An opening delimiter stands for its whole group.
///
/// Moving never fails. A step out of the group gives the missing token, whose text is empty, so a
/// chain such as `token.next().next().is(";")` needs no checks in between.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    tokens: &'a Tokens<'a>,
    index: usize,
}

/// Tokens are equal if they are at the same position, not if they have the same text.
impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Token<'a> {
    pub fn kind(self) -> TokenKind {
        self.data().kind
    }

    /// False for the missing token.
    pub fn exists(self) -> bool {
        self.index != MISSING
    }

    /// The token's text. For a group, this is only the opening delimiter.
    pub fn text(self) -> &'a str {
        &self.source().text[self.data().bytes.clone()]
    }

    /// Whether the token has this text. The missing token has the text [`NO_TOKEN`].
    pub fn is(self, text: &str) -> bool {
        self.text() == text
    }

    pub fn is_any(self, texts: &[&str]) -> bool {
        texts.contains(&self.text())
    }

    /// Whether the token is in the rules of a `macro_rules!`, or in the arguments of a macro call.
    pub fn is_in_macro(self) -> bool {
        self.data().context != MacroContext::Outside
    }

    /// Whether the token is in the arguments of a macro call, at any depth.
    pub fn is_in_macro_arguments(self) -> bool {
        self.data().context == MacroContext::Arguments
    }

    /// The whole text that the token is in.
    pub fn source(self) -> &'a Source {
        self.tokens.source
    }

    /// The token's first byte.
    pub fn start(self) -> usize {
        self.data().bytes.start
    }

    /// The byte after the token, or after the closing delimiter of a group.
    pub fn end(self) -> usize {
        self.closing().data().bytes.end
    }

    /// The bytes of the token, or of a whole group.
    pub fn bytes(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn location(self) -> Location {
        self.source().location(self.start())
    }

    /// The bytes of the whitespace and comments before the token.
    pub fn gap_before(self) -> Range<usize> {
        self.tokens.list[self.index.saturating_sub(1)].bytes.end..self.start()
    }

    /// A group's closing delimiter. Any other token gives itself.
    pub fn closing(self) -> Self {
        self.tokens.at(self.data().partner.max(self.index))
    }

    /// The next token in the same group.
    pub fn next(self) -> Self {
        if self.exists() { self.unless_closing(self.closing().index + 1) } else { self }
    }

    /// The previous token in the same group.
    pub fn previous(self) -> Self {
        let before = self.tokens.at(self.index.saturating_sub(1));
        let is_first = before.kind() == TokenKind::Open;
        self.tokens.at(if is_first { MISSING } else { before.data().partner })
    }

    /// The group around the token.
    pub fn parent(self) -> Self {
        self.tokens.at(self.data().parent)
    }

    /// The groups around the token, from the innermost outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self.parent()), |group| Some(group.parent()))
            .take_while(|group| group.exists())
    }

    /// The first token in a group.
    pub fn first_child(self) -> Self {
        self.unless_closing(self.index + 1)
    }

    /// The tokens directly in a group. A token that is not a group has none.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let is_group = self.kind() == TokenKind::Open;
        let first = if is_group { self.first_child() } else { self.tokens.at(MISSING) };
        first.onwards()
    }

    /// This token and those after it in the same group.
    pub fn onwards(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |token| Some(token.next())).take_while(|token| token.exists())
    }

    /// This token and those before it in the same group, from the nearest to the first.
    pub fn backwards(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |token| Some(token.previous())).take_while(|token| token.exists())
    }

    /// The first token with this text, from this one to the end of its group.
    pub fn find_onwards(self, text: &str) -> Option<Self> {
        self.onwards().find(|token| token.is(text))
    }

    /// The range from this token to the end of `last`.
    pub fn through(self, last: Self) -> TokenRange<'a> {
        TokenRange { first: self, last }
    }

    /// This token and, for a group, every token in it at every depth.
    pub fn flattened(self) -> impl Iterator<Item = Self> {
        self.through(self).tokens()
    }

    fn unless_closing(self, index: usize) -> Self {
        let exists = self.tokens.list.get(index).is_some_and(|data| data.kind != TokenKind::Close);
        self.tokens.at(if exists { index } else { MISSING })
    }

    fn data(self) -> &'a TokenData {
        &self.tokens.list[self.index]
    }
}

/// A run of tokens, with both ends included. If `last` is a group, all of the group is included.
#[derive(Clone, Copy, PartialEq)]
pub struct TokenRange<'a> {
    pub first: Token<'a>,
    pub last: Token<'a>,
}

impl<'a> TokenRange<'a> {
    pub fn bytes(self) -> Range<usize> {
        self.first.start()..self.last.end()
    }

    /// The text as it is written, with its whitespace and comments.
    pub fn text(self) -> &'a str {
        &self.first.source().text[self.bytes()]
    }

    /// Every token in the range at every depth, including closing delimiters.
    pub fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        let indices = self.first.index..self.last.closing().index + 1;
        indices.map(move |index| self.first.tokens.at(index))
    }
}
