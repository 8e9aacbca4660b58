//! Finds the code that may make a value with a destructor that matters, such as a `RefCell`'s borrow.
//!
//! rustc's own lint for `if let` misses a borrow that is dereferenced, so this module goes by names.

use crate::graph::reachable;
use crate::syntax::{ImplHeader, Item, ItemKind, Token, TokenRange, Tokens};
use std::collections::{BTreeSet, HashMap};

/// The standard library's guards, and the methods that give them.
const OF_STD: [&str; 12] = [
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "BufWriter",
    "borrow",
    "borrow_mut",
    "try_borrow",
    "try_borrow_mut",
    "lock",
    "try_lock",
];
/// These methods count as giving guards only in a file that has an `RwLock`.
const OF_RWLOCK: [&str; 4] = ["read", "write", "try_read", "try_write"];

/// The names of the types that hold a guard or implement `Drop`, and of what returns them.
pub struct Guards<'a>(BTreeSet<&'a str>);

impl<'a> Guards<'a> {
    pub fn in_file(tokens: &'a Tokens) -> Self {
        let mut sources = Vec::from(OF_STD);
        let mut holders = HashMap::<&str, Vec<&str>>::new();
        for token in tokens.all() {
            if token.is("RwLock") {
                sources.extend(OF_RWLOCK);
            } else if let Some(name) = token.defined_macro().and_then(Token::name) {
                for held in token.flattened().filter_map(Token::name) {
                    holders.entry(held).or_default().push(name);
                }
            } else if token.is_any(&["impl", "fn", "struct", "enum", "type"])
                && let Some(item) = Item::with_keyword(token)
            {
                sources.extend(dropped_type(item));
                for held in code_with_held_types(item).into_iter().flat_map(TokenRange::tokens) {
                    holders.entry(held.text()).or_default().extend(item.name());
                }
            }
        }
        Self(reachable(sources, |name| holders.get(name).into_iter().flatten().copied()))
    }

    pub fn may_be_made_in(&self, code: TokenRange) -> bool {
        code.tokens().any(|token| self.0.contains(token.text()))
    }
}

/// The type's name, if the item is an impl of `Drop`.
fn dropped_type<'a>(item: Item<'a>) -> Option<&'a str> {
    let header = (item.kind == ItemKind::Impl).then(|| ImplHeader::of(item))?;
    header.trait_path().filter(|path| path.last() == "Drop")?;
    Some(header.self_type()?.last())
}

/// The code that shows which types `item` holds or returns: a type's whole declaration, or a
/// function's result type. For a result of `impl Trait`, the body counts too.
fn code_with_held_types(item: Item) -> Option<TokenRange> {
    match item.kind {
        ItemKind::Impl => None,
        ItemKind::Function => {
            let mut signature = item.keyword.onwards().take_while(|&token| token != item.last);
            let arrow = signature.find(|token| token.is("->"))?;
            let is_hidden = signature.any(|token| token.is_any(&["impl", "dyn"]));
            Some(arrow.through(if is_hidden { item.last } else { item.last.previous() }))
        }
        _ => Some(item.range()),
    }
}
