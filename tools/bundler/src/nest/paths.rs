//! Rewrites the paths that would mean something else once their crate is a module.

use super::exports::export_by_imports;
use super::nesting::{CALLING_CRATE, Nesting, import_as};
use super::spelling::respell;
use crate::cargo::Edition;
use crate::load::PRELUDE_OF_CRATES;
use crate::resolve::{CrateGraph, CrateId, Dependency, SOLUTION};
use crate::source::Edits;
use crate::syntax::{Item, NO_TOKEN, Token, Tokens};

/// Rewrites the code of crate `id`, except for the bytes that `edits` already replace.
pub fn rewrite(
    graph: &CrateGraph,
    nesting: &Nesting,
    id: CrateId,
    tokens: &Tokens,
    edits: &mut Edits,
) {
    let already_replaced = edits.replaced_bytes();
    let mut rewriter = Rewriter {
        nesting,
        id,
        root: nesting.path_to(&Dependency::Inlined(id)),
        edition: graph.crates[id].edition(),
        bundle_edition: graph.solution().edition(),
        edits,
    };
    // The exported macro that the current token is in.
    let mut exported_macro: Option<Item> = None;
    for token in tokens.outside_stringify() {
        if already_replaced.iter().any(|bytes| bytes.contains(&token.start())) {
            continue;
        }
        rewriter.rewrite_start_of_path(token);
        if token.is_metavariable() {
            rewriter.rewrite_metavariable_path(token, tokens);
        }
        if id == SOLUTION || rewriter.edits.last_covers(token.start()) {
            continue;
        }
        exported_macro = exported_macro.filter(|definition| token.start() < definition.last.end());
        if let Some(definition) = token.exported_macro() {
            export_by_imports(definition, &rewriter.root, rewriter.edits);
            exported_macro = Some(definition);
        }
        rewriter.rewrite_library_token(token, exported_macro);
    }
}

struct Rewriter<'a> {
    nesting: &'a Nesting,
    id: CrateId,
    /// The path of the module that this crate becomes.
    root: String,
    edition: Edition,
    bundle_edition: Edition,
    edits: &'a mut Edits,
}

impl Rewriter<'_> {
    /// Spells out the first segment of `::name::…` and of some imports. Other paths that start with
    /// a crate stay as they are, and pruning adds an import of the crate to their module.
    fn rewrite_start_of_path(&mut self, token: Token) {
        if is_colons_before_list(token) {
            // Each entry of `use ::{a, b};` gets a start of its own.
            self.edits.remove(token.bytes());
        }
        let Some(word) = token.name().filter(|_| !token.is_metavariable()) else { return };
        let is_listed = token.starts_entry() && token.parent().is("{");
        let before = if is_listed { token.parent().previous() } else { token.previous() };
        let is_in_absolute_list = is_listed && is_colons_before_list(before);
        let is_absolute = token.previous().is_leading_colons();
        let starts_import = before.is("use");
        if !is_in_absolute_list && !is_absolute && !starts_import {
            return;
        }
        // In edition 2015, imports and absolute paths start at the root of the crate.
        let is_2015 = self.edition == Edition::E2015;
        let mut path = match self.nesting.crates[&self.id].prelude.get(word) {
            Some(_) if starts_import && !is_2015 && !imports_own_name(token) => return,
            Some(dependency) => self.nesting.path_to(dependency),
            None if is_2015 && !["std", "core"].contains(&word) => {
                format!("{}::{}", self.root, token.text())
            }
            None if is_in_absolute_list => format!("::{word}"),
            None => return,
        };
        if is_whole_import(token) {
            path = import_as(path, token.text());
        }
        let first = if is_absolute { token.previous() } else { token };
        self.edits.replace(first.through(token).bytes(), path);
    }

    /// Spells out where `::$name::…` starts, and in edition 2015 also where `use $name…` does.
    fn rewrite_metavariable_path(&mut self, name: Token, tokens: &Tokens) {
        let dollar = name.previous();
        let is_absolute = dollar.previous().is_leading_colons();
        let starts_import = dollar.previous().is("use")
            || dollar.starts_entry() && dollar.parent().previous().is("use");
        let start = match self.edition {
            Edition::E2015 if is_absolute || starts_import => self.root.clone(),
            _ if is_absolute && name.name().is_some() => {
                format!("{}::{PRELUDE_OF_CRATES}", self.root)
            }
            _ => return,
        };
        if can_follow_a_path(name, tokens) {
            let first = if is_absolute { dollar.previous() } else { dollar };
            self.edits.replace(first.through(dollar).bytes(), format!("{start}::$"));
        }
    }

    fn rewrite_library_token(&mut self, token: Token, exported_macro: Option<Item>) {
        if let Some(text) = respell(token, self.edition, self.bundle_edition) {
            self.edits.replace(token.bytes(), text);
        } else if token.is("crate") {
            self.rewrite_crate_keyword(token, exported_macro.is_some());
        } else if let Some(attribute) = token.as_attribute() {
            // A module cannot have a crate's attributes, such as `#![no_std]`.
            if attribute.is_inner() && !token.parent().exists() {
                self.edits.remove(attribute.bytes());
            }
        } else if exported_macro.is_some_and(has_local_inner_macros)
            && token.macro_arguments().is_some()
            && !token.is_metavariable()
            && !token.is_qualified()
        {
            self.edits.insert(token.start(), format!("{}::", self.root));
        }
    }

    fn rewrite_crate_keyword(&mut self, keyword: Token, is_in_exported_macro: bool) {
        let before = keyword.previous();
        let is_pub_crate =
            keyword.parent().previous().is("pub") && !before.exists() && !keyword.next().exists();
        if before.is("$") {
            self.edits.replace(before.through(keyword).bytes(), &self.root);
        } else if is_in_exported_macro {
            if keyword.next().is("::") && !before.is("in") {
                self.edits.replace(keyword.bytes(), CALLING_CRATE);
            }
        } else if is_pub_crate {
            // If the item stayed `pub(crate)`, a library's private method or name could hide the
            // user's.
            self.edits.replace(keyword.bytes(), format!("in {}", self.root));
        } else if !before.is("extern") {
            self.edits.replace(keyword.bytes(), &self.root);
        }
    }
}

/// Whether all that `metavariable` may stand for can be a later segment of a path. That is known only
/// for a private macro, whose calls are all among `tokens`.
fn can_follow_a_path(metavariable: Token, tokens: &Tokens) -> bool {
    let Some(name) = metavariable.ancestors().find_map(Token::defined_macro) else { return false };
    let is_exported = name.previous().previous().exported_macro().is_some();
    // To rustc, what `$name:path` has matched is one piece, which cannot be continued.
    let is_whole_path = name.next().flattened().any(|token| {
        token.fragment_specifier() == Some("path")
            && token.previous().previous().is(metavariable.text())
    });
    let calls =
        tokens.all().filter(|token| token.is(name.text())).filter_map(Token::macro_arguments);
    let mut arguments = calls.flat_map(Token::entries);
    // `$` is listed because what another macro passes on may be any of these words.
    let must_come_first = ["$", "alloc", "core", "crate", "self", "std", "super"];
    !is_exported && !is_whole_path && !arguments.any(|first| first.is_any(&must_come_first))
}

/// Whether `token` is the `::` of `use ::{a, b};`.
fn is_colons_before_list(token: Token) -> bool {
    token.is("::") && token.previous().is("use") && token.next().is("{")
}

/// Whether `name` starts `use name;` or `use name::{self};`. Such an import would collide with the
/// import of the crate that pruning adds.
fn imports_own_name(name: Token) -> bool {
    let is_bare_self = |entry: Token| entry.is("self") && entry.entry().last == entry;
    is_whole_import(name) || name.next().next().entries().any(is_bare_self)
}

/// Whether `name` is a whole path in a `use`, and is not renamed: `use name;` or `use {name, …};`.
fn is_whole_import(name: Token) -> bool {
    let is_listed = name.next().is_any(&[",", NO_TOKEN]) && name.parent().is("{");
    let tree = if is_listed { name.parent() } else { name };
    let first = if tree.is_qualified() { tree.previous() } else { tree };
    first.previous().is("use") && tree.next().is(";")
}

/// With `#[macro_export(local_inner_macros)]`, each `name!` in the rules means `$crate::name!`.
fn has_local_inner_macros(definition: Item) -> bool {
    definition.attribute("macro_export").is_some_and(|attribute| attribute.arguments().exists())
}
