//! The `judge` command: it judges, stress-tests, bundles, watches and starts problems.
//!
//! [`Cli`] is the command line, and each subcommand starts in `commands`. To follow `judge test`:
//! `problems` chooses the problems, `programs` has `judge-project` build them, `settings` turns
//! flags and metadata into rules, `judging` has `judge-runner` run the cases, and `report` prints
//! the outcomes. If a program names a crate that its manifest lacks, `dependencies` adds it.
//! `source_files` compiles a command that is in C or C++, and `scores` compares scores.
//! `stress`, `submission`, `watch`, `import` and `scaffold` build on those.
//!
//! Only this crate talks to the user. It is not optimised, so that it builds quickly: a loop over
//! the bytes of an input or an output belongs in `judge-runner`.
#![deny(missing_docs, unsafe_code)]

mod commands;
mod dependencies;
mod editor;
mod exit_status;
mod import;
mod judging;
mod problems;
mod programs;
mod report;
mod scaffold;
mod scores;
mod settings;
mod source_files;
mod stress;
mod submission;
mod terminal;
mod watch;

pub use commands::Cli;
