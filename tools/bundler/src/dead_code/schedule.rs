//! Decides which passes to run. Each takes seconds, so a file gets only those that it needs to fit.

use super::instances;
use super::lints::{self, DeadMacroCalls};
use super::remover::Remover;
use crate::draft::{Draft, Drafter};
use crate::format;
use crate::refusal::Refusal;
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;
use judge_shared::Progress;

/// Returns the file of `draft`, which must compile, with less unused library code.
pub fn remove_dead_code(drafter: &Drafter, draft: &Draft) -> Result<Source> {
    let remover = &Remover::new(drafter, draft);
    let (file, progress) = (draft.file.clone(), drafter.progress);
    if draft.nesting.wrapper_in(&Tokens::of(&file)?).is_none() {
        return Ok(file);
    }
    progress.set("removing what rustc calls unused");
    if remover.fits(&file) {
        // A usual solution gets one round, whose check also serves as the bundle's final check.
        return or_unchanged(lints::run_once(remover, &file), file, progress);
    }
    let file =
        or_unchanged(lints::run_repeatedly(remover, &file, DeadMacroCalls::Keep), file, progress)?;
    if remover.fits(&format::squeeze(&draft.nesting, &file)?) || !remover.can_afford(&file) {
        return Ok(file);
    }
    progress.set("removing what the program never instantiates");
    or_unchanged(instances::run(remover, &file), file, progress)
}

/// The result of a pass, or else the `unchanged` file and a note that says why the pass failed.
fn or_unchanged(result: Result<Source>, unchanged: Source, progress: &Progress) -> Result<Source> {
    match result {
        Err(error) if !error.is::<Refusal>() => {
            let message = error.to_string();
            let reason = message.lines().next().unwrap_or_default();
            progress
                .print(format!("note: the file keeps some unused library code, since {reason}"));
            Ok(unchanged)
        }
        result => result,
    }
}
