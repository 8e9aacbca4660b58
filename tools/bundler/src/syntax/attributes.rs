//! Recognises attributes and doc comments, and steps over them.

use super::token::{NO_TOKEN, Token, TokenKind};
use std::ops::Range;

/// An item with one of these attributes has an effect even if no code names it.
const LINKER_ATTRIBUTES: [&str; 5] =
    ["export_name", "global_allocator", "link_section", "no_mangle", "used"];

/// An outer attribute, `#[name(arguments)]`, or an inner one, `#![name(arguments)]`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub hash: Token<'a>,
    pub brackets: Token<'a>,
}

impl<'a> Attribute<'a> {
    pub fn is_inner(self) -> bool {
        self.hash.next().is("!")
    }

    /// The first token in the brackets.
    pub fn name(self) -> Token<'a> {
        self.brackets.first_child()
    }

    /// The token after the name: a group of arguments, an `=`, or the missing token.
    pub fn arguments(self) -> Token<'a> {
        self.name().next()
    }

    pub fn bytes(self) -> Range<usize> {
        self.hash.through(self.brackets).bytes()
    }
}

impl<'a> Token<'a> {
    /// The attribute whose `#` this is.
    pub fn as_attribute(self) -> Option<Attribute<'a>> {
        if !self.is("#") {
            return None;
        }
        let brackets = if self.next().is("!") { self.next().next() } else { self.next() };
        brackets.is("[").then_some(Attribute { hash: self, brackets })
    }

    /// The attribute whose brackets this group is.
    pub fn as_attribute_brackets(self) -> Option<Attribute<'a>> {
        let before = self.previous();
        let hash = if before.is("!") { before.previous() } else { before };
        hash.as_attribute().filter(|attribute| attribute.brackets == self)
    }

    /// Whether this is the `used` of `#[used]`, or names another attribute for the linker.
    pub fn is_linker_attribute(self) -> bool {
        self.is_any(&LINKER_ATTRIBUTES) && self.is_attribute_name()
    }

    /// Whether this is a `//!` or `/*!` comment.
    pub fn is_inner_doc(self) -> bool {
        self.kind() == TokenKind::DocComment && self.text()[2..].starts_with('!')
    }

    /// The first token from here on that is not part of an outer attribute or doc comment.
    pub fn after_attributes(mut self) -> Self {
        loop {
            match self.as_attribute() {
                Some(attribute) if !attribute.is_inner() => self = attribute.brackets.next(),
                _ if self.is_outer_doc() => self = self.next(),
                _ => return self,
            }
        }
    }

    /// The first token from here on that is not part of an inner attribute or doc comment.
    pub fn after_inner_attributes(mut self) -> Self {
        loop {
            match self.as_attribute() {
                Some(attribute) if attribute.is_inner() => self = attribute.brackets.next(),
                _ if self.is_inner_doc() => self = self.next(),
                _ => return self,
            }
        }
    }

    /// The inner attributes at the start of this group. For the missing token, those of the file.
    pub fn inner_attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let first = self.first_child();
        let end = first.after_inner_attributes();
        first.onwards().take_while(move |&token| token != end).filter_map(Self::as_attribute)
    }

    /// The start of the outer attributes and doc comments on this token, or the token if it has none.
    pub fn start_of_attributes(mut self) -> Self {
        loop {
            let before = self.previous();
            match before.as_attribute_brackets() {
                Some(attribute) if !attribute.is_inner() => self = attribute.hash,
                _ if before.is_outer_doc() => self = before,
                _ => return self,
            }
        }
    }

    /// Whether the token before this one lets an item or a statement start here. That token is the
    /// end of a statement, a block or an attribute, or is missing.
    pub(super) fn follows_statement(self) -> bool {
        let before = self.previous();
        before.is_any(&[NO_TOKEN, ";", "{"])
            || before.as_attribute_brackets().is_some()
            || before.is_inner_doc()
    }

    /// Whether this is the `name` of `#[name]`, `#[unsafe(name)]` or `#[cfg_attr(…, name)]`.
    fn is_attribute_name(self) -> bool {
        let wrapper = self.parent().previous();
        self.starts_entry()
            && (self.parent().as_attribute_brackets().is_some()
                || wrapper.is_any(&["unsafe", "cfg_attr"]) && wrapper.is_attribute_name())
    }

    fn is_outer_doc(self) -> bool {
        self.kind() == TokenKind::DocComment && !self.is_inner_doc()
    }
}
