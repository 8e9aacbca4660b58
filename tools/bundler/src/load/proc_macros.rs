//! Lists the macros of a procedural macro crate, by reading its root file.

use crate::resolve::Crate;
use crate::source::Source;
use crate::syntax::{Attribute, Item, ItemKind, Token, Tokens};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// How a procedural macro is called.
#[derive(Clone, Copy, PartialEq)]
pub enum MacroKind {
    /// `name!(…)`
    FunctionLike,
    /// `#[name]`
    Attribute,
    /// `#[derive(Name)]`
    Derive,
}

impl MacroKind {
    /// The kind of macro that `attribute` declares, if it is `#[proc_macro]` or the like.
    pub fn declared_by(attribute: Attribute) -> Option<Self> {
        match attribute.name().text() {
            "proc_macro" => Some(Self::FunctionLike),
            "proc_macro_attribute" => Some(Self::Attribute),
            "proc_macro_derive" => Some(Self::Derive),
            _ => None,
        }
    }
}

/// The macros that a procedural macro crate exports.
#[derive(Default)]
pub struct ExportedMacros {
    pub kinds: BTreeMap<String, MacroKind>,
    /// The attributes that its derives read, such as `#[serde]`. They are errors without the derive.
    pub helper_attributes: BTreeSet<String>,
}

impl ExportedMacros {
    pub fn of(krate: &Crate) -> Result<Self> {
        let source = krate.read_root()?;
        let tokens = Tokens::of(&source)?;
        let mut macros = Self::default();
        for attribute in tokens.all().filter_map(Token::as_attribute) {
            let Some(kind) = MacroKind::declared_by(attribute) else { continue };
            match declared_name(attribute, kind) {
                Some(name) => macros.add_declared(name, kind, attribute),
                None => macros.add_guesses(&tokens, kind),
            }
        }
        Ok(macros)
    }

    /// A crate with a `macro_rules!` for each macro. It stands in for the real crate, so that imports
    /// resolve and pruning can tell which macros are used. No call matches its rule, so a call that
    /// only a macro spells out, as `$name!()` does, is an error and does not silently vanish.
    pub fn placeholders(&self) -> Source {
        let mut text = String::new();
        for name in self.kinds.keys() {
            text += &format!(
                "#[macro_export]\nmacro_rules! {name} {{ (call_it_directly) => {{}}; }}\n"
            );
        }
        text.into()
    }

    fn add_declared(&mut self, name: &str, kind: MacroKind, attribute: Attribute) {
        self.kinds.insert(name.into(), kind);
        // The helpers are listed as in `#[proc_macro_derive(Name, attributes(one, two))]`.
        for helper in attribute.arguments().children().flat_map(Token::children) {
            self.helper_attributes.extend(helper.name().map(String::from));
        }
    }

    /// Covers macros that a `macro_rules!` declares, whose names are among the arguments of its
    /// calls. A derive's name is capitalised, and that of any other macro is not.
    fn add_guesses(&mut self, tokens: &Tokens, kind: MacroKind) {
        let calls = Item::list(tokens.first()).filter(|item| item.kind == ItemKind::MacroCall);
        for arguments in calls.filter_map(Item::body) {
            for word in arguments.children().filter_map(Token::name) {
                if word.starts_with(char::is_uppercase) == (kind == MacroKind::Derive) {
                    self.kinds.insert(word.into(), kind);
                } else {
                    self.helper_attributes.insert(word.into());
                }
            }
        }
    }
}

/// The name of the macro that `attribute` declares. `None` if a metavariable gives the name.
fn declared_name(attribute: Attribute<'_>, kind: MacroKind) -> Option<&str> {
    let token = match kind {
        MacroKind::Derive => attribute.arguments().children().next()?,
        _ => attribute.hash.find_onwards("fn")?.next(),
    };
    token.name()
}
