//! File operations that the judge's crates share.
//!
//! Several judges may run at once, and any of them may be killed. So [`create`] and [`replace`]
//! write a file whole or not at all, [`lock_folder`] makes judges take turns, and a
//! [`ScratchFolder`] that a killed judge left is removed by the next one. Every error names its
//! file as the user would type it, through [`shell_path`]. [`Inputs`] remembers what a step has
//! read, and tells later whether any of it has changed.
#![deny(unsafe_code)]

mod inputs;
mod paths;
mod pinned;
mod programs;
mod scratch;
mod stamp;
mod text;
mod write;

pub use inputs::{Input, Inputs};
pub use paths::{normalized, relative_path, shell_path, shell_word};
pub use pinned::{PinFolder, PinnedFile};
pub use programs::find_program;
pub use scratch::{ScratchFolder, cannot_write_temporary_file, write_temporary_file};
pub use stamp::{FileStamp, digest, has_digest_of};
pub use text::{TextFile, mark_length, open_text, read_text};
pub use write::{create, lock_folder, remove, replace, replace_keeping_old};
