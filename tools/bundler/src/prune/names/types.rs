//! The terms of name resolution.

use crate::prune::tree::{ItemTree, NodeId};
use crate::syntax::ItemKind;

/// A place where names are bound. The scope of a module or an enum has the number of its node.
/// Numbers beyond the nodes are local scopes, each of which holds the imports inside one item.
pub type ScopeId = usize;

/// A pseudo-name for everything in scope whose real names cannot be listed, such as what a glob
/// from `std` brings, or what an unknown macro defines.
pub const UNLISTED: &str = "*";

/// One of the separate sets of names that a scope has.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Namespace {
    /// Types, traits and modules.
    Type,
    /// The type namespace, in a position where a crate can stand too: before `::`, or in an import.
    TypeOrCrate,
    Value,
    Macro,
}

impl Namespace {
    /// One import binds its name in all of these.
    pub const IMPORTED: [Self; 3] = [Self::TypeOrCrate, Self::Value, Self::Macro];
}

/// A word in one namespace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    pub word: &'a str,
    pub namespace: Namespace,
}

/// One thing that a path may mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Resolution {
    /// An item that is written in the file.
    Item(NodeId),
    /// An enum's variant, or an associated item of a type or a trait.
    Member,
    /// Something that this macro call may define.
    Generated(NodeId),
    /// Something in the standard library or in an external crate.
    External,
    /// An import or a macro call binds the name, whether or not it leads to anything known. This
    /// makes the answer non-empty, so that the import or the call is kept.
    Bound,
}

impl Resolution {
    /// The node, if the resolution is an item in the file.
    pub fn item(self) -> Option<NodeId> {
        match self {
            Self::Item(node) => Some(node),
            _ => None,
        }
    }

    /// The node, if it is a trait or a macro call that may define one.
    pub fn possible_trait(self, tree: &ItemTree) -> Option<NodeId> {
        match self {
            Self::Generated(call) => Some(call),
            _ => self.item().filter(|&node| tree.kind(node) == ItemKind::Trait),
        }
    }
}
