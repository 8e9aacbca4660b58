//! Replaces calls of procedural macros with what the real macros make of them.
//!
//! Stable rustc cannot print an expansion, so the macro is made to record its own output.
//!
//! 1. `pending` finds each `call` that pruning has reached, and `context` refuses one that would not
//!    mean the same as its output.
//! 2. `instrumented` builds a copy of the macro's crate, in which each macro writes its output to a
//!    file.
//! 3. `probe` compiles the calls alone against that copy, and reads the `output`.
//! 4. `hygiene` renames the macro's private `variables`, `render` turns the tokens into text, and
//!    `splice` puts the text where the call was.

mod call;
mod context;
mod hygiene;
mod instrumented;
mod output;
mod pending;
mod probe;
mod render;
mod splice;
mod variables;

pub use pending::PendingCalls;
