//! The parts of a solution whose needs do not show in the code that it compiles to.

use crate::dead_code::untested_code;
use crate::nest::Nesting;
use crate::resolve::CrateGraph;
use crate::syntax::{Token, Tokens, macros_that_reach};
use serde::{Deserialize, Serialize};

/// The text of those parts of a solution, which is compared with the last bundle's.
#[derive(Deserialize, Serialize)]
pub struct Unseen {
    /// The code that only another system compiles, which may need any library item.
    pub untested: String,
    /// The calls of the libraries' macros, and the solution's destructors. An edit anywhere else in
    /// the solution cannot give an edition's lint a new finding in a library.
    pub macro_calls: String,
}

impl Unseen {
    pub fn in_solution(graph: &CrateGraph, nesting: &Nesting, tokens: &Tokens) -> Self {
        let libraries =
            nesting.wrapper_in(tokens).map(|wrapper| wrapper.bytes()).unwrap_or_default();
        let is_in_library = |token: Token| libraries.contains(&token.start());
        let mut untested = untested_code(tokens, &graph.settings.cfgs(), &[]);
        untested.retain(|code| !is_in_library(code.first));

        let macros = macros_that_reach(tokens.all(), &is_in_library);
        let is_call = |group: Token| group.called_name().is_some_and(|name| macros.contains(name));
        let calls = tokens
            .all()
            .filter(|&token| !is_in_library(token) && (is_call(token) || token.is("Drop")));
        Self {
            untested: untested.iter().map(|code| code.text()).collect(),
            macro_calls: calls.map(|call| call.through(call).text()).collect(),
        }
    }
}
