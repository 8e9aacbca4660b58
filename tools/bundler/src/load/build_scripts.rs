//! Has cargo run build scripts, to learn the `cfg`s and environment variables that they set.
//!
//! This takes seconds, so it is done only for the crates that are loaded and their dependencies.

use crate::cargo::{Build, BuildScript, Target};
use crate::graph::reachable;
use crate::resolve::{Crate, CrateGraph, CrateId, Dependency, SOLUTION};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};

/// The output of the build scripts that have run so far.
pub struct BuildScripts<'a> {
    graph: &'a CrateGraph,
    /// A crate has `None` here if cargo was asked, and did not get as far as its script.
    outputs: HashMap<CrateId, Option<BuildScript>>,
}

/// What cargo would tell rustc when it compiles one crate.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub krate: &'a Crate,
    script: Option<&'a BuildScript>,
}

impl BuildContext<'_> {
    /// Whether the crate's build script sets `option`, which is `name` or `name = "value"`.
    pub fn script_sets_cfg(self, option: &str) -> bool {
        let Some(script) = self.script else { return false };
        script.cfgs.iter().any(|set| set.replace(' ', "") == option.replace(' ', ""))
    }

    /// Whether cargo or the crate's build script may set this environment variable.
    pub fn sets_variable(self, variable: &str) -> bool {
        variable.starts_with("CARGO")
            || variable == "OUT_DIR"
            || self.script.is_some_and(|script| script.env.iter().any(|(name, _)| name == variable))
    }
}

impl<'a> BuildScripts<'a> {
    pub fn new(graph: &'a CrateGraph) -> Self {
        Self { graph, outputs: HashMap::new() }
    }

    /// The context of a crate. It is complete only after [`Self::run_for`] that crate.
    pub fn context(&self, id: CrateId) -> BuildContext<'_> {
        let script = self.outputs.get(&id).and_then(Option::as_ref);
        BuildContext { krate: &self.graph.crates[id], script }
    }

    /// Runs the build script of crate `id`, if it has one. To save starting cargo again, the same
    /// run serves the `upcoming` crates, and the dependencies of all of these.
    pub fn run_for(&mut self, id: CrateId, upcoming: &BTreeSet<CrateId>) -> Result<()> {
        if !self.has_script_to_run(id) {
            return Ok(());
        }
        let mut wanted = self.with_dependencies(upcoming.iter().copied().chain([id]));
        wanted.retain(|&id| self.has_script_to_run(id));
        let crates: Vec<&Crate> = wanted.iter().map(|&id| &self.graph.crates[id]).collect();
        let mut build = if id == SOLUTION {
            self.check_solution()?
        } else {
            let packages: Vec<_> = crates.iter().map(|krate| &krate.package.id).collect();
            self.graph.cargo.check_libraries(&packages)?
        };
        // Checked alone, a library gets the whole workspace's features, and its script can see them.
        if crates.iter().any(|krate| has_other_features(&build, krate)) {
            build = self.check_solution()?;
        }
        for id in wanted {
            self.outputs.insert(id, build.script(&self.graph.crates[id].package.id).cloned());
        }
        Ok(())
    }

    fn check_solution(&self) -> Result<Build> {
        self.graph.cargo.check_binary(&self.graph.solution().target.name)
    }

    fn has_script_to_run(&self, id: CrateId) -> bool {
        let krate = &self.graph.crates[id];
        let has_script = krate.package.targets.iter().any(Target::is_build_script);
        has_script && !krate.target.is_proc_macro() && !self.outputs.contains_key(&id)
    }

    /// These crates and all that they depend on, except `getrandom`, which is never read.
    fn with_dependencies(&self, start: impl Iterator<Item = CrateId>) -> BTreeSet<CrateId> {
        let crates = &self.graph.crates;
        let is_read = |&id: &CrateId| !crates[id].is_getrandom();
        reachable(start.filter(is_read), |id| {
            crates[id].dependencies.values().filter_map(Dependency::inlined).filter(is_read)
        })
    }
}

/// Whether `build` compiled the crate with other features than the solution gives it.
fn has_other_features(build: &Build, krate: &Crate) -> bool {
    build.library(&krate.package.id).is_some_and(|library| library.features != krate.features)
}
