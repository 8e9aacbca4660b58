//! Keeps each binary's cut libraries in `target/bundler-cuts/`.

use super::unseen::Unseen;
use crate::draft::Draft;
use crate::format;
use crate::prune::Granularity;
use crate::resolve::{CrateGraph, CrateId, SOLUTION};
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;
use judge_files::{FileStamp, digest};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What is kept of a bundle.
#[derive(Deserialize, Serialize)]
pub struct LastCut {
    key: String,
    /// The module that holds all the libraries, before any squeezing.
    pub(super) libraries: Source,
    pub granularity: Granularity,
    pub(super) has_lint_fixes: bool,
    pub(super) unseen: Unseen,
}

/// The place of one binary's [`LastCut`].
pub struct CutStore<'a> {
    graph: &'a CrateGraph,
    path: PathBuf,
    /// A digest of all that a cut was made from, apart from the solution.
    key: String,
}

impl<'a> CutStore<'a> {
    pub fn new(graph: &'a CrateGraph, sources: &BTreeMap<CrateId, Source>) -> Self {
        let solution = graph.solution();
        let name = digest((&solution.package.id, &solution.target.name));
        let libraries = Vec::from_iter(sources.iter().filter(|&(&id, _)| id != SOLUTION).map(
            |(&id, source)| {
                let krate = &graph.crates[id];
                (source, &krate.package.id, krate.edition(), format::heading(krate))
            },
        ));
        let bundler = std::env::current_exe().ok().and_then(|path| FileStamp::of(&path));
        let bundler = bundler.map(|stamp| stamp.modified);
        let key =
            digest((libraries, solution.edition(), &graph.settings, &graph.rustc_version, bundler));
        Self { graph, path: graph.target_folder.join("bundler-cuts").join(name), key }
    }

    pub fn read(&self) -> Option<LastCut> {
        let last: LastCut =
            serde_json::from_str(&std::fs::read_to_string(&self.path).ok()?).ok()?;
        (last.key == self.key).then_some(last)
    }

    /// Keeps the libraries of `cut`, which was made from `draft`. A folder that cannot be written is
    /// no error, since that only makes the next bundle slower.
    pub fn write(&self, draft: &Draft, cut: &Source) -> Result<()> {
        let tokens = Tokens::of(cut)?;
        let Some(wrapper) = draft.nesting.wrapper_in(&tokens) else { return Ok(()) };
        let last = LastCut {
            key: self.key.clone(),
            libraries: cut.slice(wrapper.bytes()),
            granularity: draft.granularity,
            has_lint_fixes: draft.has_lint_fixes,
            unseen: Unseen::in_solution(self.graph, &draft.nesting, &Tokens::of(&draft.file)?),
        };
        _ = judge_files::replace(&self.path, serde_json::to_vec(&last)?);
        Ok(())
    }
}
