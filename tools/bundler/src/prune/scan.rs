//! Reads a node together with the macros that it calls.
//!
//! The names in a macro's rules are resolved where the macro is called. So the rules count as code
//! of each caller, which comes close to expanding the macro.

use super::names::{Bindings, Namespace, Resolution, Resolver, ScopeId};
use super::references::{Reference, References, Usage};
use super::tree::{ItemTree, NodeId};
use crate::graph::reachable;
use crate::syntax::{ImplHeader, Import, ItemKind, Path, TokenRange};
use std::collections::HashMap;
use std::rc::Rc;

/// Finds what nodes refer to. Each node's tokens are read only once.
pub struct Scanner<'a> {
    pub tree: &'a ItemTree<'a>,
    pub resolver: Resolver<'a>,
    references: HashMap<NodeId, Rc<References<'a>>>,
}

/// What one node refers to, directly or through macros.
pub struct Scan<'a> {
    /// The node's module, together with the imports inside the node and its macros.
    pub scope: ScopeId,
    /// The node itself, followed by each macro that it may call, directly or not.
    pub nodes: Vec<ScannedNode<'a>>,
}

/// A node with the references in its own code.
pub struct ScannedNode<'a> {
    pub id: NodeId,
    pub references: Rc<References<'a>>,
}

impl<'a> Scan<'a> {
    /// The paths in the node and in its macros.
    pub fn paths(&self) -> impl Iterator<Item = &Reference<'a>> {
        self.nodes.iter().flat_map(|node| &node.references.paths)
    }

    /// The paths in the node alone.
    pub fn own_paths(&self) -> &[Reference<'a>] {
        &self.nodes[0].references.paths
    }

    /// The paths that a metavariable may stand for.
    pub fn arguments(&self) -> impl Iterator<Item = &Path<'a>> {
        let references = self.paths().filter(|reference| reference.token.is_in_macro_arguments());
        references.map(|reference| &reference.path)
    }

    /// The imports in the node and in its macros.
    pub fn imports(&self) -> Vec<Import<'a>> {
        self.fill_in(self.nodes.iter().flat_map(|node| &node.references.imports))
    }

    /// These imports, where each that has a metavariable is repeated for every argument.
    pub fn fill_in<'s>(&self, imports: impl IntoIterator<Item = &'s Import<'a>>) -> Vec<Import<'a>>
    where
        'a: 's,
    {
        let mut filled = Vec::new();
        for import in imports {
            if import.has_metavariable() {
                filled.extend(self.arguments().map(|argument| import.with_argument(argument)));
            } else {
                filled.push(import.clone());
            }
        }
        filled
    }

    /// The code of the node and of its macros.
    pub fn code(&self, tree: &ItemTree<'a>) -> Vec<TokenRange<'a>> {
        self.nodes.iter().filter_map(|node| tree.own_code(node.id)).collect()
    }

    /// Whether the node may call a macro that is defined in the file.
    pub fn calls_known_macro(&self) -> bool {
        self.nodes.len() > 1
    }
}

impl<'a> Scanner<'a> {
    /// A scanner that knows the items of `tree`, but not yet those that macro calls generate.
    pub fn new(tree: &'a ItemTree<'a>) -> Self {
        Self { tree, resolver: Resolver::new(tree, Bindings::of(tree)), references: HashMap::new() }
    }

    pub fn scan(&mut self, node: NodeId) -> Scan<'a> {
        let module = self.tree.module_of(self.tree.parent(node));
        let mut scope = module;
        let mut known_imports = 0;
        // An import may bring a macro into scope, and that macro may hold another import.
        loop {
            let scan = Scan { scope, nodes: self.with_called_macros(node, scope) };
            let mut imports = scan.imports();
            imports.extend(self.globs_for_module_arguments(&scan));
            if imports.len() <= known_imports {
                return scan;
            }
            known_imports = imports.len();
            scope = self.resolver.add_local_scope(module, &imports);
        }
    }

    /// The macros that `reference` may call: each a `macro_rules!`, or a call that may generate one.
    pub fn called_macros(&mut self, scope: ScopeId, reference: &Reference<'a>) -> Vec<NodeId> {
        let mut macros = Vec::new();
        if !reference.usage.namespaces().contains(&Namespace::Macro) {
            return macros;
        }
        for resolution in self.resolver.resolve(scope, &reference.path, Namespace::Macro) {
            match resolution {
                Resolution::Item(node) if self.tree.kind(node) == ItemKind::MacroRules => {
                    macros.push(node);
                }
                Resolution::Generated(call) if reference.usage == Usage::MacroCall => {
                    macros.push(call);
                }
                _ => {}
            }
        }
        macros
    }

    /// The library traits that an impl may implement. The list is empty if the trait may also be
    /// another kind: the solution's, a generated one, or one from outside the file.
    pub fn library_traits(&mut self, scope: ScopeId, header: &ImplHeader<'a>) -> Vec<NodeId> {
        let Some(path) = header.trait_path() else { return Vec::new() };
        let mut traits = Vec::new();
        for resolution in self.resolver.resolve(scope, &path, Namespace::Type) {
            match resolution {
                Resolution::Item(node) if self.tree.is_library(node) => traits.push(node),
                _ => return Vec::new(),
            }
        }
        traits
    }

    fn with_called_macros(&mut self, node: NodeId, scope: ScopeId) -> Vec<ScannedNode<'a>> {
        let mut scanned = Vec::new();
        reachable([node], |id| {
            let references = self.references_of(id);
            let mut macros = Vec::new();
            for reference in &references.paths {
                macros.extend(self.called_macros(scope, reference));
            }
            scanned.push(ScannedNode { id, references });
            macros
        });
        scanned
    }

    /// The `name` of `$module::name` may be in any module that the macro is given. A glob import of
    /// each such module lets the name resolve.
    fn globs_for_module_arguments(&mut self, scan: &Scan<'a>) -> Vec<Import<'a>> {
        let mut globs = Vec::new();
        if !scan.nodes.iter().any(|node| node.references.has_metavariable_prefix) {
            return globs;
        }
        for reference in scan.paths().filter(|reference| reference.usage == Usage::Unknown) {
            let resolutions = self.resolver.resolve(scan.scope, &reference.path, Namespace::Type);
            let mut items = resolutions.into_iter().filter_map(Resolution::item);
            if items.any(|node| self.tree.kind(node) == ItemKind::Module) {
                let leaf = reference.token.through(reference.token);
                globs.push(Import::glob(reference.path.clone(), leaf));
            }
        }
        globs
    }

    fn references_of(&mut self, node: NodeId) -> Rc<References<'a>> {
        let read = || match self.tree.own_code(node) {
            Some(code) => Rc::new(References::of(code, self.tree.item(node).name_token())),
            None => Rc::default(),
        };
        self.references.entry(node).or_insert_with(read).clone()
    }
}
