//! Follows the calls from one `macro_rules!` to another. Macros are told apart by name alone.

use super::token::Token;
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// Of the macros that `tokens` define or rename, those whose rules hold a token that `is_sought`,
/// and those that call such a macro.
pub fn macros_that_reach<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
    is_sought: &dyn Fn(Token) -> bool,
) -> BTreeSet<&'a str> {
    let mut holders = Vec::new();
    let mut callers = HashMap::<&str, Vec<&str>>::new();
    for token in tokens {
        if let Some(name) = token.defined_macro().and_then(Token::name) {
            if token.flattened().any(is_sought) {
                holders.push(name);
            }
            for called in token.flattened().filter_map(Token::called_macro) {
                callers.entry(called.text()).or_default().push(name);
            }
        } else if token.is("as")
            && let Some(alias) = token.next().name()
        {
            callers.entry(token.previous().text()).or_default().push(alias);
        }
    }
    reachable(holders, |called| callers.get(called).into_iter().flatten().copied())
}
