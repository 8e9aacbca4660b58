//! Finds the imports that a method call needs. The method's trait has to be in scope, although the
//! code never names the trait.

use super::generated::GeneratedTraits;
use super::names::{Namespace, Resolution};
use super::scan::Scanner;
use super::tree::NodeId;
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
    // For each trait, and each macro call that may define one, all the names that it goes by.
    let mut trait_names = HashMap::<NodeId, BTreeSet<&str>>::new();
    // The traits with a member that a macro generates, or whose name is not ASCII.
    let mut with_unknown_methods = BTreeSet::new();
    for id in tree.library_ids().filter(|&id| tree.kind(id) == ItemKind::Trait) {
        trait_names.entry(id).or_default().extend(tree.name(id));
        let is_unknown = |member| tree.name(member).is_none_or(|name| !name.is_ascii());
        if tree.children(id).any(is_unknown) {
            with_unknown_methods.insert(id);
        }
    }
    trait_names.extend(generated.iter().map(|(&call, generated)| (call, generated.names.clone())));

    let mut unlisted = Vec::from_iter(with_unknown_methods.iter().copied());
    for (id, node) in tree.nodes.iter().enumerate() {
        let Some(import) = &node.import else { continue };
        let resolutions =
            scanner.resolver.resolve(node.parent, &import.path, Namespace::TypeOrCrate);
        // The name that an import gives a trait differs from its own after `as`.
        for owner in resolutions.iter().filter_map(|resolution| resolution.possible_trait(tree)) {
            trait_names.entry(owner).or_default().extend(import.name);
        }
        if may_import_unknown_methods(import, &resolutions, &with_unknown_methods) {
            unlisted.push(id);
        }
    }
    for node in unlisted {
        scanner.resolver.add_unlisted(node);
    }

    let mut by_method = TraitNames::new();
    for (owner, names) in trait_names {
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

fn may_import_unknown_methods(
    import: &Import,
    resolutions: &[Resolution],
    with_unknown_methods: &BTreeSet<NodeId>,
) -> bool {
    // Outside the file, any capitalised name may be a trait, and any glob may bring one.
    let looks_like_trait = import.is_glob() || import.path.last().starts_with(char::is_uppercase);
    if resolutions.is_empty() {
        return looks_like_trait;
    }
    resolutions.iter().any(|resolution| match resolution {
        Resolution::External => looks_like_trait,
        Resolution::Generated(_) => import.is_glob(),
        Resolution::Item(node) => with_unknown_methods.contains(node),
        _ => false,
    })
}
