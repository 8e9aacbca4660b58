//! Gives a problem the crates that its code names, so that writing `use` is enough.
//!
//! `offer` finds the crate behind a name, and `manifest` adds its line.

mod manifest;
mod offer;

use anyhow::Result;
use judge_project::{MissingCrate, Problem};
use manifest::Section;
use std::collections::BTreeSet;

/// Adds those of the `missing` crates that are on offer and resolve. Returns whether there were any.
/// `announce` gets each one's line, and cargo's complaint if it is not added.
pub fn add_missing(
    problem: &Problem,
    missing: BTreeSet<MissingCrate>,
    announce: &mut dyn FnMut(&str, Option<&str>),
) -> Result<bool> {
    let mut has_added = false;
    for MissingCrate { is_for_example, name } in missing {
        let section = if is_for_example { Section::DevDependencies } else { Section::Dependencies };
        if let Some(dependency) = offer::named(problem, &name, section)
            && !manifest::has(problem, section, &dependency.key)?
        {
            // Under `watch`, editing the manifest is a save that ends this run, so the edit comes last.
            let complaint = manifest::try_out(problem, section, &dependency)?;
            announce(&dependency.line, complaint.as_deref());
            if complaint.is_none() {
                manifest::add(problem, section, &dependency)?;
                has_added = true;
            }
        }
    }
    Ok(has_added)
}

/// Adds the workspace's dependencies that the `source` of a new example seems to use. An editor
/// then knows them before anything is built.
pub fn add_for_example(problem: &Problem, source: &str) -> Result<()> {
    let is_in_path = |character: char| character.is_alphanumeric() || "_:".contains(character);
    let paths = source.split(|character| !is_in_path(character));
    for (name, _) in paths.filter_map(|path| path.split_once("::")) {
        if let Some(dependency) = offer::in_root_manifest(problem, name)
            && !manifest::has(problem, Section::DevDependencies, &dependency.key)?
            && manifest::try_out(problem, Section::DevDependencies, &dependency)?.is_none()
        {
            manifest::add(problem, Section::DevDependencies, &dependency)?;
        }
    }
    Ok(())
}
