//! Starts a program in a process group of its own, so that all its children can be killed with it.

use super::command_line::CommandLine;
use super::launcher::Launcher;
use super::limits::{Cost, Limits};
use super::usage;
use crate::sys;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};

/// A child of the judge, and the process group that it leads. Dropping this kills them all.
pub struct ProcessGroup {
    leader: Pid,
    /// Once the leader is reaped, an unrelated process may get its id, so no more signals are sent.
    is_reaped: bool,
}

impl ProcessGroup {
    /// Starts `command` with no limits, and with the streams that it has.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        Ok(Self::led_by(Pid::from_child(&command.process_group(0).spawn()?)))
    }

    /// Starts `program` under the limits that the kernel can enforce, with its outputs piped.
    pub(super) fn spawn_limited(
        program: &CommandLine,
        stdin: Stdio,
        limits: Limits,
    ) -> io::Result<(Self, PipeReader, PipeReader)> {
        let launcher = Launcher::if_needed()?;
        let prefix = launcher.as_ref().map(Launcher::command_prefix).unwrap_or_default();
        let mut command = program.command_with_prefix(&prefix);
        let (stdout, to_stdout) = io::pipe()?;
        let (stderr, to_stderr) = io::pipe()?;
        command.stderr(if program.merges_streams { to_stdout.try_clone()? } else { to_stderr });
        command.stdin(stdin).stdout(to_stdout).process_group(0);
        let inherited = launcher.as_ref().map(Launcher::descriptor);
        let mut child = sys::spawn_with_limits(&mut command, limits.for_kernel(), inherited)?;
        let leader = match launcher {
            Some(launcher) => launcher.wait_for_program(&mut child)?,
            None => Pid::from_child(&child),
        };
        Ok((Self::led_by(leader), stdout, stderr))
    }

    fn led_by(leader: Pid) -> Self {
        Self { leader, is_reaped: false }
    }

    pub(super) fn id(&self) -> i32 {
        self.leader.as_raw_nonzero().get()
    }

    /// Returns whether the leader has ended. It is not reaped, so the group keeps its id.
    pub fn leader_has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.leader), options)?.is_some())
    }

    /// Sends SIGTERM to all of the group.
    pub fn ask_to_end(&self) {
        _ = kill_process_group(self.leader, Signal::TERM);
    }

    /// Kills what is left, and returns how the leader ended and what it used. Call it only once.
    pub(super) fn kill(&mut self) -> io::Result<(ExitStatus, Cost)> {
        self.is_reaped = true;
        _ = kill_process_group(self.leader, Signal::KILL);
        // The leader may have moved to another group.
        _ = kill_process(self.leader, Signal::KILL);
        let (status, usage) = sys::reap(self.leader)?;
        Ok((status, usage::at_exit(&usage)))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if !self.is_reaped {
            _ = self.kill();
        }
    }
}
