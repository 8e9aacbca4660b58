//! Runs programs under limits, and leaves none of their processes behind.
//!
//! [`run`] runs one [`CommandLine`] under [`Limits`], and returns a [`Run`]: its output, its
//! [`Cost`], and its [`Fault`] if it crashed or broke a limit. A solution and its interactor are
//! run together in the same way.

mod command_line;
mod dialogue;
mod fault;
mod group;
pub mod launcher;
mod limits;
mod party;
mod pipes;
mod running;
mod single;
mod usage;

pub use command_line::CommandLine;
pub(crate) use dialogue::{Dialogue, run_dialogue};
pub use fault::{Ending, Fault};
pub use group::ProcessGroup;
pub use limits::{Cost, Limits, OUTPUT_CAP_MIB};
pub use running::Run;
pub use single::run;
