//! Removes candidates from the file, and compiles the result to prove that they were not needed.

use super::candidate::{Candidate, Removal};
use super::index::LibraryIndex;
use super::{restore, untested_cfg};
use crate::draft::{Draft, Drafter};
use crate::prune::{self, Namespace, NodeId, Resolution};
use crate::rustc::{Compiler, Diagnostic, Goal, Report};
use crate::source::{Edits, Source};
use crate::syntax::Tokens;
use anyhow::{Result, bail, ensure};
use std::cell::Cell;
use std::collections::HashSet;

/// What the passes may spend. Compiling a version of the file costs the bytes by which it is over the
/// limit, so a file that comes close gets many tries, and a hopeless one few. Unlike a time limit, this
/// gives the same result on every machine.
const BUDGET: usize = 1_250_000;

/// What the passes need in order to try out a smaller file.
pub struct Remover<'a> {
    pub(super) compiler: &'a Compiler<'a>,
    /// The file that compiled before any pass.
    pub(super) draft: &'a Draft,
    /// The site's limit on the size of the file.
    max_bytes: usize,
    /// What is left of the [`BUDGET`].
    budget: Cell<usize>,
}

impl<'r> Remover<'r> {
    pub fn new(drafter: &Drafter<'r, '_>, draft: &'r Draft) -> Self {
        let max_bytes = drafter.graph.settings.max_bytes();
        Self { compiler: drafter.compiler, draft, max_bytes, budget: Cell::new(BUDGET) }
    }

    pub(super) fn fits(&self, file: &Source) -> bool {
        file.excess_over(self.max_bytes) == 0
    }

    /// Whether the budget allows for compiling `file` once more.
    pub(super) fn can_afford(&self, file: &Source) -> bool {
        file.excess_over(self.max_bytes) <= self.budget.get()
    }

    /// Takes one compilation of `file` from the budget. Fails if too little is left.
    pub(super) fn spend_on(&self, file: &Source) -> Result<()> {
        ensure!(self.can_afford(file), "finding all of that code would take too long");
        self.budget.set(self.budget.get() - file.excess_over(self.max_bytes));
        Ok(())
    }

    /// The text of `tokens` without as many `candidates` as possible. The result reaches `goal`
    /// without errors, in every configuration. The candidates that are needed are dropped from the list.
    pub(super) fn remove<'a>(
        &self,
        tokens: &'a Tokens,
        index: &mut LibraryIndex<'a>,
        candidates: &mut Vec<Candidate<'a>>,
        goal: Goal,
    ) -> Result<Source> {
        // A candidate that is restored can need others in turn.
        loop {
            untested_cfg::spare(tokens, index, &self.compiler.sites_cfgs(), candidates);
            if candidates.is_empty() {
                return Ok(tokens.source.clone());
            }
            let cut = tokens.source.edited(removals(index, candidates))?;
            let cut = without_empty_repetitions(cut)?;
            let smaller = prune::prune(&self.draft.nesting, &cut, self.draft.granularity)?;
            self.spend_on(&smaller)?;
            let reports = self.compiler.compile(&smaller, goal)?;
            let errors: Vec<&Diagnostic> = reports.iter().flat_map(Report::errors).collect();
            if errors.is_empty() {
                return Ok(smaller);
            }
            if !restore::restore_for_errors(candidates, &errors, &Tokens::of(&smaller)?) {
                bail!("the file does not compile without that code: {}", errors[0].message);
            }
        }
    }
}

/// The edits that remove the candidates and their imports. One candidate can lie inside another.
fn removals<'a>(index: &mut LibraryIndex<'a>, candidates: &[Candidate<'a>]) -> Edits {
    let mut is_kept = vec![true; index.tree.nodes.len()];
    let mut bytes_in_macros = Vec::new();
    let mut names_in_macros = HashSet::new();
    for candidate in candidates {
        match &candidate.removal {
            Removal::Node(node) => is_kept[*node] = false,
            Removal::InMacro(bytes) => {
                bytes_in_macros.push(bytes.clone());
                names_in_macros.extend(candidate.as_item().and_then(|item| item.name()));
            }
        }
    }
    for import in dangling_imports(index, &is_kept, &names_in_macros) {
        is_kept[import] = false;
    }
    let mut edits = prune::removals(index.tree, &is_kept);
    for bytes in bytes_in_macros {
        edits.remove(bytes);
    }
    edits
}

/// The libraries' imports that lead only to removed nodes, or to items removed from macros.
fn dangling_imports(
    index: &mut LibraryIndex,
    is_kept: &[bool],
    removed_from_macros: &HashSet<&str>,
) -> Vec<NodeId> {
    let tree = index.tree;
    let mut dangling = Vec::new();
    for id in tree.library_ids() {
        let Some(import) = &tree.nodes[id].import else { continue };
        let mut resolutions = Vec::new();
        for namespace in Namespace::IMPORTED {
            resolutions.extend(index.scanner.resolver.resolve(
                tree.parent(id),
                &import.path,
                namespace,
            ));
        }
        let is_removed = |resolution: &Resolution| match *resolution {
            Resolution::Item(node) => !is_kept[node],
            Resolution::Generated(call) => {
                !is_kept[call] || removed_from_macros.contains(import.path.last())
            }
            _ => false,
        };
        if !resolutions.is_empty() && resolutions.iter().all(is_removed) {
            dangling.push(id);
        }
    }
    dangling
}

/// Removes each `$()*` that has lost its contents, because rustc rejects an empty repetition.
fn without_empty_repetitions(mut file: Source) -> Result<Source> {
    // Removing one repetition can empty the one around it.
    loop {
        let mut edits = Edits::default();
        for group in Tokens::of(&file)?.all() {
            if group.is("(") && group.is_metavariable() && !group.first_child().exists() {
                // A separator may stand between the group and its operator.
                let operator = group.onwards().take(3).find(|token| token.is_any(&["*", "+", "?"]));
                edits.remove(group.previous().through(operator.unwrap_or(group)).bytes());
            }
        }
        if edits.is_empty() {
            return Ok(file);
        }
        file = file.edited(edits)?;
    }
}
