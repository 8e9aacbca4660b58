//! Refuses a macro call that would match another rule in the solution's edition.
//!
//! `$e:expr` and `$p:pat` match less in earlier editions, which have no way to spell the wider
//! fragment. A newer library's macro could then pass over the right rule, and match a later one.

use super::changes::advice_to_upgrade;
use crate::cargo::Edition;
use crate::nest::Library;
use crate::refusal::Refusal;
use crate::resolve::CrateGraph;
use crate::syntax::{MacroCallers, NO_TOKEN, Token, Tokens};
use anyhow::{Result, bail};
use std::collections::BTreeSet;

/// A fragment specifier that matches more from `edition` on.
struct WidenedFragment {
    specifier: &'static str,
    edition: Edition,
    /// Whether a token in a macro's arguments is part of syntax that only the wider fragment matches.
    is_new_syntax: fn(Token) -> bool,
}

const WIDENED_FRAGMENTS: [WidenedFragment; 2] = [
    WidenedFragment {
        specifier: "expr",
        edition: Edition::E2024,
        is_new_syntax: is_new_expression,
    },
    WidenedFragment { specifier: "pat", edition: Edition::E2021, is_new_syntax: is_or_pattern },
];

/// Fails if any call in the file needs a fragment that the solution's edition does not have.
pub fn check(graph: &CrateGraph, tokens: &Tokens, libraries: &[Library]) -> Result<()> {
    for fragment in &WIDENED_FRAGMENTS {
        if graph.solution().edition() >= fragment.edition {
            continue;
        }
        let mut at_risk = Vec::new();
        for library in libraries {
            if graph.crates[library.id].edition() >= fragment.edition {
                at_risk.extend(macros_at_risk(library, fragment));
            }
        }
        if !at_risk.is_empty() {
            // A macro that takes plain tokens may pass them on.
            let forwarding =
                MacroCallers::among(tokens.all(), |name| has_fragment(name.next(), "tt"));
            check_calls(tokens, &forwarding.with_callers(at_risk), fragment)?;
        }
    }
    Ok(())
}

fn macros_at_risk<'a>(library: &Library<'a>, fragment: &WidenedFragment) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rules in library.module.tokens() {
        if let Some(name) = rules.defined_macro()
            && can_match_later_rule(rules, fragment)
        {
            names.extend(name.name());
        }
    }
    names
}

/// Whether a rule with the fragment has another rule after it, and no rule before it that spells
/// out the new syntax. If it is the last rule, a call that it misses is a compile error.
fn can_match_later_rule(rules: Token, fragment: &WidenedFragment) -> bool {
    let mut matchers = rules.macro_rules().map(|rule| rule.matcher);
    while let Some(matcher) = matchers.next() {
        if has_fragment(matcher, fragment.specifier) {
            return matchers.next().is_some();
        }
        let is_new_syntax =
            |token: Token| token.is_any(&["_", "const", "|"]) && !token.is_metavariable();
        if matcher.flattened().any(is_new_syntax) {
            return false;
        }
    }
    false
}

fn check_calls(tokens: &Tokens, macros: &BTreeSet<&str>, fragment: &WidenedFragment) -> Result<()> {
    for name in tokens.all() {
        if let Some(arguments) = name.macro_arguments()
            && name.name().is_some_and(|name| macros.contains(name))
            && let Some(token) = arguments.children().find(|&token| (fragment.is_new_syntax)(token))
        {
            let what =
                format!("`{}` as a `{}` of `{}!`", token.text(), fragment.specifier, name.text());
            bail!(Refusal::at(&name.location(), &what, &advice_to_upgrade(fragment.edition)));
        }
    }
    Ok(())
}

fn has_fragment(group: Token, specifier: &str) -> bool {
    group.flattened().any(|token| token.fragment_specifier() == Some(specifier))
}

/// Whether `token` starts an argument that is `_` or `const { … }`.
fn is_new_expression(token: Token) -> bool {
    let starts_argument = token.previous().is_any(&[NO_TOKEN, ",", ";", "=>"]);
    let is_underscore = token.is("_") && token.next().is_any(&[NO_TOKEN, ",", ";"]);
    let is_const_block = token.is("const") && token.next().is("{");
    starts_argument && (is_underscore || is_const_block)
}

/// Whether `token` is a `|` that is not half of a `||`.
fn is_or_pattern(token: Token) -> bool {
    token.is("|") && !token.next().is("|") && !token.previous().is("|")
}
