//! Edits the text so that only the kept nodes are left.

use super::kept::{ImportSite, Kept};
use super::tree::{ItemTree, NodeId, ROOT};
use crate::source::{Edits, Source};
use crate::syntax::{Import, Token};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};

/// The `file` of `tree` with only the `kept` nodes, and with the imports that they need.
pub fn keep_only(kept: &Kept, tree: &ItemTree, file: &Source) -> Result<Source> {
    let mut edits = removals(tree, &kept.nodes);
    restrict_macro_imports(tree, &kept.macro_imports, &mut edits);
    for (site, paths) in &kept.added_imports {
        if let Some(byte) = end_of_module(tree, site) {
            edits.insert(byte, use_items(tree, site, paths));
        }
    }
    let mut file = file.edited(edits)?;
    file.text.truncate(file.text.trim_end().len());
    file.push("\n");
    Ok(file)
}

/// The edits that remove each node whose entry in `is_kept` is false, with its comments.
pub fn removals(tree: &ItemTree, is_kept: &[bool]) -> Edits {
    let mut edits = Edits::default();
    let share_item =
        |&one: &NodeId, &other: &NodeId| tree.item(one).first == tree.item(other).first;
    for parent in tree.ids().filter(|&node| is_kept[node]) {
        let children: Vec<NodeId> = tree.children(parent).collect();
        // Only a `use` has several nodes.
        for nodes in children.chunk_by(share_item) {
            let kept: Vec<NodeId> = nodes.iter().copied().filter(|&node| is_kept[node]).collect();
            if kept.is_empty() {
                edits.remove(tree.item(nodes[0]).bytes_with_comments());
            } else if kept.len() < nodes.len() {
                keep_some_imports(tree, &kept, &mut edits);
            }
        }
    }
    edits
}

/// Rewrites the one `use` item that the `kept` imports belong to.
fn keep_some_imports(tree: &ItemTree, kept: &[NodeId], edits: &mut Edits) {
    let imports = kept.iter().filter_map(|&node| tree.nodes[node].import.as_ref());
    let starts: HashSet<usize> = imports.map(|import| import.leaf.first.start()).collect();
    let item = tree.item(kept[0]);
    let first = item.keyword.next();
    let text = Import::filter_tree(first, &|leaf: Token| starts.contains(&leaf.start()));
    edits.replace(first.start()..item.last.start(), text.unwrap_or_default());
}

/// Turns `pub use` into `pub(crate) use`. Without `#[macro_export]`, a macro cannot be re-exported
/// any further than its crate.
fn restrict_macro_imports(tree: &ItemTree, imports: &BTreeSet<NodeId>, edits: &mut Edits) {
    for &import in imports {
        let item = tree.item(import);
        let is_plain_pub = item.head.is("pub") && item.head.next() == item.keyword;
        // The imports of one `use` are consecutive nodes, and their item needs only one edit.
        if is_plain_pub && !edits.last_covers(item.head.start()) {
            edits.replace(item.head.bytes(), "pub(crate)");
        }
    }
}

/// Added imports go at the end of their module, out of the reader's way.
fn end_of_module(tree: &ItemTree, site: &ImportSite) -> Option<usize> {
    match site.inner_module_end {
        Some(byte) => Some(byte),
        // The solution ends at the blank line above the wrapper's comment.
        None if site.module == ROOT => {
            Some(tree.item(tree.wrapper?).bytes_with_comments().start - 1)
        }
        None => Some(tree.item(site.module).last.closing().start()),
    }
}

/// The text that imports `paths`: one `use` if all are in the wrapper, and otherwise one each.
fn use_items(tree: &ItemTree, site: &ImportSite, paths: &BTreeSet<String>) -> String {
    // Pruning errs towards adding an import, and the solution may deny warnings.
    let attribute = if tree.is_library(site.module) { "" } else { "#[allow(unused_imports)]\n" };
    let wrapper = format!("crate::{}::", tree.nesting.wrapper);
    let in_wrapper: Vec<&str> =
        paths.iter().filter_map(|path| path.strip_prefix(&wrapper)).collect();
    if paths.len() > 1 && in_wrapper.len() == paths.len() {
        return format!("\n{attribute}use {wrapper}{{{}}};\n", in_wrapper.join(", "));
    }
    let mut text = String::from("\n");
    for path in paths {
        text += &format!("{attribute}use {path};\n");
    }
    text
}
