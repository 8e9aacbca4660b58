//! Puts a macro's output where its call was.

use super::call::{Call, Form};
use crate::source::{Edits, Source};
use crate::syntax::{Attribute, Item, Path, Substitution, Token, Tokens};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// Replaces `call` with its `output`, or for a derive adds the output below the item. The `cfg`s on
/// the call then apply to all of the output.
pub fn put_in_place(call: Call, output: Source, edits: &mut Edits) -> Result<()> {
    match call.form {
        Form::FunctionLike { .. } => {
            let first = call.range().first;
            let Substitution { code, end } = Substitution::new(call.range(), output)?;
            match Item::around(first).filter(|item| item.attribute("cfg").is_some()) {
                Some(item) => edits.replace(item.first.start()..end, with_cfgs_of(item, code)?),
                None => edits.replace(first.start()..end, code),
            }
        }
        Form::Attribute { item, .. } => edits.replace(item.bytes(), with_cfgs_of(item, output)?),
        Form::Derive { item } => {
            let mut below = Source::from(format!("\n{}", call.indentation()));
            below.push(with_cfgs_of(item, output)?);
            edits.insert(item.last.end(), below);
        }
    }
    Ok(())
}

/// `code` with the `cfg`s of `original` on each of its items, and on a block around any statements.
fn with_cfgs_of(original: Item, code: Source) -> Result<Source> {
    let cfgs = original.cfg_attributes();
    if cfgs.is_empty() {
        return Ok(code);
    }
    let tokens = Tokens::of(&code)?;
    let mut edits = Edits::default();
    let mut rest = tokens.first();
    for item in Item::list(tokens.first()) {
        edits.insert(item.first.start(), &cfgs);
        rest = item.last.with_semicolon().next();
    }
    if rest.exists() {
        edits.insert(rest.start(), format!("{cfgs}{{ "));
        edits.insert(code.text.len(), " }");
    }
    code.edited(edits)
}

/// Replaces an item that has `#[cfg_attr(condition, attributes)]` with two copies: one under the
/// condition and with the attributes, and one under the opposite condition and without them.
pub fn split_by_condition(cfg_attr: Attribute, item: Item, edits: &mut Edits) {
    let condition = cfg_attr.arguments().first_child().entry().text();
    let mut if_true = format!("#[cfg({condition})]");
    for attribute in cfg_attr.arguments().entries().skip(1) {
        if_true += &format!(" #[{}]", attribute.entry().text());
    }
    let if_false = format!("#[cfg(not({condition}))]");
    let source = item.first.source();
    let mut copies = Source::default();
    for attributes in [if_true, if_false] {
        copies.push_slice(source, item.first.start()..cfg_attr.hash.start());
        copies.push(Source::generated_at(cfg_attr.hash.location(), attributes));
        copies.push_slice(source, cfg_attr.brackets.end()..item.last.end());
        copies.push("\n");
    }
    edits.replace(item.bytes(), copies);
}

/// The derives that have run, whose attributes must leave the text. One attribute can list several
/// derives, so they are collected first and removed together.
#[derive(Default)]
pub struct ExpandedDerives<'a> {
    /// The key is the item's first byte.
    items: BTreeMap<usize, DerivedItem<'a>>,
}

struct DerivedItem<'a> {
    item: Item<'a>,
    /// The last token of each expanded derive's path.
    names: Vec<Token<'a>>,
    helper_attributes: BTreeSet<String>,
}

impl<'a> ExpandedDerives<'a> {
    /// Records `call`, if it is a derive. `helper_attributes` are those of the macro's crate.
    pub fn record(&mut self, call: Call<'a>, helper_attributes: &BTreeSet<String>) {
        let Form::Derive { item } = call.form else { return };
        let new = || DerivedItem { item, names: Vec::new(), helper_attributes: BTreeSet::new() };
        let derived = self.items.entry(item.first.start()).or_insert_with(new);
        derived.names.push(call.name);
        derived.helper_attributes.extend(helper_attributes.iter().cloned());
    }

    /// Takes the recorded derives out of their `#[derive]` lists, and removes their helper attributes.
    pub fn remove_attributes(self, edits: &mut Edits) {
        for DerivedItem { item, names, helper_attributes } in self.items.into_values() {
            for attribute in item.tokens().filter_map(Token::as_attribute) {
                let list = attribute.arguments();
                if attribute.name().is("derive") && names.iter().any(|name| name.parent() == list) {
                    edits.replace(attribute.bytes(), derive_attribute_without(list, &names));
                } else if helper_attributes.contains(attribute.name().text()) {
                    edits.remove(attribute.bytes());
                }
            }
        }
    }
}

/// A `#[derive]` with the entries of `list` that do not end in one of `names`. Empty if none is left.
fn derive_attribute_without(list: Token, names: &[Token]) -> String {
    let mut remaining = Vec::new();
    for first in list.entries() {
        let (_, name) = Path::read(first);
        if !names.contains(&name) {
            remaining.push(first.entry().text());
        }
    }
    if remaining.is_empty() {
        String::new()
    } else {
        format!("#[derive({})]", remaining.join(", "))
    }
}
