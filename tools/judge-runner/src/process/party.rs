//! One side of a dialogue, and the forwarding of its output to the other side.

use super::command_line::CommandLine;
use super::fault::Fault;
use super::limits::Limits;
use super::pipes::{Interest, OutputPipe};
use super::running::{Run, Running, SAMPLE_INTERVAL};
use super::usage::Activity;
use anyhow::Result;
use judge_bytes::{Side, Transcript};
use rustix::event::{PollFd, PollFlags};
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::time::Duration;

/// The solution or the interactor.
pub struct Party {
    pub side: Side,
    state: State,
    stdout: OutputPipe,
    /// Output that the other side's pipe has had no room for.
    undelivered: Vec<u8>,
    /// The other side's stdin, until the judge closes it.
    peer_stdin: Option<PipeWriter>,
}

enum State {
    Running(Running),
    Ended(Run),
}

impl Party {
    /// Starts `program`, which reads from `stdin`, and whose output is for `peer_stdin`.
    pub fn start(
        side: Side,
        program: &CommandLine,
        limits: Limits,
        stdin: PipeReader,
        peer_stdin: PipeWriter,
    ) -> Result<Self> {
        // The judge must not block on a side that does not read.
        rustix::io::ioctl_fionbio(&peer_stdin, true)?;
        let (running, stdout) = Running::start(program, stdin.into(), limits)?;
        Ok(Self {
            side,
            state: State::Running(running),
            stdout,
            undelivered: Vec::new(),
            peer_stdin: Some(peer_stdin),
        })
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended(_))
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.is_closed()
    }

    /// Returns the program's fault, which is known only once the program has ended.
    pub fn fault(&self) -> Option<Fault> {
        match &self.state {
            State::Running(_) => None,
            State::Ended(run) => run.fault,
        }
    }

    pub fn next_timeout(&mut self) -> Duration {
        match &mut self.state {
            State::Running(running) => running.next_timeout(&self.stdout),
            State::Ended(_) => SAMPLE_INTERVAL,
        }
    }

    /// Returns the pipe that must be ready before `forward_output` can do anything.
    pub fn output_interest(&self) -> Interest<'_> {
        match &self.peer_stdin {
            Some(pipe) if !self.undelivered.is_empty() => Some(PollFd::new(pipe, PollFlags::OUT)),
            _ if self.stdout.is_over_cap() => None,
            _ => self.stdout.interest(),
        }
    }

    /// Passes some of this side's output to the other side.
    pub fn forward_output(&mut self, transcript: &mut Transcript) -> io::Result<()> {
        if self.undelivered.is_empty() {
            self.undelivered.extend(self.stdout.read()?);
            transcript.record(self.side, &self.undelivered);
        }
        match self.peer_stdin.as_mut().map(|pipe| pipe.write(&self.undelivered)) {
            Some(Ok(count)) => _ = self.undelivered.drain(..count),
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
            Some(Err(error)) if error.kind() != ErrorKind::BrokenPipe => return Err(error),
            // The other side reads no more. The output is dropped, so that this side gets no SIGPIPE.
            _ => self.undelivered.clear(),
        }
        Ok(())
    }

    /// Lets the other side read the end of its input, unless some output is still undelivered.
    pub fn close_peer_stdin(&mut self) {
        if self.undelivered.is_empty() {
            self.peer_stdin = None;
        }
    }

    pub fn stderr_interest(&self) -> Interest<'_> {
        match &self.state {
            State::Running(running) => running.stderr_interest(),
            State::Ended(_) => None,
        }
    }

    pub fn read_stderr(&mut self, transcript: &mut Transcript) -> io::Result<()> {
        if let State::Running(running) = &mut self.state {
            transcript.record_stderr(self.side, running.read_stderr()?);
        }
        Ok(())
    }

    pub fn time_since_sample(&self) -> Duration {
        match &self.state {
            State::Running(running) => running.time_since_sample(),
            State::Ended(_) => Duration::ZERO,
        }
    }

    /// Measures the program, and returns what it is doing, or `None` if it has ended.
    pub fn sample(&mut self) -> Result<Option<Activity>> {
        match &mut self.state {
            State::Running(running) => running.sample().map(Some),
            State::Ended(_) => Ok(None),
        }
    }

    pub fn charge_sleep(&mut self) {
        if let State::Running(running) = &mut self.state {
            running.charge_sleep();
        }
    }

    /// Notes that the program has exited, or stops it if it has broken a limit.
    pub fn end_if_over(&mut self, transcript: &mut Transcript) -> Result<()> {
        if let State::Running(running) = &mut self.state
            && running.is_over(&self.stdout)?
        {
            self.state =
                State::Ended(running.finish(&self.stdout, &mut |bytes| {
                    transcript.record_stderr(self.side, bytes)
                })?);
        }
        Ok(())
    }

    /// Stops the program if it still runs, and adds its last output to the transcript.
    pub fn finish(mut self, transcript: &mut Transcript) -> Result<Run> {
        let run = match self.state {
            State::Running(mut running) => running
                .finish(&self.stdout, &mut |bytes| transcript.record_stderr(self.side, bytes))?,
            State::Ended(run) => run,
        };
        self.stdout.drain(&mut |bytes| {
            transcript.record(self.side, bytes);
            Ok(())
        })?;
        Ok(run)
    }
}
