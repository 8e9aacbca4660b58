//! Turns unused functions into candidates. Each pass has its own test of what is unused.

use super::candidate::{Candidate, Removal};
use super::index::{Impl, LibraryIndex};
use crate::prune::{ItemTree, NodeId};
use crate::syntax::{ImplHeader, Item, ItemKind, NO_TOKEN, Token};
use std::collections::HashSet;

/// The free functions, and the methods of inherent impls, for which `is_unused` holds.
pub fn unused_functions<'a>(
    index: &LibraryIndex<'a>,
    is_unused: &dyn Fn(Item<'a>) -> bool,
) -> Vec<Candidate<'a>> {
    let tree = index.tree;
    let mut candidates = Vec::new();
    for id in tree.library_ids().filter(|&id| tree.kind(id) == ItemKind::Function) {
        let function = tree.item(id);
        let parent = tree.item(tree.parent(id));
        let self_type = match parent.kind {
            ItemKind::Module => None,
            ItemKind::Impl if !ImplHeader::of(parent).is_trait_impl() => {
                ImplHeader::of(parent).self_type()
            }
            _ => continue,
        };
        if is_unused(function) && index.is_removable(function) {
            let owners = Vec::from_iter(self_type.map(|path| path.last()));
            candidates.push(Candidate { owners, ..Candidate::item(function, Some(id)) });
        }
    }
    candidates
}

/// The methods of library traits for which `is_unused(trait, method)` holds. Each is a candidate
/// both in its trait and in every impl of the trait.
pub fn unused_trait_methods<'a>(
    index: &LibraryIndex<'a>,
    is_unused: &dyn Fn(Item<'a>, Item<'a>) -> bool,
) -> Vec<Candidate<'a>> {
    let tree = index.tree;
    let mut candidates = Vec::new();
    let mut unused = HashSet::new();
    for id in tree.library_ids().filter(|&id| tree.kind(id) == ItemKind::Function) {
        let method = tree.item(id);
        let owner = tree.item(tree.parent(id));
        if owner.kind == ItemKind::Trait && is_unused(owner, method) && index.is_removable(method) {
            unused.insert(id);
            candidates.push(Candidate::item(method, Some(id)));
        }
    }
    for implementation in &index.impls {
        let traits =
            TraitMembers { tree, traits: traits_of(index, implementation), unused: &unused };
        // The members of an impl in a macro have no nodes.
        let mut nodes = implementation.node.into_iter().flat_map(|node| tree.children(node));
        for member in implementation.item.members() {
            let node = nodes.next();
            if member.kind == ItemKind::MacroCall {
                candidates.extend(generated_methods(index, &traits, member, node));
            } else if member.name().is_some_and(|name| traits.is_unused(name))
                && index.is_removable(member)
            {
                candidates.push(Candidate::item(member, node));
            }
        }
    }
    candidates
}

/// The members of the library traits that one impl may implement.
struct TraitMembers<'s, 'a> {
    tree: &'a ItemTree<'a>,
    traits: Vec<NodeId>,
    /// The unused methods of all library traits.
    unused: &'s HashSet<NodeId>,
}

impl TraitMembers<'_, '_> {
    fn declares(&self, name: &str) -> bool {
        self.traits.iter().any(|&owner| self.members_named(owner, name).next().is_some())
    }

    /// Whether `name` is a member, and is an unused method in each trait that declares it.
    fn is_unused(&self, name: &str) -> bool {
        let is_used_in = |&owner: &NodeId| {
            let mut members = self.members_named(owner, name).peekable();
            members.peek().is_some() && !members.any(|member| self.unused.contains(&member))
        };
        self.declares(name) && !self.traits.iter().any(is_used_in)
    }

    fn members_named(&self, owner: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        self.tree.children(owner).filter(move |&member| self.tree.name(member) == Some(name))
    }
}

/// The library traits that an impl may implement. Where a metavariable gives the trait, those are
/// all traits that the macro is given.
fn traits_of<'a>(index: &LibraryIndex<'a>, implementation: &Impl<'a>) -> Vec<NodeId> {
    let header = &implementation.header;
    if !header.is_trait_impl() || header.trait_path().is_some() {
        return implementation.library_traits.clone();
    }
    let tree = index.tree;
    let arguments = index.macro_arguments_around(implementation.item);
    let traits = tree.library_ids().filter(|&id| tree.kind(id) == ItemKind::Trait);
    traits.filter(|&id| tree.name(id).is_some_and(|name| arguments.contains(name))).collect()
}

/// Handles a macro `call` that writes members of an impl, such as `forward! { fn one; fn two; }`. An
/// entry is a candidate if it names only unused methods. If every entry does, the whole call is the
/// candidate.
fn generated_methods<'a>(
    index: &LibraryIndex<'a>,
    traits: &TraitMembers,
    call: Item<'a>,
    node: Option<NodeId>,
) -> Vec<Candidate<'a>> {
    let Some(arguments) = call.body() else { return Vec::new() };
    let macro_name = arguments.called_macro().map_or(NO_TOKEN, Token::text);
    // If the macro writes a member that its arguments do not name, the entries are no guide.
    let declares_member = |token: Token| {
        token.previous().is_any(&["fn", "const", "type"])
            && token.name().is_some_and(|name| traits.declares(name))
    };
    if !index.macros.contains_key(macro_name)
        || index.tokens_of_macro(macro_name).any(declares_member)
    {
        return Vec::new();
    }
    let tokens: Vec<Token> = arguments.children().collect();
    let mut candidates = Vec::new();
    let mut keeps_an_entry = false;
    for entry in tokens.split_inclusive(|token| token.is(";")) {
        let mut names: Vec<&str> = entry.iter().filter_map(|token| token.name()).collect();
        names.retain(|name| traits.declares(name));
        if names.is_empty() || !names.iter().all(|name| traits.is_unused(name)) {
            keeps_an_entry = true;
            continue;
        }
        // What comes before the first entry's `fn` may be an argument for all entries.
        let keyword = entry.iter().find(|token| token.is("fn"));
        let first = keyword.map_or(entry[0], |keyword| keyword.start_of_attributes());
        let code = first.through(entry[entry.len() - 1]);
        let removal = Removal::InMacro(code.bytes());
        candidates.push(Candidate { removal, code, names, owners: vec![macro_name] });
    }
    if keeps_an_entry || candidates.is_empty() {
        return candidates;
    }
    let names = candidates.into_iter().flat_map(|candidate| candidate.names).collect();
    vec![Candidate { names, owners: vec![macro_name], ..Candidate::item(call, node) }]
}
