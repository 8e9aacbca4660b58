//! Finds what the `macro_rules!` around a call may do with it.
//!
//! rustc runs those macros first. The bundler leaves them in the file and runs the call first, which
//! means the same unless they repeat the call or turn it into text.

use super::call::{Call, Form};
use crate::load::{Loader, macros_that_reach};
use crate::syntax::Token;
use anyhow::Result;
use std::collections::BTreeSet;

/// The `macro_rules!` of all loaded crates, by name.
#[derive(Default)]
pub struct DeclarativeMacros {
    all: BTreeSet<String>,
    /// Those that may pass an argument to `stringify!`.
    stringifying: BTreeSet<String>,
}

impl DeclarativeMacros {
    /// Those that matter to `calls`.
    pub fn around<'a>(mut calls: impl Iterator<Item = Call<'a>>, loader: &Loader) -> Result<Self> {
        if !calls.any(|call| call.name.is_in_macro_arguments()) {
            return Ok(Self::default());
        }
        let sources = || loader.sources().values();
        Ok(Self {
            all: macros_that_reach(sources(), |_| true)?,
            stringifying: macros_that_reach(sources(), |token| {
                token.is("$") && token.is_in_stringify()
            })?,
        })
    }

    /// Whether rustc may run `call` any number of times.
    pub fn may_repeat(&self, call: Call) -> bool {
        call.name.is_in_macro_rules()
            || call.name.enclosing_calls().any(|name| self.all.contains(name.text()))
    }

    /// The name of a macro that is given `call`, and may turn it into text.
    pub fn stringifier_of<'a>(&self, call: Call<'a>) -> Option<Token<'a>> {
        // A macro that is given whole items usually turns only their names into text.
        let Form::FunctionLike { .. } = call.form else { return None };
        call.name.enclosing_calls().find(|name| self.stringifying.contains(name.text()))
    }
}
