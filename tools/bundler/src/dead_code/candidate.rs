//! A piece of library code that a pass proposes to remove.
//!
//! Fields, variants and associated constants are never candidates. Without one of those, a program
//! can still compile and yet behave differently.

use crate::prune::NodeId;
use crate::source::Location;
use crate::syntax::{Item, ItemKind, TokenRange};
use std::ops::Range;

/// Code that seems to be unused, with the words by which an error could ask for it back.
pub struct Candidate<'a> {
    pub removal: Removal,
    pub code: TokenRange<'a>,
    /// The names by which code, or an error message, would refer to the candidate.
    pub names: Vec<&'a str>,
    /// The types that the candidate may be a member or an impl of, or the macro whose argument it is.
    pub owners: Vec<&'a str>,
}

/// Identifies a [`Candidate`] across versions of the file, in which its bytes differ.
#[derive(PartialEq, Eq, Hash)]
pub struct CandidateKey {
    location: Location,
    name: Option<String>,
}

/// How to take a [`Candidate`] out of the text.
pub enum Removal {
    /// Remove this node of the item tree.
    Node(NodeId),
    /// Remove these bytes. They are inside a macro, where the tree has no nodes.
    InMacro(Range<usize>),
}

impl<'a> Candidate<'a> {
    /// A whole item, with no owners. `node` is `None` for an item inside a macro.
    pub fn item(item: Item<'a>, node: Option<NodeId>) -> Self {
        let mut names = Vec::from_iter(item.name());
        // A missing trait can show as a missing method.
        if item.kind == ItemKind::Trait {
            names.extend(item.members().filter_map(Item::name));
        }
        let removal = node.map_or(Removal::InMacro(item.bytes()), Removal::Node);
        Self { removal, code: item.range(), names, owners: Vec::new() }
    }

    pub fn key(&self) -> CandidateKey {
        let name = self.names.first().map(|&name| name.into());
        CandidateKey { location: self.code.first.location(), name }
    }

    pub fn is_in_macro(&self) -> bool {
        matches!(self.removal, Removal::InMacro(_))
    }

    /// The item that the candidate's code starts with. A macro's rule or argument may be no item.
    pub fn as_item(&self) -> Option<Item<'a>> {
        Item::starting_at(self.code.first)
    }
}
