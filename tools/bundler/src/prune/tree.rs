//! The joined file as a tree of the items that can be kept or removed.

use crate::nest::{NestedCrate, Nesting};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::{Import, Item, ItemKind, Path, Token, TokenRange, Tokens};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;

/// An index into [`ItemTree::nodes`]. Nodes are numbered in the order of the text.
pub type NodeId = usize;
/// The solution's root module.
pub const ROOT: NodeId = 0;

/// The modules of the file and the items in them, and the members of the libraries' traits and
/// impls. Items inside a function or a macro are not nodes; they are code of the node around them.
pub struct ItemTree<'a> {
    pub nesting: &'a Nesting,
    pub nodes: Vec<Node<'a>>,
    /// The root module of each crate that is in the text.
    pub crate_roots: BTreeMap<CrateId, NodeId>,
    /// The module that holds the libraries.
    pub wrapper: Option<NodeId>,
}

/// An item, or one import of a `use` item.
pub struct Node<'a> {
    pub krate: CrateId,
    /// The module, trait or impl that holds the node. The root is its own parent.
    pub parent: NodeId,
    /// The first node after this node's descendants.
    end: NodeId,
    /// `None` only for the root. The imports of one `use` share their item.
    pub item: Option<Item<'a>>,
    pub import: Option<Import<'a>>,
}

impl<'a> ItemTree<'a> {
    /// Fails if a module holds anything but items.
    pub fn new(tokens: &'a Tokens, nesting: &'a Nesting) -> Result<Self> {
        let root = Node { krate: SOLUTION, parent: ROOT, end: 0, item: None, import: None };
        let crate_roots = BTreeMap::from([(SOLUTION, ROOT)]);
        let mut tree = Self { nesting, nodes: vec![root], crate_roots, wrapper: None };
        tree.add_children(ROOT, tokens.first())?;
        Ok(tree)
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    /// The wrapper and every node in it.
    pub fn library_ids(&self) -> Range<NodeId> {
        self.wrapper.map_or(0..0, |wrapper| wrapper..self.nodes[wrapper].end)
    }

    /// The node's item.
    ///
    /// # Panics
    ///
    /// Panics for [`ROOT`], which is the whole file.
    pub fn item(&self, id: NodeId) -> Item<'a> {
        self.nodes[id].item.expect("only the root has no item")
    }

    pub fn kind(&self, id: NodeId) -> ItemKind {
        self.nodes[id].item.map_or(ItemKind::Module, |item| item.kind)
    }

    pub fn name(&self, id: NodeId) -> Option<&'a str> {
        self.nodes[id].item?.name()
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.nodes[id].parent
    }

    /// Whether the node is the wrapper or is inside it.
    pub fn is_library(&self, id: NodeId) -> bool {
        self.nodes[id].krate != SOLUTION || self.wrapper == Some(id)
    }

    /// Whether the node is in a trait or an impl.
    pub fn is_member(&self, id: NodeId) -> bool {
        self.kind(self.parent(id)) != ItemKind::Module
    }

    /// Whether the node can define names that are not items of the tree.
    pub fn is_macro_call_or_extern_block(&self, id: NodeId) -> bool {
        matches!(self.kind(id), ItemKind::MacroCall | ItemKind::ExternBlock)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let next_sibling = |&child: &NodeId| self.nodes.get(child).map(|node| node.end);
        successors(Some(id + 1), next_sibling).take_while(move |&child| child < self.nodes[id].end)
    }

    /// Whether `inner` is `outer` or one of its descendants.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer..self.nodes[outer].end).contains(&inner)
    }

    /// The node itself, its parent, and so on up to the root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&id| (id != ROOT).then_some(self.parent(id)))
    }

    /// The innermost node that contains both.
    pub fn common_ancestor(&self, one: NodeId, other: NodeId) -> NodeId {
        self.ancestry(one).find(|&ancestor| self.contains(ancestor, other)).unwrap_or(ROOT)
    }

    /// The node itself if it is a module, and otherwise the module around it.
    pub fn module_of(&self, id: NodeId) -> NodeId {
        self.ancestry(id).find(|&id| self.kind(id) == ItemKind::Module).unwrap_or(ROOT)
    }

    pub fn nested_crate(&self, id: NodeId) -> &'a NestedCrate {
        &self.nesting.crates[&self.nodes[id].krate]
    }

    /// The root module of the crate that the node is in.
    pub fn crate_root(&self, id: NodeId) -> NodeId {
        self.crate_roots[&self.nodes[id].krate]
    }

    /// The module inside which the node is visible. This is [`ROOT`] for a public item.
    pub fn visible_in(&self, id: NodeId) -> NodeId {
        // What a macro call defines may be public.
        if id == ROOT || self.is_macro_call_or_extern_block(id) {
            return ROOT;
        }
        let head = self.item(id).head;
        if !head.is("pub") {
            return self.parent(id);
        }
        let Some(restriction) = head.next().children().find(|token| !token.is("in")) else {
            return ROOT;
        };
        // The path in `pub(in path)` always leads to a module around the item.
        let (path, _) = Path::read(restriction);
        let modules: Vec<NodeId> = self.ancestry(self.parent(id)).collect();
        let steps_out = match path.first() {
            "crate" => modules.len().saturating_sub(path.segments().len()),
            _ => path.segments().iter().filter(|&&segment| segment == "super").count(),
        };
        modules.get(steps_out).copied().unwrap_or(ROOT)
    }

    /// The tokens that belong to the node and to none of its children. A module or an import has
    /// only its attributes, and a `macro_rules!` has only its rules.
    pub fn own_code(&self, id: NodeId) -> Option<TokenRange<'a>> {
        let item = self.nodes[id].item?;
        match item.kind {
            ItemKind::Module | ItemKind::Use if item.first == item.head => None,
            ItemKind::Module | ItemKind::Use => Some(item.first.through(item.head.previous())),
            ItemKind::MacroRules => item.body().map(|rules| rules.through(rules)),
            _ if self.has_member_nodes(id) => Some(item.first.through(item.last.previous())),
            _ => Some(item.range()),
        }
    }

    /// The solution is never pruned, so its traits and impls are not split into members.
    fn has_member_nodes(&self, id: NodeId) -> bool {
        self.is_library(id) && matches!(self.kind(id), ItemKind::Trait | ItemKind::Impl)
    }

    fn add_children(&mut self, parent: NodeId, first: Token<'a>) -> Result<()> {
        let mut rest = first.after_inner_attributes();
        for item in Item::list(first) {
            rest = item.last.next();
            if item.kind == ItemKind::Use {
                for import in Import::all_after(item.keyword) {
                    self.push(parent, item, Some(import));
                }
            } else {
                self.add_item(parent, item)?;
            }
        }
        if let Some(stray) = rest.onwards().find(|token| !token.is(";")) {
            bail!("{}: expected an item", stray.location());
        }
        self.nodes[parent].end = self.nodes.len();
        Ok(())
    }

    fn add_item(&mut self, parent: NodeId, item: Item<'a>) -> Result<()> {
        let id = self.push(parent, item, None);
        if parent == ROOT && self.nesting.is_wrapper(item) {
            self.wrapper = Some(id);
        } else if self.wrapper == Some(parent) {
            let krate = self.nesting.crate_of(item).expect("the wrapper holds only libraries");
            self.nodes[id].krate = krate;
            self.crate_roots.insert(krate, id);
        }
        if let Some(body) = item.body()
            && (item.kind == ItemKind::Module || self.has_member_nodes(id))
        {
            self.add_children(id, body.first_child())?;
        }
        Ok(())
    }

    fn push(&mut self, parent: NodeId, item: Item<'a>, import: Option<Import<'a>>) -> NodeId {
        let id = self.nodes.len();
        let krate = self.nodes[parent].krate;
        self.nodes.push(Node { krate, parent, end: id + 1, item: Some(item), import });
        id
    }
}
