//! The quick pass, which removes what rustc's lints call unused in every configuration.

use super::candidate::{Candidate, CandidateKey, Removal};
use super::functions::{unused_functions, unused_trait_methods};
use super::index::{Impl, LibraryIndex};
use super::remover::Remover;
use crate::prune::{ItemTree, NodeId};
use crate::rustc::{Diagnostic, Goal, Report};
use crate::source::Source;
use crate::syntax::{Item, ItemKind, MacroRule, Path, Token, Tokens};
use anyhow::Result;
use std::collections::HashSet;

/// Another round is worth its time if the last one removed at least this share of the file.
const WORTHWHILE_GAIN: f64 = 0.03;

/// What to do with a macro call that names only dead types.
///
/// Such a call may generate more than its text shows. So only a caller that compares the compiled
/// program before and after may have it removed.
#[derive(Clone, Copy, PartialEq)]
pub enum DeadMacroCalls {
    Keep,
    Remove,
}

/// Runs the pass until the file fits or gains little. One round can leave more code unused.
pub fn run_repeatedly(remover: &Remover, file: &Source, calls: DeadMacroCalls) -> Result<Source> {
    let mut tried = HashSet::new();
    let mut file = run_round(remover, file, calls, Goal::Lints, &mut tried)?;
    while !remover.fits(&file) {
        let Ok(smaller) = run_round(remover, &file, calls, Goal::Lints, &mut tried) else { break };
        let gained_little =
            smaller.text.len() as f64 > file.text.len() as f64 * (1.0 - WORTHWHILE_GAIN);
        file = smaller;
        if gained_little {
            break;
        }
    }
    Ok(file)
}

/// Runs one round of the pass. The smaller file is checked by building the program.
pub fn run_once(remover: &Remover, file: &Source) -> Result<Source> {
    run_round(remover, file, DeadMacroCalls::Keep, Goal::Program, &mut HashSet::new())
}

/// `tried` holds the candidates of earlier rounds. A candidate that is still in the file was needed,
/// and finding that out again would take several compilations.
fn run_round(
    remover: &Remover,
    file: &Source,
    calls: DeadMacroCalls,
    goal: Goal,
    tried: &mut HashSet<CandidateKey>,
) -> Result<Source> {
    let reports = remover.compiler.compile(file, Goal::Lints)?;
    let tokens = Tokens::of(file)?;
    let tree = ItemTree::new(&tokens, &remover.draft.nesting)?;
    let mut index = LibraryIndex::new(&tree);

    let dead = Flagged::by("dead_code", &reports, &tokens);
    let mut candidates = unused_functions(&index, &|function| dead.has_name_of(function));
    candidates.extend(unused_trait_methods(&index, &|owner, method| {
        dead.has_name_of(owner) || dead.has_name_of(method)
    }));
    candidates.extend(DeadTypes::new(&tokens, &index, &dead).candidates(calls));
    candidates.extend(unused_imports(&tree, &Flagged::by("unused_imports", &reports, &tokens)));
    candidates.extend(unused_rules(&index, &Flagged::by("unused_macro_rules", &reports, &tokens)));
    candidates.retain(|candidate| !tried.contains(&candidate.key()));
    tried.extend(candidates.iter().map(Candidate::key));
    remover.remove(&tokens, &mut index, &mut candidates, goal)
}

/// The tokens that one lint points at in every configuration, each known by its first byte.
struct Flagged(HashSet<usize>);

impl Flagged {
    fn by(lint: &str, reports: &[Report], tokens: &Tokens) -> Self {
        let per_report = reports.iter().map(|report| Self::in_report(lint, report, tokens));
        Self(per_report.reduce(|common, next| &common & &next).unwrap_or_default())
    }

    fn in_report(lint: &str, report: &Report, tokens: &Tokens) -> HashSet<usize> {
        let findings = report.diagnostics.iter().filter(|diagnostic| diagnostic.code() == lint);
        let mut starts = HashSet::new();
        for bytes in findings.flat_map(Diagnostic::primary_bytes).filter(|bytes| !bytes.is_empty())
        {
            let range = tokens.at_byte(bytes.start).through(tokens.at_byte(bytes.end - 1));
            starts.extend(range.tokens().map(Token::start));
        }
        starts
    }

    fn has(&self, token: Token) -> bool {
        self.0.contains(&token.start())
    }

    fn has_name_of(&self, item: Item) -> bool {
        item.name_token().is_some_and(|name| self.has(name))
    }
}

/// Finds the dead types and traits, and the impls and macro calls that are about them.
struct DeadTypes<'s, 'a> {
    index: &'s LibraryIndex<'a>,
    flagged: &'s Flagged,
    /// The names of which every declaration is dead.
    dead_names: HashSet<&'a str>,
    /// The names of all other types and traits.
    live_names: HashSet<&'a str>,
}

impl<'s, 'a> DeadTypes<'s, 'a> {
    fn new(tokens: &'a Tokens, index: &'s LibraryIndex<'a>, flagged: &'s Flagged) -> Self {
        let mut dead_names = HashSet::new();
        let mut live_names = HashSet::new();
        for name in tokens.all().filter(|&token| declares_type(token)) {
            let names = if flagged.has(name) { &mut dead_names } else { &mut live_names };
            names.insert(name.text());
        }
        dead_names.retain(|name| !live_names.contains(name));
        Self { index, flagged, dead_names, live_names }
    }

    fn candidates(&self, calls: DeadMacroCalls) -> Vec<Candidate<'a>> {
        let tree = self.index.tree;
        let mut candidates = Vec::new();
        for id in tree.library_ids().filter(|&id| !tree.is_member(id)) {
            let item = tree.item(id);
            match item.kind {
                ItemKind::MacroRules => {
                    for name in declared_types(item).filter(|name| !name.is_in_macro_arguments()) {
                        let inner = Item::with_keyword(name.previous());
                        candidates.extend(inner.and_then(|inner| self.dead_type(inner, None)));
                    }
                }
                ItemKind::MacroCall if calls == DeadMacroCalls::Remove => {
                    candidates.extend(self.dead_macro_call(item, id));
                }
                _ => candidates.extend(self.dead_type(item, Some(id))),
            }
        }
        candidates.extend(self.index.impls.iter().filter_map(|found| self.dead_impl(found)));
        candidates
    }

    fn dead_type(&self, item: Item<'a>, node: Option<NodeId>) -> Option<Candidate<'a>> {
        let name = item.name_token()?;
        let is_dead =
            declares_type(name) && self.flagged.has(name) && self.index.is_removable(item);
        is_dead.then(|| Candidate::item(item, node))
    }

    fn dead_macro_call(&self, call: Item<'a>, node: NodeId) -> Option<Candidate<'a>> {
        let names = self.subjects_of(call);
        let is_dead = !names.is_empty()
            && names.iter().all(|name| self.dead_names.contains(name))
            && !self.index.is_for_linker(call);
        is_dead.then(|| Candidate { names, ..Candidate::item(call, Some(node)) })
    }

    /// The types that a macro call is about: those that it declares, or else a dead type with the
    /// macro's own name, or else all types that it names.
    fn subjects_of(&self, call: Item<'a>) -> Vec<&'a str> {
        let declared: Vec<&str> = declared_types(call).map(Token::text).collect();
        if !declared.is_empty() {
            return declared;
        }
        if self.dead_names.contains(call.keyword.text()) {
            return vec![call.keyword.text()];
        }
        let words = call.tokens().skip(1).map(Token::text);
        words
            .filter(|word| self.live_names.contains(word) || self.dead_names.contains(word))
            .collect()
    }

    fn dead_impl(&self, implementation: &Impl<'a>) -> Option<Candidate<'a>> {
        let Impl { item, header, node, .. } = implementation;
        let mut names: Vec<&str> = header.named_types().iter().map(Path::last).collect();
        names.retain(|name| self.dead_names.contains(name));
        if names.is_empty() || !self.index.is_removable(*item) {
            return None;
        }
        // If the impl of a dead trait turns out to be needed, the error names only a method.
        if header.trait_path().is_some_and(|path| self.dead_names.contains(path.last())) {
            names.extend(item.members().filter_map(Item::name));
        }
        Some(Candidate { names, ..Candidate::item(*item, *node) })
    }
}

/// Whether `name` is the name in the declaration of a type, an alias or a trait.
fn declares_type(name: Token) -> bool {
    name.name().is_some() && name.previous().is_any(&["struct", "enum", "union", "trait", "type"])
}

/// The names of the types and traits that are declared in a macro's text. A `type` is left out,
/// because it may be an associated type.
fn declared_types(item: Item) -> impl Iterator<Item = Token> {
    item.tokens().filter(|&name| declares_type(name) && !name.previous().is("type"))
}

fn unused_imports<'a>(tree: &ItemTree<'a>, flagged: &Flagged) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for id in tree.library_ids() {
        if let Some(import) = &tree.nodes[id].import
            && flagged.has(import.leaf.last)
        {
            let mut names = Vec::from_iter(import.name);
            names.push(import.path.last());
            candidates.push(Candidate { names, ..Candidate::item(tree.item(id), Some(id)) });
        }
    }
    candidates
}

/// The macro rules that no call matches. Removing one cannot change which rule another call matches.
fn unused_rules<'a>(index: &LibraryIndex<'a>, flagged: &Flagged) -> Vec<Candidate<'a>> {
    // The lint skips a rule that is a `compile_error!`, which no call matches in a file that compiles.
    let is_unused = |rule: &MacroRule| {
        flagged.has(rule.matcher)
            || rule.transcriber.first_child().std_macro_arguments("compile_error").is_some()
    };
    let mut candidates = Vec::new();
    for (&name, definitions) in &index.macros {
        for definition in definitions {
            // A macro must have at least one rule.
            if definition.macro_rules().all(|rule| is_unused(&rule)) {
                continue;
            }
            for rule in definition.macro_rules().filter(is_unused) {
                candidates.push(Candidate {
                    removal: Removal::InMacro(rule.bytes()),
                    code: rule.matcher.through(rule.transcriber),
                    names: vec![name],
                    owners: Vec::new(),
                });
            }
        }
    }
    candidates
}
