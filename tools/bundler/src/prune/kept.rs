//! The result of following names from the solution.

use super::tree::{ItemTree, NodeId};
use crate::resolve::CrateId;
use crate::syntax::Token;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// How much of a library is kept when the solution reaches some of it. Each level keeps more than the
/// one before, and is tried if the file does not compile at that earlier level.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Granularity {
    /// Only the items that are reached.
    Items,
    /// Also an impl such as `Trait<Marker> for u8`, where only inference may lead to `Marker`.
    InferredImpls,
    /// The whole crate.
    Crates,
}

/// What stays in the file, and what that code needs in order to compile.
#[derive(Default)]
pub struct Kept<'a> {
    /// Whether each node stays.
    pub(super) nodes: Vec<bool>,
    /// The paths to import at each site, in place of the preludes that the crates have lost.
    pub(super) added_imports: BTreeMap<ImportSite, BTreeSet<String>>,
    /// The kept imports that name a library's macro.
    pub(super) macro_imports: BTreeSet<NodeId>,
    /// The possible calls of procedural macros in kept code.
    pub proc_macro_references: Vec<ProcMacroReference<'a>>,
}

/// A module that needs an added import.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImportSite {
    pub module: NodeId,
    /// If the import belongs in a module that is declared inside a function or a macro of `module`,
    /// the byte of that inner module's closing brace.
    pub inner_module_end: Option<usize>,
}

/// A word that resolves to a procedural macro. It may still be something else, such as a variable.
pub struct ProcMacroReference<'a> {
    pub token: Token<'a>,
    /// The crate whose text holds the word.
    pub calling_crate: CrateId,
    /// The crate that defines the macro.
    pub macro_crate: CrateId,
    /// The macro's name in its own crate.
    pub name: &'a str,
}

impl Kept<'_> {
    /// The crates of which anything stays.
    pub fn crates(&self, tree: &ItemTree) -> impl Iterator<Item = CrateId> {
        tree.crate_roots.iter().filter(|&(_, &root)| self.nodes[root]).map(|(&id, _)| id)
    }
}
