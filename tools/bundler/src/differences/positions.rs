//! Refuses the user's code if it computes with its own position or name, which are others in the file.
//!
//! Nearly every use of these is for a message, which may differ. So only a use with no sign of
//! one is refused.

use crate::refusal::Refusal;
use crate::resolve::CrateGraph;
use crate::rustc::{Compiler, FILE_NAME, Goal};
use crate::site_cfg::Platform;
use crate::syntax::{Token, Tokens, macros_that_reach};
use anyhow::{Result, bail};

const POSITION_MACROS: [&str; 4] = ["column", "file", "line", "module_path"];
const SIGNS_OF_A_MESSAGE: [&str; 19] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_struct",
    "debug_tuple",
    "eprint",
    "eprintln",
    "Err",
    "expect",
    "panic",
    "stderr",
    "stringify",
    "todo",
    "unimplemented",
    "unreachable",
];

/// `tokens` are those of the file that `compiler` has just built.
pub fn refuse_positions(graph: &CrateGraph, compiler: &Compiler, tokens: &Tokens) -> Result<()> {
    let site = Platform::of_site(&graph.settings);
    let is_local = |token: Token| {
        let location = token.location();
        graph
            .crates
            .iter()
            .any(|krate| krate.is_local() && krate.package.name == location.package())
    };
    for token in tokens.outside_stringify() {
        let is_type_name = token.is_any(&["type_name", "type_name_of_val"])
            && token.next().is_any(&["::", "("])
            && !token.follows_dot()
            && !token.previous().is("fn");
        if (is_type_name || asks_for_position(token))
            && is_local(token)
            && !is_for_message(token)
            && may_run(token, tokens, &site)
            && (!is_type_name || has_name_of_own_type(compiler, tokens)?)
        {
            let what = format!("`{}`", token.text());
            let refusal =
                Refusal::at(&token.location(), &what, "its value is another in a single file");
            bail!(
                refusal.with_edit("write the value out, or use it only in `eprintln!` and panics")
            );
        }
    }
    Ok(())
}

fn asks_for_position(token: Token) -> bool {
    let is_macro =
        |name| token.std_macro_arguments(name).is_some_and(|group| !group.first_child().exists());
    POSITION_MACROS.into_iter().any(is_macro)
        || token.is("caller") && token.previous().previous().is("Location")
}

/// Whether it is in the arguments of a message, or in a function or rule that gives one and prints nothing.
fn is_for_message(token: Token) -> bool {
    let is_sign = |word: Token| word.is_any(&SIGNS_OF_A_MESSAGE);
    let is_rule = |group: &Token| group.parent().defined_macro().is_some();
    let scope =
        token.ancestors().find(|group| is_rule(group) || group.function_with_body().is_some());
    token.ancestors().any(|group| is_sign(group.called_macro().unwrap_or(group.previous())))
        || scope.is_some_and(|scope| {
            let prints = scope.flattened().any(|word| word.is_any(&["print", "println"]));
            scope.flattened().any(is_sign) && (is_rule(&scope) || !prints)
        })
}

/// Whether the site may compile the token, and a call of any macro that it is in.
fn may_run(token: Token, tokens: &Tokens, site: &Platform) -> bool {
    let macros = macros_that_reach(tokens.all(), &|other| other.start() == token.start());
    let is_call = |name: Token| {
        macros.contains(name.text())
            && name.macro_arguments().is_some()
            && !name.is_in_macro_rules()
            && site.may_compile(name)
    };
    site.may_compile(token) && (!token.is_in_macro_rules() || tokens.all().any(is_call))
}

/// The standard library's types keep their names, and those of the file start with the file's own.
fn has_name_of_own_type(compiler: &Compiler, tokens: &Tokens) -> Result<bool> {
    let program = std::fs::read(&compiler.compile(tokens.source, Goal::Program)?[0].output)?;
    Ok(String::from_utf8_lossy(&program).contains(&FILE_NAME.replace(".rs", "::")))
}
