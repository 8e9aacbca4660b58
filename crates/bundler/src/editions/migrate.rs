//! Runs rustc's migration lints on the libraries, and applies their suggestions.

use super::changes::{CHANGES, Change, Downgrade, advice_to_upgrade};
use super::fragments;
use crate::cargo::Edition;
use crate::nest::{Library, Nesting};
use crate::refusal::Refusal;
use crate::resolve::CrateGraph;
use crate::rustc::{Compiler, Diagnostic, Fixes, Suggestion};
use crate::source::Source;
use crate::syntax::{Token, Tokens};
use anyhow::{Context, Result, bail};

/// Returns `file` with each library changed so that it keeps its meaning in the solution's edition.
pub fn migrate(
    graph: &CrateGraph,
    compiler: &Compiler,
    nesting: &Nesting,
    file: Source,
) -> Result<Source> {
    let tokens = Tokens::of(&file)?;
    let libraries = nesting.libraries_in(&tokens);
    fragments::check(graph, &tokens, &libraries)?;

    let bundle_edition = graph.solution().edition();
    let edition_of = |library: &Library| graph.crates[library.id].edition();
    let affects =
        |change: &Change, library: &Library| change.separates(edition_of(library), bundle_edition);
    let mut changes = Vec::new();
    for change in &CHANGES {
        let mut affected = libraries.iter().filter(|library| affects(change, library));
        if affected.any(|library| library.module.tokens().any(change.may_show_at)) {
            changes.push(change);
        }
    }
    if changes.is_empty() {
        return Ok(file);
    }

    let mut fixes = Fixes::default();
    for finding in run_lints(compiler, nesting, &tokens, &changes)? {
        if let Some(change) = changes.iter().find(|change| change.lint == finding.code())
            && let Some(byte) = finding.primary_bytes().next().map(|bytes| bytes.start)
            && let Some(library) = libraries.iter().find(|library| library.contains(byte))
            && affects(change, library)
        {
            let token = tokens.at_byte(byte);
            let suggestion = if edition_of(library) < bundle_edition {
                upgrade(change, &finding, token)?
            } else {
                downgrade(change, &finding, token)?
            };
            if let Some(suggestion) = suggestion {
                fixes.add(suggestion);
            }
        }
    }
    file.edited(fixes.into_edits())
}

/// The findings of the lints for these `changes`, in an edition that comes before all of them.
fn run_lints(
    compiler: &Compiler,
    nesting: &Nesting,
    tokens: &Tokens,
    changes: &[&Change],
) -> Result<Vec<Diagnostic>> {
    let needs_2018 = changes.iter().any(|change| change.edition == Edition::E2021);
    let edition = if needs_2018 { Edition::E2018 } else { Edition::E2021 };
    let lints: Vec<&str> = changes.iter().map(|change| change.lint).collect();
    let mut report = compiler.lint(tokens.source, edition, &lints)?;
    if report.has_errors() {
        // Some lints run only on a file without errors, and the solution may need a later edition.
        let libraries = without_solution(nesting, tokens)?;
        report.diagnostics.extend(compiler.lint(&libraries, edition, &lints)?.diagnostics);
    }
    Ok(report.diagnostics)
}

/// The file with blanks in place of the solution, so that each library byte keeps its position.
fn without_solution(nesting: &Nesting, tokens: &Tokens) -> Result<Source> {
    let wrapper = nesting.wrapper_in(tokens).context("the file has no libraries")?;
    let bytes = wrapper.bytes_with_comments();
    let mut text = " ".repeat(bytes.start) + &tokens.source.text[bytes];
    if nesting.root_extern_crates.contains_key("alloc") {
        text += "extern crate alloc;";
    }
    text += " fn main() {}";
    Ok(text.into())
}

/// The fix for a finding that starts at `token`, in a library that is older than the solution.
fn upgrade(change: &Change, finding: &Diagnostic, token: Token) -> Result<Option<Suggestion>> {
    // For a closure, rustc's fix would name the caller's variable, which the macro cannot see.
    if let Downgrade::Refuse(what) = change.downgrade
        && captures_a_metavariable(token)
    {
        let refusal = Refusal::at(&token.location(), what, "the variable is a macro's argument");
        bail!(refusal.with_edit("bind it with `let` inside the macro"));
    }
    Ok(finding.suggestions().next())
}

/// The fix for a finding that starts at `token`, in a library that is newer than the solution.
fn downgrade(change: &Change, finding: &Diagnostic, token: Token) -> Result<Option<Suggestion>> {
    match change.downgrade {
        Downgrade::LeaveAsItIs => Ok(None),
        Downgrade::ApplyLastSuggestion => Ok(finding.suggestions().last()),
        Downgrade::Refuse(what) => {
            bail!(Refusal::at(&token.location(), what, &advice_to_upgrade(change.edition)))
        }
    }
}

/// Whether the closure that starts at `first` uses a metavariable, other than as in `value.$field`.
fn captures_a_metavariable(first: Token) -> bool {
    let mut tokens = first.rest_of_statement().tokens();
    tokens.any(|token| token.is_metavariable() && !token.previous().follows_dot())
}
