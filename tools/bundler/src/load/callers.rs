//! Evaluates `cfg` and `env!` in exported macros, where they ask about the crate that calls the macro.
//!
//! The bundle has one copy of each macro, so all of the macro's callers must get the same answers.

use super::build_scripts::{BuildContext, BuildScripts};
use super::own_code::own_code;
use super::{cfg, environment};
use crate::refusal::Refusal;
use crate::resolve::CrateId;
use crate::source::{Edits, Source};
use crate::syntax::{Item, MacroCallers, Token, TokenRange, Tokens};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Whether the rules of a macro hold a word that starts a `cfg` or reads a variable.
pub fn may_depend_on_caller(definition: Item) -> bool {
    let mut tokens = without_attributes(definition).tokens();
    tokens.any(|token| token.is_any(&["cfg", "cfg_attr", "env", "option_env"]))
}

/// The text of crate `id`, with its exported macros as their callers see them.
pub fn evaluate_exported_macros(
    id: CrateId,
    sources: &BTreeMap<CrateId, Source>,
    scripts: &BuildScripts,
) -> Result<Source> {
    let source = &sources[&id];
    let mut crates = BTreeMap::new();
    for (&id, source) in sources {
        crates.insert(id, Tokens::of(source)?);
    }
    // In a definition, the word `macro_rules` stands two tokens before the name.
    let is_exported = |name: Token| name.previous().previous().exported_macro().is_some();
    let macro_callers = MacroCallers::among(crates.values().flat_map(Tokens::all), is_exported);
    let mut crates_by_macro = HashMap::<&str, BTreeSet<CrateId>>::new();
    for (&caller, tokens) in &crates {
        for called in own_code(tokens).filter_map(Token::called_name) {
            crates_by_macro.entry(called).or_default().insert(caller);
        }
    }
    let mut edits = Edits::default();
    for definition in crates[&id].all().filter_map(Token::exported_macro) {
        if !may_depend_on_caller(definition) || edits.last_covers(definition.keyword.start()) {
            continue;
        }
        let macros = macro_callers.with_callers(definition.name());
        let calling_crates = macros.into_iter().filter_map(|name| crates_by_macro.get(name));
        let mut callers: BTreeSet<CrateId> = calling_crates.flatten().copied().collect();
        if callers.is_empty() {
            callers.insert(id);
        }
        let bytes = without_attributes(definition).bytes();
        let mut versions = Vec::new();
        for caller in callers {
            versions.push(evaluate(&source.slice(bytes.clone()), scripts.context(caller))?);
        }
        if versions.iter().all(|version| version.text == versions[0].text) {
            edits.replace(bytes, versions.swap_remove(0));
        } else {
            edits.replace(bytes, macro_that_refuses(definition));
        }
    }
    source.edited(edits)
}

fn without_attributes(definition: Item) -> TokenRange {
    definition.keyword.through(definition.last)
}

fn evaluate(code: &Source, context: BuildContext) -> Result<Source> {
    let code = code.edited(cfg::evaluate(&Tokens::of(code)?, context)?)?;
    code.edited(environment::evaluate(&Tokens::of(&code)?, context))
}

/// A macro of the same name that is a compile error wherever it is called.
fn macro_that_refuses(definition: Item) -> String {
    let name = definition.name().unwrap_or_default();
    let reason = "its `cfg` or `env!` differs between the crates that call it";
    let refusal = Refusal::at(&definition.keyword.location(), &format!("`{name}!`"), reason);
    let error = refusal
        .with_edit("move the `cfg` or `env!` into a function of the macro's crate")
        .into_compile_error();
    format!("macro_rules! {name} {{ ($($any:tt)*) => {{ {error}; }}; }}")
}
