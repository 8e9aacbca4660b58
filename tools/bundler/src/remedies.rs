//! Words the refusals that are about whole crates, in terms of what the user can change.
//!
//! The trouble often lies in a crate that the user has never heard of. So each message names the
//! user's own dependency that brought it: a published crate that one of the user's manifests lists.

use crate::graph::reachable;
use crate::nest::Nesting;
use crate::refusal::{CANNOT_INLINE, Refusal};
use crate::resolve::{Crate, CrateGraph, CrateId, Dependency, SOLUTION};
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The features of `rand` that give a generator which needs no seed from the system.
const SEEDED_RAND_FEATURES: [&str; 2] = ["alloc", "small_rng"];

/// The crates that a bundle uses, and how they depend on each other.
pub struct UsedCrates<'a> {
    graph: &'a CrateGraph,
    ids: BTreeSet<CrateId>,
}

impl<'a> UsedCrates<'a> {
    pub fn new(graph: &'a CrateGraph, ids: impl Iterator<Item = CrateId>) -> Self {
        Self { graph, ids: ids.chain([SOLUTION]).collect() }
    }

    /// What to do about code in `package`. Returns `None` if the user can edit that code.
    pub fn remedy_for(&self, package: &str) -> Option<String> {
        let culprit = self.published(|krate| krate.package.name == package)?;
        let owners = self.names(&self.owners_of(culprit));
        let origin = match owners.iter().find(|&&owner| owner != package) {
            Some(owner) => format!("{package} comes with your dependency {owner}"),
            None => format!("{package} is a published crate"),
        };
        Some(format!("{origin}\n{}\notherwise, do without it", advice_to_keep(&owners)))
    }

    /// Refuses the bundle if it needs `getrandom`, whose code differs with each operating system.
    pub fn refuse_getrandom(&self) -> Option<Refusal> {
        let owners = self.owners_of(self.published(Crate::is_getrandom)?);
        let names = self.names(&owners);
        let otherwise = if names == ["rand"] {
            advice_to_seed(&self.graph.crates[owners[0]])
        } else {
            "turn off the features that bring getrandom, or do without it".into()
        };
        Some(Refusal::new(format!(
            "{CANNOT_INLINE}{}, where getrandom asks the operating system for a seed\n{}\notherwise, {otherwise}",
            names.join(" and "),
            advice_to_keep(&names)
        )))
    }

    /// The first published crate that `is_sought`.
    fn published(&self, is_sought: impl Fn(&Crate) -> bool) -> Option<CrateId> {
        let crates = &self.graph.crates;
        self.ids.iter().copied().find(|&id| !crates[id].is_local() && is_sought(&crates[id]))
    }

    fn own_dependencies(&self) -> BTreeSet<CrateId> {
        let is_local = |id: &CrateId| self.graph.crates[*id].is_local();
        let listed =
            self.ids.iter().copied().filter(is_local).flat_map(|id| self.dependencies_of(id));
        listed.filter(|id| !is_local(id)).collect()
    }

    /// The user's own dependencies that are the crate `id`, or that bring it.
    fn owners_of(&self, id: CrateId) -> Vec<CrateId> {
        let brings_it =
            |&owner: &CrateId| reachable([owner], |id| self.dependencies_of(id)).contains(&id);
        self.own_dependencies().into_iter().filter(brings_it).collect()
    }

    fn dependencies_of(&self, id: CrateId) -> impl Iterator<Item = CrateId> {
        let inlined = self.graph.crates[id].dependencies.values().filter_map(Dependency::inlined);
        inlined.filter(|id| self.ids.contains(id))
    }

    fn names(&self, ids: &[CrateId]) -> Vec<&'a str> {
        ids.iter().map(|&id| self.graph.crates[id].package.name.as_str()).collect()
    }
}

/// The bytes of a file that one of the user's dependencies accounts for.
#[derive(Default)]
struct Share<'a> {
    bytes: usize,
    /// The names of the other crates that it brings.
    brought: Vec<&'a str>,
}

/// Refuses a file that is over the limit, and lists the bytes of each dependency, largest first.
pub fn too_large(graph: &CrateGraph, nesting: &Nesting, file: &Source) -> Result<Refusal> {
    let tokens = Tokens::of(file)?;
    let libraries = nesting.libraries_in(&tokens);
    let used = UsedCrates::new(graph, nesting.crates.keys().copied());
    let mut shares = BTreeMap::<CrateId, Share>::new();
    for library in &libraries {
        let is_in_file = |id: &CrateId| libraries.iter().any(|library| library.id == *id);
        let mut owners = used.owners_of(library.id);
        owners.retain(is_in_file);
        let owner = match owners.first() {
            Some(&owner) if !owners.contains(&library.id) => owner,
            _ => library.id,
        };
        let share = shares.entry(owner).or_default();
        share.bytes += file.slice(library.module.bytes()).submitted_size();
        if owner != library.id {
            share.brought.push(&graph.crates[library.id].package.name);
        }
    }
    let size = file.submitted_size();
    let own_bytes = size - shares.values().map(|share| share.bytes).sum::<usize>();
    shares.insert(SOLUTION, Share { bytes: own_bytes, brought: Vec::new() });
    let mut shares = Vec::from_iter(shares);
    shares.sort_by_key(|(_, share)| Reverse(share.bytes));

    let limit = graph.settings.max_bytes();
    let mut message = format!(
        "the file is {size} bytes even when squeezed, counting each line end as two, and the limit is {limit}:\n"
    );
    for (id, Share { bytes, brought }) in &shares {
        let name = if *id == SOLUTION { "the solution" } else { &graph.crates[*id].package.name };
        let with = if brought.is_empty() { "" } else { ", with " };
        message += &format!("{bytes:8} {name}{with}{}\n", brought.join(", "));
    }
    Ok(Refusal::new(message + &advice_on_size(graph, shares[0].0)))
}

fn advice_on_size(graph: &CrateGraph, largest: CrateId) -> String {
    let krate = &graph.crates[largest];
    let name = krate.package.name.as_str();
    if largest == SOLUTION {
        "shorten the solution, which is never cut or squeezed".into()
    } else if krate.is_local() {
        format!("use less of {name}")
    } else {
        let otherwise =
            if name == "rand" { "use `SmallRng`, or fastrand" } else { "use less of it" };
        format!("{}\notherwise, {otherwise}", advice_to_keep(&[name]))
    }
}

fn advice_to_keep(names: &[&str]) -> String {
    format!(
        "if the site has {}, add {} to `keep` in [package.metadata.bundle], or pass --keep {}",
        names.join(" and "),
        Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", "),
        names.join(",")
    )
}

/// The whole line is given, because a dependency that a manifest inherits from its workspace cannot
/// turn the default features off.
fn advice_to_seed(rand: &Crate) -> String {
    let mut features = SEEDED_RAND_FEATURES.to_vec();
    features.retain(|feature| rand.package.features.contains_key(*feature));
    format!(
        "use fastrand, or seed rand with `SmallRng::seed_from_u64` and replace its whole line in \
         Cargo.toml with\n    \
         rand = {{ version = \"={}\", default-features = false, features = {features:?} }}",
        rand.package.version
    )
}
