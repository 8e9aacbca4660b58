//! Searches the `macro_rules!` of several crates. Macros are told apart by name alone.

use crate::graph::reachable;
use crate::source::Source;
use crate::syntax::{Token, Tokens};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};

/// The macros whose rules hold a token that `is_sought`, and those that call such a macro.
pub fn macros_that_reach<'a>(
    sources: impl IntoIterator<Item = &'a Source>,
    is_sought: impl Fn(Token) -> bool,
) -> Result<BTreeSet<String>> {
    let mut holders = Vec::new();
    let mut callers = HashMap::<String, Vec<String>>::new();
    for source in sources {
        for token in Tokens::of(source)?.all() {
            if let Some(name) = token.defined_macro().and_then(Token::name) {
                if token.flattened().any(&is_sought) {
                    holders.push(name.to_owned());
                }
                for called in token.flattened().filter_map(Token::called_macro) {
                    callers.entry(called.text().into()).or_default().push(name.into());
                }
            } else if token.is("as")
                && let Some(alias) = token.next().name()
            {
                callers.entry(token.previous().text().into()).or_default().push(alias.into());
            }
        }
    }
    let macros = reachable(&holders, |called| callers.get(called).into_iter().flatten());
    Ok(macros.into_iter().cloned().collect())
}
