//! The `judge` command: it judges, stress-tests, bundles, watches and starts problems.
//!
//! [`Cli`] is the command line, and each subcommand in `commands` is a composition of four steps:
//!
//! 1. `task` resolves the flags, a problem's `settings` and any `package` into a `Task`.
//! 2. `prepare` builds its programs, and records what they were built from.
//! 3. `judging` runs the cases. `stress`, `submission` and `watch` run in ways of their own.
//! 4. `report` puts the events of the other steps into words. Nothing else prints.
//!
//! `import` and `scaffold` start problems, and `dependencies` gives them the crates that they name.
//!
//! This crate is not optimised, so that it builds quickly: a loop over the bytes of an input or an
//! output belongs in `judge-bytes`.
#![deny(unsafe_code, clippy::print_stdout, clippy::print_stderr)]

mod address;
mod commands;
mod dependencies;
mod desktop;
mod editor;
mod exit_status;
mod import;
mod judging;
mod package;
mod prepare;
mod problems;
mod report;
mod scaffold;
mod settings;
mod sites;
mod stress;
mod submission;
mod task;
#[cfg(test)]
mod testing;
mod text;
mod values;
mod watch;

pub use commands::Cli;
