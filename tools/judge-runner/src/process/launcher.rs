//! Keeps the judge's own memory out of a program's memory figure.
//!
//! Linux starts a child's peak memory at what its parent holds, and keeps that peak across `exec`.
//! So a judge that has grown, as with 100,000 cases, does not fork the program itself. It starts a
//! fresh copy of its own executable, the launcher, which forks the program as a child of the judge.
//!
//! Any executable that judges must therefore begin with [`launch_if_asked`].

use crate::sys::{self, Forked};
use rustix::process::Pid;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// The first argument of a launcher. A descriptor and the program's own words follow it.
const LAUNCH_ARGUMENT: &str = "--launch-for-judge";
/// Up to this size, the judge forks programs itself: such a fork starts at about 2 MiB, which any
/// Rust program needs anyway. The judge needs about 650 KiB to start, and up to 400 more for a
/// thousand cases.
const SMALL_JUDGE_KIB: usize = 1200;

/// The judge's side of one launch: a pipe that brings the program's id, and then the error number
/// if `exec` fails.
pub(super) struct Launcher {
    reader: PipeReader,
    writer: PipeWriter,
}

impl Launcher {
    /// Returns `None` while the judge is small, since a launcher doubles the cost of a start.
    pub fn if_needed() -> io::Result<Option<Self>> {
        if private_memory_kib().is_none_or(|size| size <= SMALL_JUDGE_KIB) {
            return Ok(None);
        }
        let (reader, writer) = io::pipe()?;
        Ok(Some(Self { reader, writer }))
    }

    /// Returns the end of the pipe that the launcher must inherit.
    pub fn descriptor(&self) -> RawFd {
        self.writer.as_raw_fd()
    }

    /// Returns the words that go before the program's own.
    pub fn command_prefix(&self) -> Vec<OsString> {
        // This link leads to the running executable even after the judge has been rebuilt.
        ["/proc/self/exe", LAUNCH_ARGUMENT, &self.descriptor().to_string()].map(Into::into).into()
    }

    /// Returns the program's id, once it has started.
    pub fn wait_for_program(mut self, launcher: &mut Child) -> io::Result<Pid> {
        drop(self.writer);
        let mut bytes = Vec::new();
        self.reader.read_to_end(&mut bytes)?;
        launcher.wait()?;
        let mut numbers = bytes.as_chunks().0.iter().map(|&chunk| i32::from_ne_bytes(chunk));
        let program = numbers.next().and_then(Pid::from_raw);
        let program =
            program.ok_or_else(|| io::Error::other("the judge cannot start a process"))?;
        if let Some(error_number) = numbers.next() {
            sys::reap(program)?;
            return Err(io::Error::from_raw_os_error(error_number));
        }
        Ok(program)
    }
}

/// If this process was started as a launcher, starts the program and exits.
/// Call it first in `main`, while the process is small and has one thread.
pub fn launch_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == LAUNCH_ARGUMENT) {
        // The judge learns of a failure through the pipe, and ignores the status.
        std::process::exit(i32::from(launch(arguments).is_none()));
    }
}

fn launch(mut arguments: impl Iterator<Item = OsString>) -> Option<()> {
    let descriptor = arguments.next()?.to_str()?.parse().ok()?;
    let program = arguments.next()?;
    let mut pipe = sys::take_inherited(descriptor).ok()?;
    if sys::fork_sibling().ok()? == Forked::Original {
        return Some(());
    }
    pipe.write_all(&std::process::id().to_ne_bytes()).ok()?;
    let error = Command::new(program).args(arguments).process_group(0).exec();
    pipe.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes()).ok()
}

/// Returns the resident memory that no file backs, which a fork inherits. It needs `/proc`.
fn private_memory_kib() -> Option<usize> {
    let text = std::fs::read_to_string("/proc/self/statm").ok()?;
    let mut fields = text.split(' ').skip(1);
    let resident_pages: usize = fields.next()?.parse().ok()?;
    let file_pages: usize = fields.next()?.parse().ok()?;
    Some(resident_pages.saturating_sub(file_pages) * rustix::param::page_size() / 1024)
}
