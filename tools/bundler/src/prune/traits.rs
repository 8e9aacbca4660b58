//! Finds the imports that a method call needs. The method's trait has to be in scope, although the
//! code never names the trait.

use super::generated::GeneratedTraits;
use super::names::{Namespace, Resolution};
use super::scan::Scanner;
use super::tree::{ItemTree, NodeId};
use crate::syntax::{Import, ItemKind};
use std::collections::{BTreeSet, HashMap};

/// For each method, the names under which a trait that has the method may be in scope.
pub type TraitNames<'a> = HashMap<&'a str, BTreeSet<&'a str>>;

/// Lists the names of traits by method. A trait or an import whose methods are not known is bound as
/// unlisted instead, which keeps it for all kept code in its scope.
pub fn names_by_method<'a>(
    scanner: &mut Scanner<'a>,
    generated: &GeneratedTraits<'a>,
) -> TraitNames<'a> {
    let tree = scanner.tree;
    let mut traits = Traits::declared_in(tree, generated);
    let mut unlisted = Vec::from_iter(traits.with_unknown_methods.iter().copied());
    for (id, node) in tree.nodes.iter().enumerate() {
        let Some(import) = &node.import else { continue };
        let resolutions =
            scanner.resolver.resolve(node.parent, &import.path, Namespace::TypeOrCrate);
        traits.add_imported_name(tree, import, &resolutions);
        if traits.may_import_unknown_methods(import, &resolutions) {
            unlisted.push(id);
        }
    }
    for node in unlisted {
        scanner.resolver.add_unlisted(node);
    }

    let mut by_method = TraitNames::new();
    for (owner, names) in traits.names {
        let mut methods = Vec::from_iter(tree.children(owner).filter_map(|id| tree.name(id)));
        if let Some(generated) = generated.get(&owner) {
            methods.extend(&generated.methods);
        }
        for method in methods {
            by_method.entry(method).or_default().extend(&names);
        }
    }
    by_method
}

#[derive(Default)]
struct Traits<'a> {
    /// For each trait, and each macro call that may define one, all the names that it goes by.
    names: HashMap<NodeId, BTreeSet<&'a str>>,
    /// The traits with a member that a macro generates, or whose name is not ASCII.
    with_unknown_methods: BTreeSet<NodeId>,
}

impl<'a> Traits<'a> {
    fn declared_in(tree: &ItemTree<'a>, generated: &GeneratedTraits<'a>) -> Self {
        let mut traits = Self::default();
        for id in tree.library_ids().filter(|&id| tree.kind(id) == ItemKind::Trait) {
            traits.names.entry(id).or_default().extend(tree.name(id));
            let is_unknown = |member| tree.name(member).is_none_or(|name| !name.is_ascii());
            if tree.children(id).any(is_unknown) {
                traits.with_unknown_methods.insert(id);
            }
        }
        for (&call, generated) in generated {
            traits.names.insert(call, generated.names.clone());
        }
        traits
    }

    /// Records the name that `import` gives a trait, which differs from its own after `as`.
    fn add_imported_name(
        &mut self,
        tree: &ItemTree,
        import: &Import<'a>,
        resolutions: &[Resolution],
    ) {
        for &resolution in resolutions {
            let owner = match resolution {
                Resolution::Generated(call) => call,
                Resolution::Item(node) if tree.kind(node) == ItemKind::Trait => node,
                _ => continue,
            };
            self.names.entry(owner).or_default().extend(import.name);
        }
    }

    fn may_import_unknown_methods(&self, import: &Import, resolutions: &[Resolution]) -> bool {
        // Outside the file, any capitalised name may be a trait, and any glob may bring one.
        let looks_like_trait =
            import.is_glob() || import.path.last().starts_with(char::is_uppercase);
        if resolutions.is_empty() {
            return looks_like_trait;
        }
        resolutions.iter().any(|resolution| match resolution {
            Resolution::External => looks_like_trait,
            Resolution::Generated(_) => import.is_glob(),
            Resolution::Item(node) => self.with_unknown_methods.contains(node),
            _ => false,
        })
    }
}
