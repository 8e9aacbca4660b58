//! The judge's ends of a program's pipes, and waiting for several of them at once.

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use std::io::{self, PipeReader, Read};
use std::time::Duration;

const CHUNK_BYTES: usize = 1 << 13;
/// `drain` stops after this many chunks. A pipe holds 1 MiB at most, so any more comes from a
/// process that has left the group and is still writing.
const MOST_LEFTOVER_CHUNKS: usize = (1 << 20) / CHUNK_BYTES + 1;
/// A shorter wait only yields the core, since the system's timer would more than double it.
const SHORTEST_SLEEP: Duration = Duration::from_micros(200);

/// A pipe and the event that the judge waits for on it. `None` is never ready.
pub type Interest<'a> = Option<PollFd<'a>>;

/// The reading end of a program's stdout or stderr.
pub struct OutputPipe {
    /// `None` once the program has closed its end.
    pipe: Option<PipeReader>,
    chunk: Vec<u8>,
    bytes_read: u64,
    cap_mib: u64,
}

impl OutputPipe {
    pub fn new(pipe: PipeReader, cap_mib: u64) -> Self {
        Self { pipe: Some(pipe), chunk: vec![0; CHUNK_BYTES], bytes_read: 0, cap_mib }
    }

    pub fn interest(&self) -> Interest<'_> {
        self.pipe.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN))
    }

    pub fn is_closed(&self) -> bool {
        self.pipe.is_none()
    }

    pub fn is_over_cap(&self) -> bool {
        self.bytes_read > self.cap_mib << 20
    }

    /// Returns the next bytes. It blocks unless `wait` has found the pipe ready.
    pub fn read(&mut self) -> io::Result<&[u8]> {
        let Some(pipe) = &mut self.pipe else { return Ok(&[]) };
        let count = pipe.read(&mut self.chunk)?;
        if count == 0 {
            self.pipe = None;
        }
        self.bytes_read += count as u64;
        Ok(&self.chunk[..count])
    }

    /// Passes on what is left in the pipe, without waiting for any process that still holds it.
    pub fn drain(&mut self, receive: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        for _ in 0..=MOST_LEFTOVER_CHUNKS {
            if self.is_closed() || wait([self.interest()], Duration::ZERO)? == [false] {
                break;
            }
            receive(self.read()?)?;
        }
        Ok(())
    }
}

/// Waits up to `timeout` for any of the pipes, and returns which of them are ready.
pub fn wait<const N: usize>(pipes: [Interest; N], mut timeout: Duration) -> io::Result<[bool; N]> {
    if !timeout.is_zero() && timeout < SHORTEST_SLEEP {
        std::thread::yield_now();
        timeout = Duration::ZERO;
    }
    let mut polled = Vec::from_iter(pipes.iter().flatten().cloned());
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut results = polled.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(pipes.map(|interest| interest.is_some() && results.next() == Some(true)))
}
