//! Splits paths into queries, and answers each query by the language's rules.
//!
//! Answering a query can raise others. They are queued and not answered recursively, because the
//! path of one glob can depend on another glob, in any order and even in a cycle.

use super::bindings::{BindingKind, Bindings};
use super::globs::{Glob, GlobImport, Globs};
use super::solver::{AnswerId, Solver, Subscriber, View};
use super::types::{Name, Namespace, Resolution, ScopeId, UNLISTED};
use crate::prune::tree::{ItemTree, NodeId, ROOT};
use crate::resolve::Dependency;
use crate::syntax::{Import, ItemKind, Path};
use std::collections::HashMap;

const STANDARD_CRATES: [&str; 3] = ["alloc", "core", "std"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Query<'a> {
    /// What a scope binds under the name, or imports under it by glob.
    InScope { view: View, name: Name<'a> },
    /// What the first segment of a path means. It can also come from a prelude or an outer scope.
    FirstSegment { scope: ScopeId, name: Name<'a> },
    /// What `prefix::name` means to code in the module `from`.
    NextSegment { prefix: AnswerId, name: Name<'a>, from: NodeId },
}

/// A [`Query::InScope`] that a glob which is resolved later can still add to.
#[derive(Clone, Copy)]
struct OpenQuery<'a> {
    answer: AnswerId,
    name: Name<'a>,
    viewer: NodeId,
}

/// Resolves paths in one [`ItemTree`]. Each answer is worked out on demand, and is then remembered.
/// An answer is complete only after [`Self::solve`].
pub struct Resolver<'a> {
    pub(super) tree: &'a ItemTree<'a>,
    pub(super) bindings: Bindings<'a>,
    pub(super) solver: Solver<'a>,
    globs: Globs,
    answers: HashMap<Query<'a>, AnswerId>,
    unanswered: Vec<(AnswerId, Query<'a>)>,
    open_queries: HashMap<ScopeId, Vec<OpenQuery<'a>>>,
    /// The module that each local scope is in.
    local_scopes: Vec<NodeId>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a ItemTree<'a>, mut bindings: Bindings<'a>) -> Self {
        let globs = std::mem::take(&mut bindings.globs);
        let mut resolver = Self {
            tree,
            bindings,
            solver: Solver::default(),
            globs: Globs::default(),
            answers: HashMap::new(),
            unanswered: Vec::new(),
            open_queries: HashMap::new(),
            local_scopes: Vec::new(),
        };
        for (node, path) in globs {
            resolver.add_glob_import(tree.parent(node), &path, Some(node));
        }
        resolver.solve();
        resolver
    }

    /// Adds a scope that has the names of `module`, and these `imports` as well.
    pub fn add_local_scope(&mut self, module: NodeId, imports: &[Import<'a>]) -> ScopeId {
        let scope = self.tree.nodes.len() + self.local_scopes.len();
        self.local_scopes.push(module);
        for import in imports {
            match import.name {
                Some(name) => self.bindings.add_local_import(scope, name, import.path.clone()),
                None => self.add_glob_import(scope, &import.path, None),
            }
        }
        scope
    }

    /// The module around a local scope. Any other scope gives its own node.
    pub fn module_of(&self, scope: ScopeId) -> NodeId {
        match scope.checked_sub(self.tree.nodes.len()) {
            Some(local) => self.local_scopes[local],
            None => scope,
        }
    }

    /// Adds `use path::*;` to `scope`. An import in a local scope has no `node`.
    fn add_glob_import(&mut self, scope: ScopeId, path: &Path<'a>, node: Option<NodeId>) {
        let visible_in = node.map_or(ROOT, |node| self.tree.visible_in(node));
        let import = GlobImport { scope, module: self.module_of(scope), node, visible_in };
        let targets = self.ask_path(scope, path, Namespace::TypeOrCrate);
        self.solver.subscribe(targets, Subscriber::Glob(import));
    }

    /// Asks what `path` means in `scope`. `namespace` is that of the last segment.
    pub(super) fn ask_path(
        &mut self,
        scope: ScopeId,
        path: &Path<'a>,
        namespace: Namespace,
    ) -> AnswerId {
        let segments = path.segments();
        let name_at = |index: usize| {
            let is_last = index + 1 == segments.len();
            let namespace = if is_last { namespace } else { Namespace::TypeOrCrate };
            Name { word: segments[index], namespace }
        };
        let from = self.module_of(scope);
        let mut answer = self.ask(Query::FirstSegment { scope, name: name_at(0) });
        for index in 1..segments.len() {
            answer = self.ask(Query::NextSegment { prefix: answer, name: name_at(index), from });
        }
        answer
    }

    /// Asks what `scope` itself has under `name`, as far as code in the module `from` can see.
    pub(super) fn ask_in_scope(
        &mut self,
        scope: ScopeId,
        mut name: Name<'a>,
        from: NodeId,
    ) -> AnswerId {
        // Visibility depends only on the common ancestor, so many modules can share one answer.
        let viewer = self.tree.common_ancestor(self.module_of(scope), from);
        if name.namespace == Namespace::TypeOrCrate {
            name.namespace = Namespace::Type;
        }
        self.ask(Query::InScope { view: View { scope, viewer }, name })
    }

    /// Works until every query that has been asked has its complete answer.
    pub(super) fn solve(&mut self) {
        loop {
            if let Some((answer, query)) = self.unanswered.pop() {
                self.answer(answer, query);
            } else if let Some((subscriber, resolution)) = self.solver.next() {
                self.notify(subscriber, resolution);
            } else {
                return;
            }
        }
    }

    /// The roots of the crates from which `#[macro_use] extern crate` may bring the macro `name`.
    pub(super) fn macro_use_roots(&self, module: NodeId, name: &str) -> Vec<NodeId> {
        let mut roots = Vec::new();
        for used in &self.tree.nested_crate(module).macro_use_crates {
            if used.includes(name) {
                roots.extend(self.tree.crate_roots.get(&used.krate));
            }
        }
        roots
    }

    fn ask(&mut self, query: Query<'a>) -> AnswerId {
        *self.answers.entry(query).or_insert_with(|| {
            let answer = self.solver.new_answer(None);
            self.unanswered.push((answer, query));
            answer
        })
    }

    fn answer(&mut self, answer: AnswerId, query: Query<'a>) {
        match query {
            Query::InScope { view, name } => self.answer_in_scope(answer, view, name),
            Query::FirstSegment { scope, name } => self.answer_first_segment(answer, scope, name),
            Query::NextSegment { prefix, name, from } => {
                self.solver.answers[answer].prerequisites.push(prefix);
                self.solver.subscribe(prefix, Subscriber::NextSegment { answer, name, from });
            }
        }
    }

    fn answer_first_segment(&mut self, answer: AnswerId, scope: ScopeId, name: Name<'a>) {
        let module = self.module_of(scope);
        match name.word {
            Path::LEADING_COLONS => return self.solver.add(answer, Resolution::External),
            "crate" => return self.solver.add(answer, Resolution::Item(ROOT)),
            "self" | "super" => return self.look_inside(answer, module, name, module),
            _ => {}
        }
        let in_scope = self.ask_in_scope(scope, name, module);
        self.solver.connect(answer, in_scope, None);
        if scope != module {
            let in_module = self.ask(Query::FirstSegment { scope: module, name });
            self.solver.connect(answer, in_module, None);
        } else if name.namespace == Namespace::Macro {
            self.add_macros_without_import(answer, module, name);
        } else if name.namespace == Namespace::TypeOrCrate {
            self.add_prelude_crate(answer, module, name.word);
        }
    }

    /// Adds the macros that are in textual scope, and those that `#[macro_use]` brings from a crate.
    fn add_macros_without_import(&mut self, answer: AnswerId, module: NodeId, name: Name<'a>) {
        for node in self.bindings.textual_macros(self.tree, module, name.word) {
            let resolution = match self.tree.kind(node) {
                ItemKind::MacroRules => Resolution::Item(node),
                _ => Resolution::Generated(node),
            };
            self.add_binding(answer, Some(node), resolution);
        }
        for root in self.macro_use_roots(module, name.word) {
            self.look_inside(answer, root, name, module);
        }
    }

    fn add_prelude_crate(&mut self, answer: AnswerId, module: NodeId, word: &'a str) {
        let view = View { scope: module, viewer: module };
        if self.has_unconditional_item(view, Name { word, namespace: Namespace::Type }) {
            return;
        }
        match self.tree.nested_crate(module).prelude.get(word) {
            Some(Dependency::Inlined(krate)) => {
                if let Some(&root) = self.tree.crate_roots.get(krate) {
                    self.add_binding(answer, Some(root), Resolution::Item(root));
                }
            }
            Some(Dependency::External(_)) => self.solver.add(answer, Resolution::External),
            None if STANDARD_CRATES.contains(&word) => {
                self.solver.add(answer, Resolution::External)
            }
            None => {}
        }
    }

    fn answer_in_scope(&mut self, answer: AnswerId, view: View, name: Name<'a>) {
        let has_item = self.has_unconditional_item(view, name);
        for binding in self.bindings.get(view.scope, name.word).to_vec() {
            if !self.tree.contains(binding.visible_in, view.viewer) {
                continue;
            }
            let resolution = match (&binding.kind, binding.node) {
                (BindingKind::Item(namespaces), Some(item))
                    if namespaces.contains(&name.namespace) =>
                {
                    Resolution::Item(item)
                }
                (BindingKind::Generated, Some(call)) if !has_item => Resolution::Generated(call),
                (BindingKind::Variant, _) => Resolution::Member,
                (BindingKind::Import(_) | BindingKind::Unlisted, _) => Resolution::Bound,
                _ => continue,
            };
            let of_binding = self.add_binding(answer, binding.node, resolution);
            if let BindingKind::Import(path) = &binding.kind {
                let namespace = match name.namespace {
                    Namespace::Type => Namespace::TypeOrCrate,
                    other => other,
                };
                let imported = self.ask_path(view.scope, path, namespace);
                self.solver.connect(of_binding, imported, None);
            }
        }
        if has_item {
            return;
        }
        if name.word != UNLISTED {
            self.solver.answers[answer].may_be_unlisted_in = Some(view);
        }
        let binders = self.bindings.binders(name.word);
        if binders.iter().any(|&binder| binder != view.scope) {
            let query = OpenQuery { answer, name, viewer: view.viewer };
            for glob in self.globs.that_may_bring(view.scope, binders) {
                self.look_through_glob(query, glob);
            }
            self.open_queries.entry(view.scope).or_default().push(query);
        }
    }

    fn notify(&mut self, subscriber: Subscriber<'a>, resolution: Resolution) {
        match subscriber {
            Subscriber::Glob(import) => {
                if let Resolution::Item(target) = resolution
                    && matches!(self.tree.kind(target), ItemKind::Module | ItemKind::Enum)
                {
                    self.add_glob(Glob { import, target });
                }
            }
            Subscriber::NextSegment { answer, name, from } => match resolution {
                Resolution::Item(module) if self.tree.kind(module) == ItemKind::Module => {
                    self.look_inside(answer, module, name, from);
                }
                Resolution::Item(_) => self.solver.add(answer, Resolution::Member),
                Resolution::Bound => {}
                // What is inside an external or a generated item is external or generated too.
                _ => self.solver.add(answer, resolution),
            },
        }
    }

    /// Records a resolved glob, and repeats the earlier queries that it can add to.
    fn add_glob(&mut self, glob: Glob) {
        for transitive in self.globs.add(self.tree, glob) {
            for query in self.open_queries_of(transitive.import.scope) {
                self.look_through_glob(query, transitive);
            }
        }
        for query in self.open_queries_of(glob.import.scope) {
            if !self.bindings.get(glob.target, query.name.word).is_empty() {
                self.look_through_glob(query, glob);
            }
        }
    }

    fn open_queries_of(&self, scope: ScopeId) -> Vec<OpenQuery<'a>> {
        self.open_queries.get(&scope).cloned().unwrap_or_default()
    }

    fn look_through_glob(&mut self, query: OpenQuery<'a>, glob: Glob) {
        if self.tree.contains(glob.import.visible_in, query.viewer) {
            let in_target = self.ask_in_scope(glob.target, query.name, query.viewer);
            self.solver.connect(query.answer, in_target, glob.import.node);
        }
    }

    /// Adds what `module::name` means to code in the module `from`.
    fn look_inside(&mut self, answer: AnswerId, module: NodeId, name: Name<'a>, from: NodeId) {
        match name.word {
            "self" => self.solver.add(answer, Resolution::Item(module)),
            "super" => self.solver.add(answer, Resolution::Item(self.tree.parent(module))),
            _ => {
                let in_module = self.ask_in_scope(module, name, from);
                self.solver.connect(answer, in_module, None);
                self.solver.answers[answer].prerequisites.push(in_module);
            }
        }
    }

    /// Gives `answer` a resolution that depends on `node`. Returns the answer that stands for `node`.
    fn add_binding(
        &mut self,
        answer: AnswerId,
        node: Option<NodeId>,
        resolution: Resolution,
    ) -> AnswerId {
        let of_binding = self.solver.new_answer(node);
        self.solver.add(of_binding, resolution);
        self.solver.connect(answer, of_binding, None);
        of_binding
    }

    /// Whether the scope has a visible item of this name that no `cfg` can remove. Such an item
    /// hides whatever globs and preludes have under the name.
    fn has_unconditional_item(&self, view: View, name: Name<'a>) -> bool {
        self.bindings.get(view.scope, name.word).iter().any(|binding| {
            let BindingKind::Item(namespaces) = binding.kind else { return false };
            namespaces.contains(&name.namespace)
                && self.tree.contains(binding.visible_in, view.viewer)
                && binding.node.is_some_and(|node| self.tree.item(node).attribute("cfg").is_none())
        })
    }
}
