//! The names that each scope declares itself, as items or as imports.

use super::types::{Namespace, ScopeId, UNLISTED};
use crate::prune::tree::{ItemTree, NodeId, ROOT};
use crate::syntax::{Import, Item, ItemKind, Path};
use std::collections::HashMap;

/// One declaration of a name in a scope.
#[derive(Clone)]
pub struct Binding<'a> {
    /// The node to keep if the name is used. `None` for an import in a local scope, which stays
    /// with the item around it.
    pub node: Option<NodeId>,
    /// The module inside which the binding can be used.
    pub visible_in: NodeId,
    pub kind: BindingKind<'a>,
}

/// What declares the name of a [`Binding`].
#[derive(Clone)]
pub enum BindingKind<'a> {
    /// An item, which has its name in these namespaces.
    Item(&'static [Namespace]),
    Import(Path<'a>),
    Variant,
    /// A macro call that may define the name.
    Generated,
    /// A node that may bring any name. Its binding has the name [`UNLISTED`].
    Unlisted,
}

/// The bindings of all scopes.
#[derive(Default)]
pub struct Bindings<'a> {
    by_scope_and_name: HashMap<(ScopeId, &'a str), Vec<Binding<'a>>>,
    /// The modules and enums that bind each name.
    binders: HashMap<&'a str, Vec<NodeId>>,
    /// The definitions of macros, by name and by the module at whose end they go out of scope.
    textual_macros: HashMap<(NodeId, &'a str), Vec<NodeId>>,
    /// The node and the path of each glob import in a module.
    pub(super) globs: Vec<(NodeId, Path<'a>)>,
}

impl<'a> Bindings<'a> {
    /// The bindings of the items and imports that are written out in the tree's modules.
    pub fn of(tree: &ItemTree<'a>) -> Self {
        let mut bindings = Self::default();
        for id in tree.ids().filter(|&id| !tree.is_member(id)) {
            match &tree.nodes[id].import {
                Some(import) => bindings.add_import(tree, id, import),
                None => bindings.add_item(tree, id),
            }
        }
        bindings
    }

    pub fn get(&self, scope: ScopeId, name: &'a str) -> &[Binding<'a>] {
        self.by_scope_and_name.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    /// The modules and enums that bind `name`.
    pub fn binders(&self, name: &str) -> &[NodeId] {
        self.binders.get(name).map_or(&[], Vec::as_slice)
    }

    /// The definitions of the macro `name` that code in `module` may call without a path or an
    /// import. The order of definition and call is ignored.
    pub fn textual_macros(&self, tree: &ItemTree, module: NodeId, name: &'a str) -> Vec<NodeId> {
        let crate_root = tree.crate_root(module);
        let mut definitions = Vec::new();
        for scope in tree.ancestry(module).take_while(|&scope| tree.contains(crate_root, scope)) {
            definitions.extend(self.textual_macros.get(&(scope, name)).into_iter().flatten());
        }
        definitions
    }

    /// Records that node `id` defines the macro `name`. The macro is in scope to the end of its
    /// module, and beyond the end of each module that has `#[macro_use]`.
    pub fn add_textual_macro(&mut self, tree: &ItemTree, id: NodeId, name: &'a str) {
        let ends_scope = |&module: &NodeId| !tree.nodes[module].item.is_some_and(has_macro_use);
        let scope = tree.ancestry(tree.parent(id)).find(ends_scope).unwrap_or(ROOT);
        self.textual_macros.entry((scope, name)).or_default().push(id);
    }

    /// Records an import that node `id` is, or that it generates.
    pub fn add_import(&mut self, tree: &ItemTree, id: NodeId, import: &Import<'a>) {
        match import.name {
            Some(name) => self.add_node(tree, id, name, BindingKind::Import(import.path.clone())),
            None => self.globs.push((id, import.path.clone())),
        }
    }

    /// Records that the macro call `id` may define `name`.
    pub fn add_generated(&mut self, tree: &ItemTree, id: NodeId, name: &'a str) {
        self.add_node(tree, id, name, BindingKind::Generated);
    }

    /// Records that node `id` may bring names or traits into scope that cannot be listed.
    pub fn add_unlisted(&mut self, tree: &ItemTree, id: NodeId) {
        self.add_node(tree, id, UNLISTED, BindingKind::Unlisted);
    }

    /// Records an import in a local scope. No glob can lead there, so the scope is not a binder.
    pub fn add_local_import(&mut self, scope: ScopeId, name: &'a str, path: Path<'a>) {
        let binding = Binding { node: None, visible_in: ROOT, kind: BindingKind::Import(path) };
        self.by_scope_and_name.entry((scope, name)).or_default().push(binding);
    }

    fn add_item(&mut self, tree: &ItemTree<'a>, id: NodeId) {
        let Some(name) = tree.name(id) else { return };
        let item = tree.item(id);
        let public = |kind| Binding { node: Some(id), visible_in: ROOT, kind };
        let namespaces: &[Namespace] = match item.kind {
            ItemKind::MacroRules => {
                self.add_textual_macro(tree, id, name);
                if item.attribute("macro_export").is_some() {
                    self.add(ROOT, name, public(BindingKind::Item(&[Namespace::Macro])));
                }
                return;
            }
            ItemKind::ExternCrate => return,
            ItemKind::Function | ItemKind::ConstOrStatic => &[Namespace::Value],
            // A tuple struct or a unit struct is also its own constructor.
            ItemKind::Struct if item.body().is_none() => &[Namespace::Type, Namespace::Value],
            _ => &[Namespace::Type],
        };
        self.add_node(tree, id, name, BindingKind::Item(namespaces));
        if item.kind == ItemKind::Enum {
            for variant in item.last.entries().filter_map(|entry| entry.after_attributes().name()) {
                self.add(id, variant, public(BindingKind::Variant));
            }
        }
    }

    fn add_node(&mut self, tree: &ItemTree, id: NodeId, name: &'a str, kind: BindingKind<'a>) {
        let binding = Binding { node: Some(id), visible_in: tree.visible_in(id), kind };
        self.add(tree.parent(id), name, binding);
    }

    fn add(&mut self, scope: NodeId, name: &'a str, binding: Binding<'a>) {
        let bindings = self.by_scope_and_name.entry((scope, name)).or_default();
        if bindings.is_empty() {
            self.binders.entry(name).or_default().push(scope);
        }
        bindings.push(binding);
    }
}

/// Whether the module has `#[macro_use]` before it, or `#![macro_use]` inside it.
fn has_macro_use(module: Item) -> bool {
    let mut attributes = module.attributes().chain(module.last.inner_attributes());
    attributes.any(|attribute| attribute.name().is("macro_use"))
}
