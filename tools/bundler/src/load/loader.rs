//! Decides which crates to read, and holds their texts.

use super::build_scripts::BuildScripts;
use super::callers;
use super::files::{CrateArgument, CrateReader, Findings};
use super::preludes::{self, PRELUDE_OF_CRATES, PRELUDE_OF_TRAITS};
use super::proc_macros::ExportedMacros;
use crate::resolve::{CrateGraph, CrateId, SOLUTION};
use crate::source::Source;
use crate::syntax::{Token, Tokens, macros_that_reach};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// Loads crates on demand. A dependency that no code names is never read, and costs nothing.
pub struct Loader<'a> {
    graph: &'a CrateGraph,
    scripts: BuildScripts<'a>,
    sources: BTreeMap<CrateId, Source>,
    /// The crates that code names, and that may still have to be loaded.
    queue: BTreeSet<CrateId>,
    /// The crates with an exported macro that `callers` has yet to evaluate.
    with_caller_dependent_macros: BTreeSet<CrateId>,
}

impl<'a> Loader<'a> {
    pub fn new(graph: &'a CrateGraph) -> Self {
        Self {
            graph,
            scripts: BuildScripts::new(graph),
            sources: BTreeMap::new(),
            queue: BTreeSet::new(),
            with_caller_dependent_macros: BTreeSet::new(),
        }
    }

    /// Loads the solution, and every crate that it names, directly or not.
    pub fn load(&mut self) -> Result<()> {
        self.queue.insert(SOLUTION);
        self.load_queued_crates()
    }

    /// The crates that code names, as far as loading has come.
    pub fn named_crates(&self) -> impl Iterator<Item = CrateId> {
        self.sources.keys().chain(&self.queue).copied()
    }

    /// The text of the solution, and of each library that a loaded crate names.
    pub fn sources(&self) -> &BTreeMap<CrateId, Source> {
        &self.sources
    }

    /// The result of [`macros_that_reach`] for all loaded crates.
    pub fn macros_that_reach(&self, is_sought: &dyn Fn(Token) -> bool) -> Result<BTreeSet<String>> {
        let crates: Vec<Tokens> = self.sources.values().map(Tokens::of).collect::<Result<_>>()?;
        let names = macros_that_reach(crates.iter().flat_map(Tokens::all), is_sought);
        Ok(names.into_iter().map(String::from).collect())
    }

    /// Replaces a crate's text with one in which procedural macros are expanded. Their output is
    /// loaded like any other code, since it can hold a `cfg` or name another crate.
    pub fn replace(&mut self, id: CrateId, expanded: Source) -> Result<()> {
        self.add_crate(id, expanded)?;
        self.load_queued_crates()
    }

    fn load_queued_crates(&mut self) -> Result<()> {
        // A prelude can name further crates.
        while !self.queue.is_empty() {
            let new_crates = self.read_queued_crates()?;
            self.spell_out_preludes(new_crates)?;
        }
        for id in std::mem::take(&mut self.with_caller_dependent_macros) {
            let source = callers::evaluate_exported_macros(id, &self.sources, &self.scripts)?;
            self.sources.insert(id, source);
        }
        Ok(())
    }

    /// Returns the crates that were read, each with the dependencies that its code may give to macros.
    fn read_queued_crates(&mut self) -> Result<BTreeMap<CrateId, Vec<CrateArgument>>> {
        let mut new_crates = BTreeMap::new();
        // A crate stays in the queue until it is loaded, so that it counts as named if it fails.
        while let Some(&id) = self.queue.first() {
            if self.sources.contains_key(&id) {
                self.queue.remove(&id);
                continue;
            }
            let krate = &self.graph.crates[id];
            if krate.target.is_proc_macro() {
                self.sources.insert(id, ExportedMacros::of(krate)?.placeholders());
            } else if krate.is_getrandom() {
                // The bundle is refused later, if pruning shows that the solution needs this crate.
                self.sources.insert(id, Source::default());
            } else {
                self.scripts.run_for(id, &self.queue)?;
                new_crates.insert(id, self.add_crate(id, krate.read_root()?)?);
            }
        }
        Ok(new_crates)
    }

    fn spell_out_preludes(
        &mut self,
        new_crates: BTreeMap<CrateId, Vec<CrateArgument>>,
    ) -> Result<()> {
        // A word such as `num` names a crate only if its macro puts an argument at the start of a path.
        let mut path_macros = BTreeSet::new();
        if new_crates.values().any(|arguments| !arguments.is_empty()) {
            path_macros = self.macros_that_reach(&|token| token.is_metavariable_prefix())?;
        }
        let bundle_edition = self.graph.solution().edition();
        for (id, mut arguments) in new_crates {
            let edition = self.graph.crates[id].edition();
            let traits = preludes::lost_traits(&self.sources[&id], edition, bundle_edition)?;
            arguments.retain(|argument| path_macros.contains(&argument.macro_name));
            let crates = arguments.into_iter().map(|argument| argument.crate_name).collect();
            for (prelude, paths) in [(PRELUDE_OF_TRAITS, traits), (PRELUDE_OF_CRATES, crates)] {
                if !paths.is_empty() {
                    let source = preludes::import_everywhere(&self.sources[&id], prelude, &paths)?;
                    self.add_crate(id, source)?;
                }
            }
        }
        Ok(())
    }

    /// Reads a crate from its `root`, and queues the crates that it names. Returns those that it may
    /// name only by giving them to a macro.
    fn add_crate(&mut self, id: CrateId, root: Source) -> Result<Vec<CrateArgument>> {
        let mut findings = Findings::default();
        let source = CrateReader::read(self.scripts.context(id), root, &mut findings)?;
        self.sources.insert(id, source);
        self.queue.extend(findings.named_crates);
        if findings.has_caller_dependent_macro {
            self.with_caller_dependent_macros.insert(id);
        }
        Ok(findings.crate_arguments)
    }
}
