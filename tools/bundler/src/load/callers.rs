//! Evaluates `cfg` and `env!` in exported macros, where they ask about the crate that calls the macro.
//!
//! The bundle has one copy of each macro, so all of the macro's callers must get the same answers.

use super::build_scripts::{BuildContext, BuildScripts};
use super::own_code::own_code;
use super::{cfg, environment};
use crate::graph::reachable;
use crate::refusal::Refusal;
use crate::resolve::CrateId;
use crate::source::{Edits, Source};
use crate::syntax::{Item, Token, TokenRange, Tokens};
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
    let macro_callers = MacroCallers::find(sources)?;
    let mut edits = Edits::default();
    for definition in Tokens::of(source)?.all().filter_map(Token::exported_macro) {
        if !may_depend_on_caller(definition) || edits.last_covers(definition.keyword.start()) {
            continue;
        }
        let mut callers = macro_callers.crates_that_call(definition.name().unwrap_or_default());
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

/// Which crates and macros call each macro. Macros are told apart by name alone.
#[derive(Default)]
struct MacroCallers {
    /// For each macro, the crates whose own code calls it.
    crates: HashMap<String, BTreeSet<CrateId>>,
    /// For each macro, the exported macros that call it, and the other names that `as` gives it.
    macros: HashMap<String, Vec<String>>,
}

impl MacroCallers {
    fn find(sources: &BTreeMap<CrateId, Source>) -> Result<Self> {
        let mut callers = Self::default();
        for (&id, source) in sources {
            let tokens = Tokens::of(source)?;
            for called in own_code(&tokens).filter_map(called_name) {
                callers.crates.entry(called.into()).or_default().insert(id);
            }
            for token in tokens.all() {
                if let Some(definition) = token.exported_macro() {
                    for called in definition.tokens().filter_map(called_name) {
                        callers.add_macro(called, definition.name());
                    }
                } else if token.is("as") {
                    callers.add_macro(token.previous().text(), token.next().name());
                }
            }
        }
        Ok(callers)
    }

    fn add_macro(&mut self, called: &str, caller: Option<&str>) {
        self.macros.entry(called.into()).or_default().extend(caller.map(String::from));
    }

    /// The crates that call the macro `name`, directly or through other macros.
    fn crates_that_call(&self, name: &str) -> BTreeSet<CrateId> {
        let names = reachable([name], |called| {
            self.macros.get(called).into_iter().flatten().map(String::as_str)
        });
        names.into_iter().filter_map(|name| self.crates.get(name)).flatten().copied().collect()
    }
}

/// The macro's name, if `token` is the `name` of `name!(…)`.
fn called_name(token: Token<'_>) -> Option<&str> {
    token.macro_arguments().and(token.word())
}
