//! An index of the glob imports, which says where a name is worth looking for.
//!
//! A prelude may import a thousand modules by glob, and asking each about every name would take
//! quadratic time. So a name is sought only in the modules that bind it, and in those that pass on
//! the names of further modules. A glob of the latter kind is called transitive.

use super::types::ScopeId;
use crate::prune::tree::{ItemTree, NodeId};
use std::collections::HashMap;
use std::hash::Hash;

/// A `use path::*;`, apart from what its path means.
#[derive(Clone, Copy)]
pub struct GlobImport {
    pub scope: ScopeId,
    /// The module that `scope` is, or is in.
    pub module: NodeId,
    /// `None` for an import in a local scope.
    pub node: Option<NodeId>,
    pub visible_in: NodeId,
}

/// A glob import, with one module or enum that its path resolves to.
#[derive(Clone, Copy)]
pub struct Glob {
    pub import: GlobImport,
    pub target: NodeId,
}

/// The globs that have been resolved so far.
#[derive(Default)]
pub struct Globs {
    by_scope: HashMap<ScopeId, Vec<Glob>>,
    by_scope_and_target: HashMap<(ScopeId, NodeId), Vec<Glob>>,
    transitive_by_scope: HashMap<ScopeId, Vec<Glob>>,
    /// The globs that are not transitive, but become so if their target gains a glob.
    direct_by_target: HashMap<NodeId, Vec<Glob>>,
}

impl Globs {
    /// Adds `glob`, and returns the globs that have become transitive, which may include `glob`.
    pub fn add(&mut self, tree: &ItemTree, glob: Glob) -> Vec<Glob> {
        let scope = glob.import.scope;
        let mut transitive = Vec::new();
        if let Some(importers) = self.direct_by_target.get_mut(&scope) {
            transitive.extend(importers.extract_if(.., |outer| leads_on(tree, outer, &glob)));
        }
        if listed(&self.by_scope, &glob.target).iter().any(|inner| leads_on(tree, &glob, inner)) {
            transitive.push(glob);
        } else {
            self.direct_by_target.entry(glob.target).or_default().push(glob);
        }
        self.by_scope.entry(scope).or_default().push(glob);
        self.by_scope_and_target.entry((scope, glob.target)).or_default().push(glob);
        for &glob in &transitive {
            self.transitive_by_scope.entry(glob.import.scope).or_default().push(glob);
        }
        transitive
    }

    /// The globs of `scope` that may bring a name, given the modules and enums that bind the name.
    pub fn that_may_bring(&self, scope: ScopeId, binders: &[NodeId]) -> Vec<Glob> {
        let all = listed(&self.by_scope, &scope);
        if all.len() <= binders.len() {
            return all.to_vec();
        }
        let mut globs = Vec::new();
        for &binder in binders {
            globs.extend(listed(&self.by_scope_and_target, &(scope, binder)));
        }
        globs.extend(listed(&self.transitive_by_scope, &scope));
        globs
    }
}

/// Whether `outer` brings the names of `inner`, which is a glob in the target of `outer`. A glob
/// that leads straight back brings nothing new.
fn leads_on(tree: &ItemTree, outer: &Glob, inner: &Glob) -> bool {
    inner.target != outer.import.scope
        && tree.contains(inner.import.visible_in, outer.import.module)
}

fn listed<'a, Key: Eq + Hash>(lists: &'a HashMap<Key, Vec<Glob>>, key: &Key) -> &'a [Glob] {
    lists.get(key).map_or(&[], Vec::as_slice)
}
