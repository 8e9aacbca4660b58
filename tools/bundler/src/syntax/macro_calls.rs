//! Follows the calls from one `macro_rules!` to another. Macros are told apart by name alone.

use super::Token;
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// For each macro, the macros whose rules call it, and the other names that `as` gives it.
pub struct MacroCallers<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> MacroCallers<'a> {
    /// Reads the macro definitions among `tokens`, but only those whose name passes `include`.
    pub fn among(tokens: impl Iterator<Item = Token<'a>>, include: fn(Token) -> bool) -> Self {
        let mut callers = HashMap::<&str, Vec<&str>>::new();
        for token in tokens {
            if let Some(name) = token.defined_macro().filter(|&name| include(name)) {
                for called in token.flattened().filter_map(Token::called_name) {
                    callers.entry(called).or_default().extend(name.name());
                }
            } else if token.is("as") {
                callers.entry(token.previous().text()).or_default().extend(token.next().name());
            }
        }
        Self(callers)
    }

    /// These `macros`, and those that call one of them, directly or not.
    pub fn with_callers(&self, macros: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
        reachable(macros, |called| self.0.get(called).into_iter().flatten().copied())
    }
}

/// Of the macros that `tokens` define or rename, those whose rules hold a token that `is_sought`,
/// and those that call such a macro.
pub fn macros_that_reach<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
    is_sought: &dyn Fn(Token) -> bool,
) -> BTreeSet<&'a str> {
    let tokens = Vec::from_iter(tokens);
    let mut holders = Vec::new();
    for rules in &tokens {
        if let Some(name) = rules.defined_macro()
            && rules.flattened().any(is_sought)
        {
            holders.extend(name.name());
        }
    }
    MacroCallers::among(tokens.into_iter(), |_| true).with_callers(holders)
}
