//! Follows references from the solution until no more code is reached.

use super::generated::bind_generated_names;
use super::kept::{Granularity, ImportSite, Kept, ProcMacroReference};
use super::names::{AnswerId, Namespace, Resolution, ScopeId};
use super::references::{Reference, Usage};
use super::rules::{Fact, KeepRules};
use super::scan::{Scan, Scanner};
use super::traits::TraitNames;
use super::tree::{ItemTree, NodeId, ROOT};
use super::{implicit, traits};
use crate::syntax::{Import, ItemKind, Path, Token};
use std::collections::HashSet;

/// Finds the solution's nodes, and every library node that they lead to.
pub fn find_kept<'a>(tree: &'a ItemTree<'a>, granularity: Granularity) -> Kept<'a> {
    let mut scanner = Scanner::new(tree);
    let generated_traits = bind_generated_names(&mut scanner);
    let mut search = Search {
        tree,
        granularity,
        rules: implicit::keep_rules(&mut scanner, granularity),
        trait_names: traits::names_by_method(&mut scanner, &generated_traits),
        scanner,
        kept: Kept { nodes: vec![false; tree.nodes.len()], ..Kept::default() },
        unvisited: Vec::new(),
        followed_answers: HashSet::new(),
        followed_methods: HashSet::new(),
        external_trait_methods: Vec::new(),
    };
    for method in &tree.nesting.external_methods {
        search.establish(Fact::MethodUsed(method));
        search
            .external_trait_methods
            .extend(search.trait_names.contains_key(method.as_str()).then_some(method.as_str()));
    }
    for node in tree.ids().filter(|&node| !tree.is_library(node)) {
        search.keep(node);
    }
    while let Some(node) = search.unvisited.pop() {
        search.visit(node);
    }
    search.kept
}

struct Search<'a> {
    tree: &'a ItemTree<'a>,
    granularity: Granularity,
    scanner: Scanner<'a>,
    rules: KeepRules<'a>,
    trait_names: TraitNames<'a>,
    kept: Kept<'a>,
    /// The kept nodes whose references are still to be followed.
    unvisited: Vec<NodeId>,
    followed_answers: HashSet<AnswerId>,
    followed_methods: HashSet<(ScopeId, &'a str)>,
    /// A macro from outside the file may call these anywhere, and needs their traits in scope.
    external_trait_methods: Vec<&'a str>,
}

impl<'a> Search<'a> {
    /// Keeps the node, and the modules, trait or impl around it.
    fn keep(&mut self, node: NodeId) {
        for node in self.tree.ancestry(node) {
            if self.kept.nodes[node] {
                break;
            }
            self.kept.nodes[node] = true;
            self.unvisited.push(node);
        }
    }

    fn establish(&mut self, fact: Fact<'a>) {
        for node in self.rules.establish(fact) {
            self.keep(node);
        }
    }

    /// Keeps the items that a name may mean, and the imports and modules on the way to them.
    fn follow(&mut self, answer: AnswerId) {
        for node in self.scanner.resolver.nodes_behind(answer, &mut self.followed_answers) {
            self.keep(node);
        }
    }

    fn follow_path(&mut self, scope: ScopeId, path: &Path<'a>, namespaces: &[Namespace]) {
        for &namespace in namespaces {
            let answer = self.scanner.resolver.look_up(scope, path, namespace);
            self.follow(answer);
        }
    }

    fn visit(&mut self, node: NodeId) {
        let tree = self.tree;
        self.establish(Fact::Kept(node));
        if self.granularity == Granularity::Crates && node != ROOT && tree.wrapper != Some(node) {
            for child in tree.children(node) {
                self.keep(child);
            }
        }
        if let Some(import) = &tree.nodes[node].import {
            self.visit_import(node, import);
        }
        // A macro's rules are scanned with each node that calls the macro.
        if tree.kind(node) != ItemKind::MacroRules && tree.own_code(node).is_some() {
            let scan = self.scanner.scan(node);
            self.visit_code(&scan);
        }
    }

    fn visit_import(&mut self, node: NodeId, import: &Import<'a>) {
        let module = self.tree.parent(node);
        let path = &import.path;
        self.follow_path(module, path, &Namespace::IMPORTED);
        // If `use name;` named a crate, `nest` has already given it a full path.
        let imports_own_name = path.is_single() && import.name == Some(path.first());
        if !imports_own_name {
            self.restore_prelude(module, path.first(), Namespace::TypeOrCrate, None);
        }
        let macros = self.scanner.resolver.resolve(module, path, Namespace::Macro);
        let mut macros = macros.into_iter().filter_map(Resolution::item);
        if !import.is_glob() && macros.any(|definition| self.tree.is_library(definition)) {
            self.kept.macro_imports.insert(node);
        }
    }

    fn visit_code(&mut self, scan: &Scan<'a>) {
        let module = self.scanner.resolver.module_of(scan.scope);
        for scope in [scan.scope, module] {
            let unlisted = self.scanner.resolver.look_up_unlisted(scope, module);
            self.follow(unlisted);
        }
        for method in self.external_trait_methods.clone() {
            self.visit_method(scan.scope, method);
        }
        for import in scan.imports() {
            self.follow_path(scan.scope, &import.path, &Namespace::IMPORTED);
        }
        for node in &scan.nodes {
            for reference in &node.references.paths {
                self.visit_reference(scan.scope, node.id, reference);
            }
            for method in &node.references.methods {
                self.visit_method(scan.scope, method);
            }
        }
    }

    /// `holder` is the node whose text holds the reference: the visited node, or a macro it calls.
    fn visit_reference(&mut self, scope: ScopeId, holder: NodeId, reference: &Reference<'a>) {
        let tree = self.tree;
        let Reference { path, usage, token, inner_module } = reference;
        self.follow_path(scope, path, usage.namespaces());
        if !path.is_single() || *usage == Usage::Prefix {
            self.restore_prelude(scope, path.first(), Namespace::TypeOrCrate, *inner_module);
        } else if *usage != Usage::TypeOrValue {
            self.restore_prelude(scope, path.first(), Namespace::Macro, *inner_module);
        }
        for called in self.scanner.called_macros(scope, reference) {
            if tree.nested_crate(called).is_proc_macro {
                self.kept.proc_macro_references.push(ProcMacroReference {
                    token: *token,
                    calling_crate: tree.nodes[holder].krate,
                    macro_crate: tree.nodes[called].krate,
                    name: tree.name(called).unwrap_or_default(),
                });
            }
        }
    }

    /// Adds an import if `name` is a crate or a macro that came from one of the crate's preludes.
    /// `inner_module` is the body of the module around the name, if that module is not a node.
    fn restore_prelude(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        namespace: Namespace,
        inner_module: Option<Token>,
    ) {
        let resolver = &mut self.scanner.resolver;
        let module = resolver.module_of(scope);
        let Some(import) = resolver.prelude_import(module, name, namespace) else { return };
        let is_shadowed = match inner_module {
            None => resolver.has_name(module, name, namespace),
            // An inner module sees none of the outer module's names, but may have its own imports.
            Some(_) => scope != module && resolver.has_name(scope, name, namespace),
        };
        if is_shadowed {
            return;
        }
        let inner_module_end = inner_module.map(|body| body.closing().start());
        let site = ImportSite { module, inner_module_end };
        self.kept.added_imports.entry(site).or_default().insert(import);
        self.follow_path(module, &Path::single(name), &[namespace]);
    }

    /// Keeps the members with this name, and the imports of the traits that have such a member.
    fn visit_method(&mut self, scope: ScopeId, method: &'a str) {
        if !self.followed_methods.insert((scope, method)) {
            return;
        }
        self.establish(Fact::MethodUsed(method));
        for name in self.trait_names.get(method).cloned().unwrap_or_default() {
            let path = Path::single(name);
            let resolutions = self.scanner.resolver.resolve(scope, &path, Namespace::Type);
            if resolutions.iter().any(|resolution| resolution.possible_trait(self.tree).is_some()) {
                self.follow_path(scope, &path, &[Namespace::Type]);
            }
        }
    }
}
