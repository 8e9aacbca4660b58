//! Finds where an item starts and ends, and what it is called.

use super::attributes::Attribute;
use super::lexer::comments_in;
use super::path::Path;
use super::token::{Token, TokenKind, TokenRange};
use std::ops::Range;

const QUALIFIERS: [&str; 5] = ["async", "auto", "default", "safe", "unsafe"];

/// What an [`Item`] declares.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum ItemKind {
    Module,
    Use,
    ExternCrate,
    ExternBlock,
    Function,
    ConstOrStatic,
    /// A `struct` or a `union`.
    Struct,
    Enum,
    TypeAlias,
    Trait,
    Impl,
    MacroRules,
    MacroCall,
}

/// A declaration, or a macro call where a declaration can stand.
///
/// In `#[inline] pub const fn f() {}`, `first` is `#`, `head` is `pub`, `keyword` is `fn`, and
/// `last` is the group `{}`.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub kind: ItemKind,
    pub first: Token<'a>,
    /// The first token after the attributes and doc comments.
    pub head: Token<'a>,
    /// The word that decides the kind. For a macro call, this is the start of the macro's path.
    pub keyword: Token<'a>,
    /// A `;` or a group.
    pub last: Token<'a>,
}

impl<'a> Item<'a> {
    /// The item that starts at `first`. If the item has attributes, `first` is the first of them.
    pub fn starting_at(first: Token<'a>) -> Option<Self> {
        let head = first.after_attributes();
        let mut keyword = head;
        while is_modifier(keyword) {
            keyword = keyword.next();
        }
        let kind = kind_of(keyword)?;
        let last = match kind {
            ItemKind::MacroCall => arguments_after_path(keyword)?,
            ItemKind::MacroRules => {
                keyword.onwards().find(|token| token.kind() == TokenKind::Open)?
            }
            ItemKind::Use
            | ItemKind::ExternCrate
            | ItemKind::ConstOrStatic
            | ItemKind::TypeAlias => keyword.find_onwards(";")?,
            ItemKind::Impl => body_or_semicolon(keyword).filter(|last| last.is("{"))?,
            _ => body_or_semicolon(keyword)?,
        };
        let last = if last.is_any(&["(", "["]) { last.with_semicolon() } else { last };
        Some(Self { kind, first, head, keyword, last })
    }

    /// The item that `token` belongs to, as its keyword or as the `#` of one of its attributes.
    /// The `impl` of a type such as `impl Trait` belongs to no item.
    pub fn around(token: Token<'a>) -> Option<Self> {
        let mut first = token;
        while is_modifier(first.previous()) {
            first = first.previous();
        }
        first = first.start_of_attributes();
        // In a macro, an item can follow `$visibility` or `$(#[$attribute])*`.
        let before = first.previous();
        let follows_metavariable = before.is_metavariable()
            || before.is_any(&["*", "+", "?"]) && before.previous().is_metavariable();
        if first.follows_statement() || follows_metavariable {
            Self::starting_at(first)
        } else {
            None
        }
    }

    /// The item whose keyword is `keyword`.
    pub fn with_keyword(keyword: Token<'a>) -> Option<Self> {
        kind_of(keyword)?;
        Self::around(keyword).filter(|item| item.keyword == keyword)
    }

    /// The items from `first` to the end of its group. The list ends early at anything else.
    pub fn list(first: Token<'a>) -> impl Iterator<Item = Self> {
        std::iter::successors(Self::starting_at(first.after_inner_attributes()), |item| {
            Self::starting_at(item.last.next().onwards().find(|token| !token.is(";"))?)
        })
    }

    /// The items in a module, a trait or an impl.
    pub fn members(self) -> impl Iterator<Item = Self> {
        self.body().into_iter().flat_map(|body| Self::list(body.first_child()))
    }

    /// The token that names the item. In a macro, this may be the `$` of a metavariable.
    pub fn name_token(self) -> Option<Token<'a>> {
        let after = self.keyword.next();
        match self.kind {
            ItemKind::Use | ItemKind::ExternBlock | ItemKind::Impl | ItemKind::MacroCall => None,
            ItemKind::ExternCrate | ItemKind::MacroRules => Some(after.next()),
            // `static ref` is the syntax of `lazy_static!`.
            _ if after.is_any(&["mut", "ref"]) => Some(after.next()),
            _ => Some(after),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        self.name_token()?.name()
    }

    pub fn is_const_fn(self) -> bool {
        self.kind == ItemKind::Function
            && self.head.through(self.keyword).tokens().any(|token| token.is("const"))
    }

    /// The item's braces, or the group that holds a macro's rules or arguments.
    pub fn body(self) -> Option<Token<'a>> {
        let is_macro = matches!(self.kind, ItemKind::MacroRules | ItemKind::MacroCall);
        let last = if is_macro && self.last.is(";") { self.last.previous() } else { self.last };
        (last.kind() == TokenKind::Open).then_some(last)
    }

    /// The item's outer attributes.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let before_head = self.first.onwards().take_while(move |&token| token != self.head);
        before_head.filter_map(Token::as_attribute)
    }

    /// The item's first outer attribute of this name.
    pub fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| attribute.name().is(name))
    }

    /// The item's `#[cfg]` attributes, as text to put before another item.
    pub fn cfg_attributes(self) -> String {
        let mut text = String::new();
        for attribute in self.attributes().filter(|attribute| attribute.name().is("cfg")) {
            text += attribute.hash.through(attribute.brackets).text();
            text.push(' ');
        }
        text
    }

    pub fn range(self) -> TokenRange<'a> {
        self.first.through(self.last)
    }

    pub fn bytes(self) -> Range<usize> {
        self.range().bytes()
    }

    /// The item's tokens at every depth.
    pub fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        self.range().tokens()
    }

    /// The item's bytes, with the comments directly above it. Comments at the very start of a
    /// module are taken to describe the module, and are left out.
    pub fn bytes_with_comments(self) -> Range<usize> {
        let mut bytes = self.bytes();
        if !self.first.previous().exists() {
            return bytes;
        }
        let text = &self.first.source().text;
        for comment in comments_in(text, self.first.gap_before()).into_iter().rev() {
            let starts_line = text[..comment.start].trim_end_matches([' ', '\t']).ends_with('\n');
            let has_blank_line_below = text[comment.end..bytes.start].matches('\n').count() > 1;
            if !starts_line || has_blank_line_below {
                break;
            }
            bytes.start = comment.start;
        }
        bytes
    }
}

impl<'a> Token<'a> {
    /// The definition, if this is the keyword of a `#[macro_export] macro_rules!`.
    pub fn exported_macro(self) -> Option<Item<'a>> {
        if !self.is("macro_rules") {
            return None;
        }
        Item::with_keyword(self).filter(|item| item.attribute("macro_export").is_some())
    }

    /// The function whose body this group is.
    pub fn function_with_body(self) -> Option<Item<'a>> {
        let keyword = self.previous().backwards().find(|token| token.is_any(&["fn", "{", ";"]))?;
        Item::with_keyword(keyword).filter(|function| keyword.is("fn") && function.last == self)
    }

    /// Whether this is the group of `mod name { … }`.
    pub fn is_module_body(self) -> bool {
        self.is("{") && self.previous().with_dollar().previous().is("mod")
    }
}

/// Whether `token` is part of a visibility or a qualifier, as in `pub(crate) const unsafe fn`.
fn is_modifier(token: Token) -> bool {
    let next = token.next();
    match token.text() {
        "pub" => true,
        "(" => token.previous().is("pub"),
        "const" => next.is_any(&["fn", "extern"]) || next.is_any(&QUALIFIERS),
        "extern" => {
            let after_abi = next.onwards().find(|token| token.kind() != TokenKind::Literal);
            after_abi.is_some_and(|token| token.is("fn"))
        }
        _ if token.kind() == TokenKind::Literal => token.previous().is("extern"),
        word => QUALIFIERS.contains(&word) && next.kind() == TokenKind::Word,
    }
}

fn kind_of(keyword: Token) -> Option<ItemKind> {
    if keyword.is_metavariable() {
        return None;
    }
    let next = keyword.next();
    let is_named = next.kind() == TokenKind::Word || next.is("$");
    Some(match keyword.text() {
        "mod" if is_named => ItemKind::Module,
        // `use<'a>` is a bound, and `static move` starts a closure.
        "use" if !next.is("<") => ItemKind::Use,
        "const" | "static" if is_named && !next.is("move") => ItemKind::ConstOrStatic,
        "extern" if next.is("crate") => ItemKind::ExternCrate,
        "extern" => ItemKind::ExternBlock,
        "fn" if is_named => ItemKind::Function,
        "struct" | "union" if is_named => ItemKind::Struct,
        "enum" if is_named => ItemKind::Enum,
        "type" if is_named => ItemKind::TypeAlias,
        "trait" if is_named => ItemKind::Trait,
        "impl" => ItemKind::Impl,
        "macro_rules" if next.is("!") => ItemKind::MacroRules,
        _ if arguments_after_path(keyword).is_some() => ItemKind::MacroCall,
        _ => return None,
    })
}

/// The group of arguments, if `first` starts `path::to::name!(…)`.
fn arguments_after_path(first: Token) -> Option<Token> {
    let (_, name) = Path::read(first);
    name.macro_arguments()
}

/// The token that ends an item with a signature. Braces inside the signature are skipped: those
/// between `<` and `>` hold a constant, and those after a macro's name hold a type.
fn body_or_semicolon(keyword: Token) -> Option<Token> {
    let mut open_angles = 0;
    for token in keyword.onwards() {
        match token.text() {
            "<" => open_angles += 1,
            ">" => open_angles -= 1,
            ";" => return Some(token),
            "{" if open_angles <= 0 && token.called_macro().is_none() => return Some(token),
            _ => {}
        }
    }
    None
}
