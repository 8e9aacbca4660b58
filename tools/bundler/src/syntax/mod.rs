//! As much of Rust's syntax as the bundler needs.
//!
//! [`Tokens`] holds the tokens of a text, and a [`Token`] is a cursor into them. Everything larger,
//! such as an [`Item`], a [`Path`] or an [`Attribute`], is recognised on demand from a token and its
//! neighbours. There is no parser, so this works in every edition and inside macros, and each piece
//! knows its bytes in the text.
//!
//! `token` defines how a cursor moves. `words`, `macros`, `attributes` and `path` add the methods
//! that ask what a token is.

mod attributes;
mod condition;
mod impl_header;
mod imports;
mod item;
mod lexer;
mod macro_calls;
mod macros;
mod path;
mod string_literal;
mod substitution;
#[cfg(test)]
mod tests;
mod token;
mod words;

pub use attributes::Attribute;
pub use condition::Condition;
pub use impl_header::{ImplHeader, non_local_impls};
pub use imports::{Import, crates_named_at};
pub use item::{Item, ItemKind};
pub use lexer::comments_in;
pub use macro_calls::{MacroCallers, macros_that_reach};
pub use macros::MacroRule;
pub use path::Path;
pub use string_literal::{byte_string_literal, string_value};
pub use substitution::Substitution;
pub use token::{NO_TOKEN, Token, TokenKind, TokenRange, Tokens};
pub use words::is_keyword;
