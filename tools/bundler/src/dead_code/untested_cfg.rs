//! Protects what is named in code that rustc does not see here.
//!
//! The bundler compiles with and without the site's own `cfg`s. Code under any other `cfg`, such
//! as another pointer width or `debug_assertions`, may be active elsewhere and yet go untested.

use super::candidate::Candidate;
use super::index::LibraryIndex;
use crate::graph::reachable;
use crate::nest::{Library, Nesting};
use crate::resolve::{Dependency, SOLUTION};
use crate::syntax::{
    Condition, ImplHeader, Item, ItemKind, Token, TokenRange, Tokens, macros_that_reach,
};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// Drops from `candidates` those that untested code may need.
pub fn spare<'a>(
    tokens: &'a Tokens,
    index: &LibraryIndex<'a>,
    sites_cfgs: &[&str],
    candidates: &mut Vec<Candidate<'a>>,
) {
    let untested = untested_code(tokens, sites_cfgs, candidates);
    if untested.is_empty() {
        return;
    }
    let libraries = libraries_usable_from(&untested, tokens, index.tree.nesting);
    let is_usable = |candidate: &Candidate| {
        libraries.iter().any(|library| library.contains(candidate.code.first.start()))
    };
    let usable = candidates.iter().filter(|candidate| is_usable(candidate));
    let mut words = words_reached(&untested, tokens, usable, &RemovedBytes::of(candidates));
    words.extend(self_types_around(&untested, index));
    let types = types_reached(&words, tokens);
    let count = candidates.len();
    candidates
        .retain(|candidate| !(is_usable(candidate) && may_be_needed(candidate, &words, &types)));
    // A candidate that is spared may be untested code itself.
    if candidates.len() < count {
        spare(tokens, index, sites_cfgs, candidates);
    }
}

/// The code that depends on an untested `cfg`, apart from any that is removed with a candidate.
pub fn untested_code<'a>(
    tokens: &'a Tokens,
    sites_cfgs: &[&str],
    candidates: &[Candidate],
) -> Vec<TokenRange<'a>> {
    let is_untested = |token: Token| starts_untested_cfg(token, sites_cfgs);
    let macros_with_untested_code = macros_that_reach(tokens.all(), &is_untested);
    let removed = RemovedBytes::of(candidates);
    let mut untested = Vec::new();
    for token in tokens.all().filter(|token| !removed.contains(token.start())) {
        if is_untested(token) {
            untested.push(code_under(token));
        } else if token.called_name().is_some_and(|name| macros_with_untested_code.contains(name)) {
            // The macro may put any of its arguments under its `cfg`.
            untested.push(token.through(token));
        }
    }
    untested
}

/// The bytes of the outermost candidates, in the order of the text.
struct RemovedBytes(Vec<Range<usize>>);

impl RemovedBytes {
    fn of(candidates: &[Candidate]) -> Self {
        let mut ranges: Vec<_> =
            candidates.iter().map(|candidate| candidate.code.bytes()).collect();
        ranges.sort_unstable_by_key(|bytes| (bytes.start, Reverse(bytes.end)));
        ranges.dedup_by(|inner, outer| outer.contains(&inner.start));
        Self(ranges)
    }

    fn contains(&self, byte: usize) -> bool {
        let started = self.0.partition_point(|bytes| bytes.start <= byte);
        self.0[..started].last().is_some_and(|bytes| bytes.contains(&byte))
    }
}

/// Whether `token` is the `#` of a `cfg`, or of a conditional derive, with an untested condition.
fn starts_untested_cfg(token: Token, sites_cfgs: &[&str]) -> bool {
    let Some(attribute) = token.as_attribute() else { return false };
    let arguments = attribute.arguments();
    let adds_code = attribute.name().is("cfg")
        || attribute.name().is("cfg_attr") && arguments.children().any(|token| token.is("derive"));
    if !adds_code {
        return false;
    }
    let mut is_untested = false;
    Condition::simplify(arguments.first_child(), &mut |option| {
        is_untested |= !option.is_any(sites_cfgs);
        None
    });
    is_untested
}

/// The code that the attribute at `hash` may switch on: its item, or else the function or the group
/// that it stands in.
fn code_under(hash: Token) -> TokenRange {
    let is_outer = hash.as_attribute().is_some_and(|attribute| !attribute.is_inner());
    let is_in_module = !hash.parent().exists() || hash.parent().is_module_body();
    // A macro call in a function can use the function's variables, so their types matter too.
    let own_item = Item::around(hash)
        .filter(|item| is_outer && (is_in_module || item.kind != ItemKind::MacroCall));
    match own_item.or_else(|| hash.ancestors().find_map(Token::function_with_body)) {
        Some(item) => item.range(),
        None if hash.parent().exists() => hash.parent().through(hash.parent()),
        None => hash.through(hash.onwards().last().unwrap_or(hash)),
    }
}

/// The libraries that hold any of this `code`, and those that its crates depend on.
fn libraries_usable_from<'a>(
    code: &[TokenRange],
    tokens: &'a Tokens,
    nesting: &Nesting,
) -> Vec<Library<'a>> {
    let mut libraries = nesting.libraries_in(tokens);
    let crate_of = |range: &TokenRange| {
        let holder = libraries.iter().find(|library| library.contains(range.first.start()));
        holder.map_or(SOLUTION, |library| library.id)
    };
    let usable = reachable(code.iter().map(crate_of), |id| {
        nesting.crates[&id].prelude.values().filter_map(Dependency::inlined)
    });
    libraries.retain(|library| usable.contains(&library.id));
    libraries
}

/// The names in `code`, and in the candidates, macros and renaming imports that those lead to.
fn words_reached<'a: 'c, 'c>(
    code: &[TokenRange<'a>],
    tokens: &'a Tokens,
    candidates: impl Iterator<Item = &'c Candidate<'a>>,
    removed: &RemovedBytes,
) -> BTreeSet<&'a str> {
    let mut definitions = HashMap::<&str, Vec<&str>>::new();
    for candidate in candidates {
        for name in &candidate.names {
            definitions.entry(name).or_default().extend(names_in(&[candidate.code]));
        }
    }
    for token in tokens.all() {
        if let Some(name) = token.defined_macro().and_then(Token::name) {
            // A candidate in a macro's rules is reached by its own names, not by each call.
            let remaining = token.flattened().filter(|inner| !removed.contains(inner.start()));
            definitions.entry(name).or_default().extend(remaining.filter_map(Token::name));
        } else if token.is("as")
            && let Some(alias) = token.next().name()
        {
            definitions.entry(alias).or_default().extend(token.previous().name());
        }
    }
    reachable(names_in(code), |name| definitions.get(name).into_iter().flatten().copied())
}

/// The types that the declarations of these `words` lead to, directly or not. Code can use a type's
/// impls, as through an operator, without ever naming the type.
fn types_reached<'a>(words: &BTreeSet<&'a str>, tokens: &'a Tokens) -> BTreeSet<&'a str> {
    let mut declarations = HashMap::<&str, Vec<TokenRange>>::new();
    let mut types = BTreeSet::new();
    let keywords = tokens.all().filter(|token| {
        token.is_any(&["fn", "struct", "union", "enum", "type", "const", "static"])
    });
    for item in keywords.filter_map(Item::with_keyword) {
        let Some(name) = item.name() else { continue };
        declarations.entry(name).or_default().push(declaration_of(item));
        if !matches!(item.kind, ItemKind::Function | ItemKind::ConstOrStatic) {
            types.insert(name);
        }
    }
    let types_in = |name| {
        let names = names_in(declarations.get(name).map_or(&[], Vec::as_slice));
        names.into_iter().filter(|name| types.contains(name))
    };
    &reachable(words.iter().copied(), types_in) & &types
}

/// The part of an item that shows which types its users get hold of.
fn declaration_of(item: Item) -> TokenRange {
    let signature = item.keyword.through(item.last.previous());
    let hides_type = || signature.tokens().any(|token| token.is("impl"));
    if item.kind == ItemKind::Function && !hides_type() { signature } else { item.range() }
}

fn names_in<'a>(code: &[TokenRange<'a>]) -> Vec<&'a str> {
    code.iter().flat_map(|range| range.tokens()).filter_map(Token::name).collect()
}

/// The types that `self` and `Self` stand for in `code`.
fn self_types_around<'a>(code: &[TokenRange], index: &LibraryIndex<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for implementation in &index.impls {
        let bytes = implementation.item.bytes();
        if code.iter().any(|range| bytes.contains(&range.first.start())) {
            names.extend(implementation.header.self_type().map(|path| path.last()));
        }
    }
    names
}

/// Whether code with these `words`, and with values of these `types`, could need the candidate.
fn may_be_needed(candidate: &Candidate, words: &BTreeSet<&str>, types: &BTreeSet<&str>) -> bool {
    let has_any = |names: &[&str]| names.iter().any(|name| words.contains(name));
    match candidate.as_item() {
        // An import may bring a trait, which code uses without naming it.
        Some(item) if item.kind == ItemKind::Use => true,
        Some(item) if item.kind == ItemKind::Impl => {
            let is_about_one =
                ImplHeader::of(item).named_types().iter().any(|path| types.contains(path.last()));
            has_any(&candidate.names) || has_any(&candidate.owners) || is_about_one
        }
        _ => has_any(&candidate.names),
    }
}
