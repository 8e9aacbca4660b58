//! Finds what the `macro_rules!` around a call may do with it.
//!
//! rustc runs those macros first. The bundler leaves them in the file and runs the call first, which
//! means the same unless they repeat the call or look inside it.

use super::call::{Call, Form};
use crate::load::Loader;
use crate::syntax::Token;
use anyhow::Result;
use std::collections::BTreeSet;

/// The `macro_rules!` of all loaded crates, by name.
#[derive(Default)]
pub struct DeclarativeMacros {
    all: BTreeSet<String>,
    /// The macros that may take an argument apart, or turn it into text.
    inspecting: BTreeSet<String>,
}

impl DeclarativeMacros {
    /// Lists the macros, or none if no call is in a macro's arguments.
    pub fn around<'a>(mut calls: impl Iterator<Item = Call<'a>>, loader: &Loader) -> Result<Self> {
        if !calls.any(|call| call.name.is_in_macro_arguments()) {
            return Ok(Self::default());
        }
        Ok(Self {
            all: loader.macros_that_reach(&|_| true)?,
            inspecting: loader.macros_that_reach(&inspects_argument)?,
        })
    }

    /// Whether rustc may run `call` any number of times.
    pub fn may_repeat(&self, call: Call) -> bool {
        call.name.is_in_macro_rules()
            || call.name.enclosing_calls().any(|name| self.all.contains(name.text()))
    }

    /// The name of a macro that is given `call`, and may treat the call and its output differently.
    pub fn inspector_of<'a>(&self, call: Call<'a>) -> Option<Token<'a>> {
        // A macro that is given whole items passes their attributes on.
        let Form::FunctionLike { .. } = call.form else { return None };
        call.name.enclosing_calls().find(|name| self.inspecting.contains(name.text()))
    }
}

/// Whether this token of a macro's rules matches a piece of a call, or turns an argument into text.
fn inspects_argument(token: Token) -> bool {
    // `$($all:tt)*` takes all pieces together.
    let is_whole_repetition =
        token.parent().is_metavariable() && token.parent().children().count() == 4;
    token.fragment_specifier() == Some("tt") && !is_whole_repetition
        || token.is("!") && token.is_in_matcher()
        || token.is("$") && token.is_in_stringify()
}
