//! Gives an edited solution the libraries as they were cut for it last time, if they still serve.
//!
//! Finding the cuts takes many compilations, one after another. Proving the old ones right takes a
//! few, side by side. That the file compiles is no proof: without one method, macro rule or constant,
//! new code can resolve to another. So the file must also compile to the same code as the draft.

mod last_cut;
mod same_code;
mod unseen;

pub use last_cut::{CutStore, LastCut};

use crate::draft::{Draft, Drafter};
use crate::rustc::{Goal, Report};
use crate::source::{Edits, Source};
use crate::syntax::Tokens;
use crate::{check, editions, format, parallel, prune};
use anyhow::{Context, Result, ensure};
use unseen::Unseen;

/// Returns the solution of `draft` with the libraries of `last`, after it has built that as the
/// program. Any error means only that the cuts must be found again.
pub fn with_last_cut(drafter: &Drafter, draft: &Draft, last: LastCut) -> Result<Source> {
    let (Drafter { graph, compiler, .. }, Draft { file: whole, nesting, .. }) = (drafter, draft);
    let tokens = Tokens::of(whole)?;
    let unseen = Unseen::in_solution(graph, nesting, &tokens);
    ensure!(unseen.untested == last.unseen.untested, "no build here compiles the edit");
    let mut edits = Edits::default();
    edits.replace(nesting.wrapper_in(&tokens).context("no libraries")?.bytes(), last.libraries);
    // The edit may have left some of them unused.
    let file = prune::prune(nesting, &whole.edited(edits)?, draft.granularity)?;
    let file = format::fit(graph, nesting, file)?;

    let code_of = |file: &Source| -> Result<String> {
        let reports = compiler.compile(file, Goal::SitesCode)?;
        Ok(std::fs::read_to_string(&reports[0].output)?)
    };
    let code_of_draft = || {
        let migrated = if last.has_lint_fixes {
            editions::apply_lints(graph, compiler, nesting, whole)?
        } else {
            whole.clone()
        };
        code_of(&check::compile_and_fix(compiler, nesting, migrated, Goal::SitesCode)?)
    };
    let code_of_file = || {
        let code = code_of(&file)?;
        let needs_no_fix = unseen.macro_calls == last.unseen.macro_calls
            || editions::apply_lints(graph, compiler, nesting, &file)?.text == file.text;
        needs_no_fix.then_some(code).context("an edition's lint has a new finding")
    };
    let (reports, (of_draft, of_file)) = parallel::join(
        || compiler.compile(&file, Goal::Program),
        || parallel::join(code_of_draft, code_of_file),
    );
    ensure!(!reports?.iter().any(Report::has_errors), "it does not compile");
    ensure!(same_code::is_part_of(&of_file?, &of_draft?), "it compiles to other code");
    Ok(file)
}
