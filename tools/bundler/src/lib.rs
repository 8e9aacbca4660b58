//! Turns a cargo package into one `.rs` file that a site can compile with bare rustc.
//!
//! The file, called the bundle, holds the solution as its author wrote it, and below it the parts of
//! its libraries that it uses. [`bundle`] takes the [`Options`] of the command line, and returns the
//! bundle only after rustc has compiled and linked it.
//!
//! # Main types
//!
//! | type | what it is |
//! | --- | --- |
//! | `resolve::CrateGraph` | the solution and its dependencies, with the features that cargo chose |
//! | `source::Source` | text in which each byte knows its original file and line |
//! | `syntax::Token` | a cursor into the tokens of a `Source` |
//! | `source::Edits` | changes to a `Source`; every step reads tokens and makes edits |
//! | `nest::Nesting` | the module that each crate has become in the bundle |
//! | `rustc::Compiler` | compiles a version of the bundle, and returns rustc's messages |
//! | `refusal::Refusal` | an error that names what cannot be bundled, and where it is; `remedies` adds what to do |
//!
//! # The way through
//!
//! `pipeline` runs these steps, and is the file to read first. `draft` runs steps 3 to 7.
//!
//! 1. `resolve` asks cargo for the crates.
//! 2. `load` reads each crate that is named into one text, and evaluates `cfg` and `env!`.
//! 3. `nest` joins the texts, with each library as a module.
//! 4. `prune` finds the code that the solution reaches by name.
//! 5. If that code calls procedural macros, `expand` runs them, and the work goes back to step 3.
//! 6. `prune` cuts the rest, `format` tidies the libraries, and `editions` keeps their meaning.
//! 7. `check` compiles the file. If it does not compile, steps 3 to 7 run again and keep more.
//! 8. `dead_code` asks rustc what is still unused, and removes it. After an edit of the solution,
//!    `reuse` tries the last bundle's libraries in place of steps 7 and 8.
//! 9. `format` squeezes a file that is over the size limit, and `check` builds the final program.
//! 10. `target_dependencies` refuses a dependency that differs on the site's system, and `warnings`
//!     looks for what compiles here and may yet fail on the site.

#![deny(missing_docs)]

mod cargo;
mod check;
mod command;
mod dead_code;
mod draft;
mod editions;
mod expand;
mod format;
mod graph;
mod load;
mod nest;
mod options;
mod parallel;
mod pipeline;
mod prune;
mod refusal;
mod remedies;
mod resolve;
mod reuse;
mod rustc;
mod settings;
mod site_cfg;
mod source;
mod syntax;
mod target_dependencies;
mod warnings;

pub use options::Options;
pub use pipeline::bundle;
