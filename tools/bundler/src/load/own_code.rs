//! Separates the code that is compiled as part of a crate from the macros that it exports.

use crate::syntax::{Token, Tokens};

/// The tokens in which `cfg` and `env!` ask about this crate. That excludes the arguments of
/// `stringify!`, and the rules of exported macros, which are compiled as part of their callers.
pub fn own_code<'a>(tokens: &'a Tokens) -> impl Iterator<Item = Token<'a>> {
    let mut exported = 0..0;
    tokens.outside_stringify().filter(move |token| {
        if let Some(definition) = token.exported_macro() {
            exported = definition.keyword.through(definition.last).bytes();
        }
        !exported.contains(&token.start())
    })
}
