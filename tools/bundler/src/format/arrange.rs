//! Applies the formatting passes, and decides whether the libraries go above or below the solution.

use super::{credit, docs, indent};
use crate::nest::Nesting;
use crate::resolve::CrateGraph;
use crate::source::{Edits, Source};
use crate::syntax::{Item, ItemKind, Token, Tokens};
use anyhow::Result;
use std::collections::HashSet;

/// Makes a pruned file fit to read and to compile.
pub fn tidy(graph: &CrateGraph, nesting: &Nesting, file: &Source) -> Result<Source> {
    let file = file.edited(docs::strip(graph, nesting, &Tokens::of(file)?))?;
    let tokens = Tokens::of(&file)?;
    let Some(wrapper) = nesting.wrapper_in(&tokens) else { return Ok(file) };
    let mut edits = Edits::default();
    for library in nesting.libraries_in(&tokens) {
        let krate = &graph.crates[library.id];
        let body = library.module.last;
        edits.insert(body.start() + 1, format!("\n{}", credit::heading(krate).trim_end()));
        indent::indent(body, krate.is_local(), &mut edits);
    }
    add_root_extern_crates(nesting, wrapper, &mut edits);
    order_for_macros(nesting, file.edited(edits)?)
}

fn add_root_extern_crates(nesting: &Nesting, wrapper: Item, edits: &mut Edits) {
    for (name, item) in &nesting.root_extern_crates {
        // Pruning may have removed every use of `alloc`. Other crates are here for their macros,
        // which code calls without naming the crate.
        if name != "alloc" || wrapper.tokens().any(|token| token.is(name)) {
            edits.insert(wrapper.bytes_with_comments().start - 1, item);
        }
    }
}

/// Moves the libraries above the solution, if they could otherwise call one of its macros. A
/// `macro_rules!` is in scope for all text below it, so the solution's own `println!` would be.
fn order_for_macros(nesting: &Nesting, file: Source) -> Result<Source> {
    let tokens = Tokens::of(&file)?;
    let Some(wrapper) = nesting.wrapper_in(&tokens) else { return Ok(file) };
    let macros = macros_of_solution(nesting, &tokens);
    let may_call_one = |token: Token| {
        token.name().is_some_and(|name| macros.contains(name))
            && !token.is_qualified()
            && (token.next().is("!") || token.is_in_macro_arguments() || token.previous().is("use"))
    };
    if !wrapper.tokens().any(may_call_one) {
        return Ok(file);
    }
    let bytes = wrapper.bytes_with_comments();
    let mut libraries = Source::from("\n// The solution is below.\n");
    libraries.push_slice(&file, bytes.clone());
    libraries.push("\n\n");
    let mut edits = Edits::default();
    edits.insert(tokens.first().after_inner_attributes().gap_before().start, libraries);
    edits.remove(bytes);
    file.edited(edits)
}

/// The names of the solution's macros that may still be in scope at its end.
fn macros_of_solution<'a>(nesting: &Nesting, tokens: &'a Tokens) -> HashSet<&'a str> {
    let mut macros = HashSet::new();
    for item in Item::list(tokens.first()).filter(|item| !nesting.is_wrapper(*item)) {
        if matches!(item.kind, ItemKind::Module | ItemKind::MacroRules | ItemKind::MacroCall) {
            macros.extend(item.tokens().filter_map(|token| token.defined_macro()?.name()));
        }
    }
    macros
}
