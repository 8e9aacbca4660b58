//! The slow pass, which removes the functions and impls that the compiled program does not contain.
//!
//! To the lints, an impl is used whenever its type and its trait are. The unoptimised program shows
//! which functions are really instantiated.

use super::candidate::Candidate;
use super::functions::{unused_functions, unused_trait_methods};
use super::index::{Impl, LibraryIndex};
use super::lints::{self, DeadMacroCalls};
use super::llvm_ir::Instances;
use super::remover::Remover;
use super::restore;
use crate::prune::ItemTree;
use crate::rustc::Goal;
use crate::source::Source;
use crate::syntax::{Item, ItemKind, Tokens};
use anyhow::{Result, ensure};

/// Runs the pass. The smaller file compiles to the same functions as `file`.
pub fn run(remover: &Remover, file: &Source) -> Result<Source> {
    remover.spend_on(file)?;
    let before = Instances::of(remover.compiler, file)?;
    let tokens = Tokens::of(file)?;
    let tree = ItemTree::new(&tokens, &remover.draft.nesting)?;
    let mut index = LibraryIndex::new(&tree);
    let mut candidates = never_instantiated(&index, &before);
    loop {
        let smaller = remover.remove(&tokens, &mut index, &mut candidates, Goal::Lints)?;
        let smaller =
            lints::run_repeatedly(remover, &smaller, DeadMacroCalls::Remove).unwrap_or(smaller);

        // Compiling is not proof enough: without one impl, a call can resolve to another.
        let after = Instances::of(remover.compiler, &smaller)?;
        let changed = after.changed_since(&before);
        if changed.is_empty() {
            return Ok(smaller);
        }
        ensure!(
            restore::restore_for_functions(&mut candidates, &changed),
            "without that code the program would call other functions"
        );
    }
}

fn never_instantiated<'a>(index: &LibraryIndex<'a>, instances: &Instances) -> Vec<Candidate<'a>> {
    // A `const fn` can run while the program is compiled, and then leaves no instance.
    let mut candidates = unused_functions(index, &|function| {
        !function.is_const_fn() && !instances.any_in(function.bytes())
    });
    candidates.extend(unused_trait_methods(index, &|_, method| {
        method.name().is_some_and(|name| !instances.any_named(name))
    }));
    for implementation in &index.impls {
        if !instances.any_in(implementation.item.bytes()) {
            candidates.extend(whole_impl(index, implementation));
        }
    }
    candidates
}

/// A trait impl as a candidate, if it adds nothing to a program but the functions written in it.
fn whole_impl<'a>(index: &LibraryIndex<'a>, implementation: &Impl<'a>) -> Option<Candidate<'a>> {
    let Impl { item, header, node, .. } = implementation;
    let members: Vec<Item> = item.members().collect();
    let trait_name = header.trait_path().map(|path| path.last());
    // `drop` runs without a call, so no error would show that it is missing. Its trait may be
    // given by a metavariable.
    let may_be_drop =
        trait_name == Some("Drop") || members.iter().any(|member| member.name() == Some("drop"));
    if !header.is_trait_impl() || !are_plain(&members) || may_be_drop || !index.is_removable(*item)
    {
        return None;
    }
    let functions = members.iter().filter(|member| member.kind == ItemKind::Function);
    let mut names: Vec<&str> = functions.filter_map(|function| function.name()).collect();
    match trait_name {
        Some(name) => names.push(name),
        None => names.extend(index.macro_arguments_around(*item)),
    }
    let owners = match header.self_type() {
        Some(path) => vec![path.last()],
        None => index.macro_arguments_around(*item).into_iter().collect(),
    };
    Some(Candidate { names, owners, ..Candidate::item(*item, *node) })
}

/// Whether an impl with these members holds a function, and nothing but functions and types.
fn are_plain(members: &[Item]) -> bool {
    // In a macro, the list of members ends early at a metavariable or a repetition.
    let is_complete = members.last().is_some_and(|member| !member.last.next().exists());
    is_complete
        && members.iter().any(|member| member.kind == ItemKind::Function)
        && members
            .iter()
            .all(|member| matches!(member.kind, ItemKind::Function | ItemKind::TypeAlias))
}
