//! Lists the libraries' impls and macros, which both passes need.

use crate::graph::reachable;
use crate::prune::{ItemTree, NodeId, Scanner, bind_generated_names};
use crate::syntax::{
    ImplHeader, Item, ItemKind, NO_TOKEN, Token, macros_that_reach, non_local_impls,
};
use std::collections::{HashMap, HashSet};

/// What is in the libraries of one version of the file.
pub struct LibraryIndex<'a> {
    pub tree: &'a ItemTree<'a>,
    pub scanner: Scanner<'a>,
    pub impls: Vec<Impl<'a>>,
    /// For each name, the group of rules of each `macro_rules!` that has the name.
    pub macros: HashMap<&'a str, Vec<Token<'a>>>,
}

/// An impl in a module, or in the rules of a macro.
pub struct Impl<'a> {
    pub item: Item<'a>,
    pub header: ImplHeader<'a>,
    /// `None` for an impl in a macro.
    pub node: Option<NodeId>,
    /// The library traits that the header's trait path may mean.
    pub library_traits: Vec<NodeId>,
}

impl<'a> LibraryIndex<'a> {
    pub fn new(tree: &'a ItemTree<'a>) -> Self {
        let mut scanner = Scanner::new(tree);
        bind_generated_names(&mut scanner);
        let mut index = Self { tree, scanner, impls: Vec::new(), macros: HashMap::new() };
        for id in tree.library_ids() {
            let item = tree.item(id);
            match item.kind {
                ItemKind::Impl => index.add_impl(item, Some(id), tree.module_of(id)),
                ItemKind::MacroRules => index.add_macro(item, tree.module_of(id)),
                _ => {}
            }
        }
        index
    }

    /// Whether the item can go once nothing calls it. An item must stay if it holds an impl or an
    /// item for the linker, whether directly or through a macro.
    pub fn is_removable(&self, item: Item<'a>) -> bool {
        let impls = non_local_impls(&self.tokens_with_macros(item));
        impls.iter().all(|inner| inner.keyword == item.keyword) && !self.is_for_linker(item)
    }

    /// Whether the item is or holds an item for the linker, directly or through a macro.
    pub fn is_for_linker(&self, item: Item<'a>) -> bool {
        self.tokens_with_macros(item).into_iter().any(Token::is_linker_attribute)
    }

    /// The tokens in the rules of every macro with this name.
    pub fn tokens_of_macro(&self, name: &str) -> impl Iterator<Item = Token<'a>> + use<'_, 'a> {
        self.macros.get(name).into_iter().flatten().flat_map(|rules| rules.flattened())
    }

    /// The names that the metavariables in `item` may stand for. These are the names that are given
    /// to the macro around `item`, directly or through other macros.
    pub fn macro_arguments_around(&self, item: Item<'a>) -> HashSet<&'a str> {
        let name =
            item.keyword.ancestors().find_map(Token::defined_macro).map_or(NO_TOKEN, Token::text);
        let calls_it = |token: Token| token.is(name) && token.macro_arguments().is_some();
        let mut macros = macros_that_reach(self.macros.values().flatten().copied(), &calls_it);
        macros.insert(name);
        let mut arguments = HashSet::new();
        for id in self.tree.ids() {
            if !matches!(self.tree.kind(id), ItemKind::MacroCall | ItemKind::MacroRules) {
                continue;
            }
            for group in self.tree.item(id).tokens() {
                if group.called_name().is_some_and(|name| macros.contains(name)) {
                    arguments.extend(group.flattened().filter_map(Token::name));
                }
            }
        }
        arguments
    }

    /// The item's tokens, and those of each macro that it calls, directly or not.
    fn tokens_with_macros(&self, item: Item<'a>) -> Vec<Token<'a>> {
        let mut tokens = Vec::from_iter(item.tokens());
        let called_macros = reachable(item.tokens().filter_map(Token::called_name), |name| {
            self.tokens_of_macro(name).filter_map(Token::called_name)
        });
        for name in called_macros {
            tokens.extend(self.tokens_of_macro(name));
        }
        tokens
    }

    fn add_macro(&mut self, definition: Item<'a>, module: NodeId) {
        for keyword in definition.tokens() {
            // In a macro's arguments, what looks like an impl need not be one.
            if keyword.is("impl")
                && !keyword.is_in_macro_arguments()
                && let Some(item) = Item::with_keyword(keyword)
            {
                self.add_impl(item, None, module);
            }
        }
        if let Some(name) = definition.name() {
            self.macros.entry(name).or_default().extend(definition.body());
        }
    }

    fn add_impl(&mut self, item: Item<'a>, node: Option<NodeId>, module: NodeId) {
        let header = ImplHeader::of(item);
        let library_traits = self.scanner.library_traits(module, &header);
        self.impls.push(Impl { item, header, node, library_traits });
    }
}
