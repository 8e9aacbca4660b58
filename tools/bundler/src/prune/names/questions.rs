//! The questions about names that the rest of pruning asks.

use super::lookup::Resolver;
use super::solver::AnswerId;
use super::types::{Name, Namespace, Resolution, ScopeId, UNLISTED};
use crate::nest::{export_module_name, import_as};
use crate::prune::tree::NodeId;
use crate::resolve::Dependency;
use crate::syntax::Path;
use std::collections::HashSet;

impl<'a> Resolver<'a> {
    /// Records that `node` may bring names or traits into scope that cannot be listed. Answers are
    /// remembered, so this must come before any [`Self::look_up_unlisted`] or [`Self::nodes_behind`].
    pub fn add_unlisted(&mut self, node: NodeId) {
        self.bindings.add_unlisted(self.tree, node);
    }

    /// Everything that `path` may mean in `scope`. The list never holds [`Resolution::Bound`].
    pub fn resolve(
        &mut self,
        scope: ScopeId,
        path: &Path<'a>,
        namespace: Namespace,
    ) -> Vec<Resolution> {
        let answer = self.look_up(scope, path, namespace);
        let resolutions = self.solver.answers[answer].resolutions.iter().copied();
        resolutions.filter(|&resolution| resolution != Resolution::Bound).collect()
    }

    /// The answer for `path` in `scope`, to pass to [`Self::nodes_behind`].
    pub fn look_up(&mut self, scope: ScopeId, path: &Path<'a>, namespace: Namespace) -> AnswerId {
        let answer = self.ask_path(scope, path, namespace);
        self.solve();
        answer
    }

    /// The answer for all unlisted names of `scope` that code in the module `from` can see.
    pub fn look_up_unlisted(&mut self, scope: ScopeId, from: NodeId) -> AnswerId {
        self.look_up_in_scope(scope, Name { word: UNLISTED, namespace: Namespace::Type }, from)
    }

    /// The items that an answer resolves to, and the imports and modules on the way to them.
    /// Answers in `visited` are skipped, and the others are added to it.
    pub fn nodes_behind(
        &mut self,
        answer: AnswerId,
        visited: &mut HashSet<AnswerId>,
    ) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        let mut unvisited = vec![answer];
        while let Some(id) = unvisited.pop() {
            if !visited.insert(id) {
                continue;
            }
            let answer = &self.solver.answers[id];
            nodes.extend(answer.node);
            unvisited.extend(&answer.prerequisites);
            for input in &answer.inputs {
                // A glob is needed only if something comes through it.
                if !self.solver.answers[input.answer].resolutions.is_empty() {
                    unvisited.push(input.answer);
                    nodes.extend(input.glob);
                }
            }
            if let Some(view) = answer.may_be_unlisted_in {
                unvisited.push(self.look_up_unlisted(view.scope, view.viewer));
            }
        }
        nodes
    }

    /// Whether `scope` itself has a written or an external item under this name, without the help
    /// of a prelude.
    pub fn has_name(&mut self, scope: ScopeId, word: &'a str, namespace: Namespace) -> bool {
        let answer = self.look_up_in_scope(scope, Name { word, namespace }, self.module_of(scope));
        let mut resolutions = self.solver.answers[answer].resolutions.iter();
        resolutions
            .any(|resolution| matches!(resolution, Resolution::Item(_) | Resolution::External))
    }

    /// What `module` has to import to get the crate or macro `name`, if that name came from a
    /// prelude which its crate has lost by becoming a module. The result is the text after `use`.
    pub fn prelude_import(
        &mut self,
        module: NodeId,
        name: &'a str,
        namespace: Namespace,
    ) -> Option<String> {
        match namespace {
            Namespace::Macro => self.macro_import(module, name),
            _ => self.crate_import(module, name),
        }
    }

    /// The number of answers and of connections between them, as a measure of the work done.
    #[cfg(test)]
    pub(super) fn work_done(&self) -> usize {
        self.solver.answers.iter().map(|answer| 1 + answer.inputs.len()).sum()
    }

    fn crate_import(&self, module: NodeId, name: &str) -> Option<String> {
        match self.tree.nested_crate(module).prelude.get(name)? {
            // The site puts an external crate in the prelude, under its real name.
            Dependency::External(real_name) if real_name == name => None,
            dependency => Some(import_as(self.tree.nesting.path_to(dependency), name)),
        }
    }

    fn macro_import(&mut self, module: NodeId, name: &'a str) -> Option<String> {
        // Of several crates with such a macro, the last one shadows the others.
        let mut roots = self.macro_use_roots(module, name).into_iter();
        let root = roots.rfind(|&root| self.has_name(root, name, Namespace::Macro))?;
        if !self.bindings.textual_macros(self.tree, module, name).is_empty() {
            return None;
        }
        let library = self.tree.nesting.path_to(&Dependency::Inlined(self.tree.nodes[root].krate));
        // The export module has only the macro, while the root may have a function of that name too.
        let export_module = export_module_name(name);
        if self.bindings.binders(&export_module).contains(&root) {
            Some(format!("{library}::{export_module}::{name}"))
        } else {
            Some(format!("{library}::{name}"))
        }
    }

    fn look_up_in_scope(&mut self, scope: ScopeId, name: Name<'a>, from: NodeId) -> AnswerId {
        let answer = self.ask_in_scope(scope, name, from);
        self.solve();
        answer
    }
}
