//! Runs rustc's migration lints on the libraries, and applies their suggestions.

use super::changes::{CHANGES, Change, Downgrade, advice_to_upgrade};
use super::code_editions::CodeEditions;
use super::{fragments, temporaries};
use crate::cargo::Edition;
use crate::nest::Nesting;
use crate::refusal::Refusal;
use crate::resolve::CrateGraph;
use crate::rustc::{Compiler, Diagnostic, Fixes, Replacement, Suggestion};
use crate::source::Source;
use crate::syntax::{Token, Tokens};
use anyhow::{Context, Result, bail};

/// Returns `file` with the changes that its tokens alone call for. [`apply_lints`] makes the rest.
pub fn rewrite(graph: &CrateGraph, nesting: &Nesting, file: Source) -> Result<Source> {
    let tokens = Tokens::of(&file)?;
    let libraries = nesting.libraries_in(&tokens);
    fragments::check(graph, &tokens, &libraries)?;
    file.edited(temporaries::rewrite(&tokens, &CodeEditions { graph, libraries: &libraries }))
}

/// Returns `file` with each library changed so that it keeps its meaning in the solution's edition.
pub fn apply_lints(
    graph: &CrateGraph,
    compiler: &Compiler,
    nesting: &Nesting,
    file: &Source,
) -> Result<Source> {
    let tokens = Tokens::of(file)?;
    let editions = CodeEditions { graph, libraries: &nesting.libraries_in(&tokens) };
    let may_show = |change: &&Change| {
        tokens
            .all()
            .any(|token| (change.may_show_at)(token) && editions.differ_at(token, change.edition))
    };
    let changes: Vec<&Change> = CHANGES.iter().filter(may_show).collect();
    if changes.is_empty() {
        return Ok(file.clone());
    }

    let mut fixes = Fixes::default();
    for finding in run_lints(compiler, nesting, &tokens, &changes)? {
        if let Some(change) = changes.iter().find(|change| change.lint == finding.code())
            && let Some(token) =
                finding.primary_bytes().next().map(|bytes| tokens.at_byte(bytes.start))
            && editions.differ_at(token, change.edition)
        {
            let is_older = editions.of(token) < editions.of_file();
            if let Some(suggestion) = fix_for(change, &finding, token, is_older)? {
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
    if report.has_errors() && nesting.wrapper_in(tokens).is_some() {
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

/// The fix for a finding that starts at `token`, in a library that is older or newer than the solution.
fn fix_for(
    change: &Change,
    finding: &Diagnostic,
    token: Token,
    is_older: bool,
) -> Result<Option<Suggestion>> {
    match change.downgrade {
        Downgrade::RefuseOwnDestructors => {
            refuse_own_destructors(change, finding, token).map(|()| None)
        }
        // For a closure, rustc's fix would name the caller's variable, which the macro cannot see.
        Downgrade::Refuse(what) if is_older && captures_a_metavariable(token) => {
            let refusal =
                Refusal::at(&token.location(), what, "the variable is a macro's argument");
            bail!(refusal.with_edit("bind it with `let` inside the macro"))
        }
        _ if is_older => Ok(finding.suggestions().next()),
        Downgrade::LeaveAsItIs => Ok(None),
        Downgrade::ApplyLastSuggestion => Ok(finding.suggestions().last()),
        Downgrade::Refuse(what) => {
            bail!(Refusal::at(&token.location(), what, &advice_to_upgrade(change.edition)))
        }
        Downgrade::FormatMessage => Ok(token.string_value().map(|_| {
            let text = format!("\"{{}}\", format_args!({})", token.text());
            let replacement = Replacement { start: token.start(), end: token.end(), text };
            Suggestion { is_machine_applicable: true, replacements: vec![replacement] }
        })),
    }
}

/// Refuses a change in the order of two destructors, if the program could notice it. That takes one
/// destructor from the file, and a second that is also from the file or releases a borrow or a lock.
/// The finding has a note for each destructor that is not generic.
fn refuse_own_destructors(change: &Change, finding: &Diagnostic, token: Token) -> Result<()> {
    let notes = finding.children.iter().filter(|note| note.message.ends_with("custom destructor"));
    let (of_temporary, of_local): (Vec<_>, Vec<_>) =
        notes.partition(|note| note.message.starts_with("`#"));
    let is_own = |note: &&Diagnostic| note.primary_bytes().next().is_some();
    if !of_temporary.is_empty()
        && !of_local.is_empty()
        && of_temporary.iter().chain(&of_local).any(is_own)
    {
        let reason = format!(
            "editions before {} drop it after the block's variables, and later editions drop it before them",
            change.edition
        );
        let refusal = Refusal::at(&token.location(), "a temporary at the end of a block", &reason);
        bail!(refusal.with_edit("bind it with `let`, or give the library the solution's edition"));
    }
    Ok(())
}

/// Whether the closure that starts at `first` uses a metavariable, other than as in `value.$field`.
fn captures_a_metavariable(first: Token) -> bool {
    let mut tokens = first.rest_of_statement().tokens();
    tokens.any(|token| token.is_metavariable() && !token.previous().follows_dot())
}
