//! Recognises macro calls, and the parts of a `macro_rules!`.

use super::token::{Token, TokenKind, Tokens};
use std::ops::Range;

/// One rule of a `macro_rules!`: `(matcher) => { transcriber };`.
#[derive(Clone, Copy)]
pub struct MacroRule<'a> {
    pub matcher: Token<'a>,
    pub transcriber: Token<'a>,
}

impl MacroRule<'_> {
    /// The rule's bytes, with its `;`.
    pub fn bytes(self) -> Range<usize> {
        self.matcher.start()..self.transcriber.with_semicolon().end()
    }
}

impl<'a> Tokens<'a> {
    /// All tokens but the arguments of `stringify!`, which a program can print and so must not change.
    pub fn outside_stringify(&'a self) -> impl Iterator<Item = Token<'a>> {
        skip_stringified(self.all())
    }
}

impl<'a> Token<'a> {
    /// Like [`Tokens::outside_stringify`], but for this group alone.
    pub fn outside_stringify(self) -> impl Iterator<Item = Self> {
        skip_stringified(self.flattened())
    }

    /// Whether this is the `name` of `$name`, or the group of `$(…)*`. `$crate` does not count.
    pub fn is_metavariable(self) -> bool {
        self.previous().is("$") && !self.is("crate")
    }

    /// Whether this is the metavariable of `$name::item` or of `use $name`, and so may be a crate.
    pub fn is_metavariable_prefix(self) -> bool {
        let before = self.previous().previous();
        let starts_path = !before.is("::") || before.is_leading_colons();
        self.is_metavariable() && (before.is("use") || starts_path && self.next().is("::"))
    }

    /// Whether the token is in the rules of a `macro_rules!`, at any depth.
    pub fn is_in_macro_rules(self) -> bool {
        self.ancestors().any(|group| group.defined_macro().is_some())
    }

    /// Whether the token is in the matcher of a macro's rule, at any depth.
    pub fn is_in_matcher(self) -> bool {
        self.ancestors()
            .any(|group| group.next().is("=>") && group.parent().defined_macro().is_some())
    }

    /// The names of the macros in whose arguments the token is, from the innermost outwards.
    pub fn enclosing_calls(self) -> impl Iterator<Item = Self> {
        self.ancestors().filter_map(Self::called_macro)
    }

    /// Whether the token is in the arguments of `stringify!`, and so is only text.
    pub fn is_in_stringify(self) -> bool {
        self.enclosing_calls().any(|name| name.std_macro_arguments("stringify").is_some())
    }

    /// The specifier, if this is the `expr` of `$name:expr` or the like.
    pub fn fragment_specifier(self) -> Option<&'a str> {
        let colon = self.previous();
        self.word().filter(|_| colon.is(":") && colon.previous().is_metavariable())
    }

    /// The group of arguments, if this is the `name` of `name!(…)`.
    pub fn macro_arguments(self) -> Option<Self> {
        let arguments = self.next().next();
        let is_call = self.next().is("!") && arguments.kind() == TokenKind::Open;
        (is_call && self.name().is_some()).then_some(arguments)
    }

    /// The group of arguments, if this token calls the standard library's macro `name`.
    pub fn std_macro_arguments(self, name: &str) -> Option<Self> {
        if !self.is(name) || self.is_metavariable() {
            return None;
        }
        let is_std = !self.is_qualified() || self.previous().previous().is_any(&["std", "core"]);
        self.macro_arguments().filter(|_| is_std)
    }

    /// The macro's name, if this is the group of `name!(…)`.
    pub fn called_macro(self) -> Option<Self> {
        let name = self.previous().previous();
        (name.macro_arguments() == Some(self)).then_some(name)
    }

    /// Like [`Self::called_macro`], but gives the name's text, without any `r#`.
    pub fn called_name(self) -> Option<&'a str> {
        self.called_macro()?.name()
    }

    /// The macro's name, if this is the group of `macro_rules! name { … }`.
    pub fn defined_macro(self) -> Option<Self> {
        let name = self.previous();
        let bang = name.with_dollar().previous();
        (bang.is("!") && bang.previous().is("macro_rules")).then_some(name)
    }

    /// The rules in the group of a `macro_rules!`.
    pub fn macro_rules(self) -> impl Iterator<Item = MacroRule<'a>> {
        let arrows = self.children().filter(|token| token.is("=>"));
        arrows.map(|arrow| MacroRule { matcher: arrow.previous(), transcriber: arrow.next() })
    }

    /// The `$` of a metavariable. Any other token gives itself.
    pub(super) fn with_dollar(self) -> Self {
        if self.is_metavariable() { self.previous() } else { self }
    }
}

fn skip_stringified<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
) -> impl Iterator<Item = Token<'a>> {
    let mut stringified = 0..0;
    tokens.filter(move |token| {
        if stringified.contains(&token.start()) {
            return false;
        }
        if let Some(arguments) = token.std_macro_arguments("stringify") {
            stringified = arguments.bytes();
        }
        true
    })
}
