//! What can go wrong with a run, and which of several faults is the one to report.

use super::limits::{Cost, Limits, hard_stack_limit_kib};
use crate::signals;
use judge_bytes::Captured;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

/// A program is killed only this far past the memory limit. A stack overflow happens just past
/// the limit, and should show as a crash.
pub const MEMORY_MARGIN_KIB: u64 = 16 << 10;

/// A crash, or a broken limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The program used more than this CPU time.
    CpuTime(Duration),
    /// The program ran and slept for longer than this.
    WallTime(Duration),
    /// The solution and its interactor both still waited to read after this long.
    Deadlock(Duration),
    Memory {
        limit_kib: u64,
    },
    Output {
        limit_mib: u64,
    },
    /// The program ended with a signal, or with a status other than 0.
    Crash(Ending),
    /// The program crashed with more memory than its stack may take.
    StackOverflow {
        ending: Ending,
        limit_kib: u64,
        /// Whether `limit_kib` is a stack limit of its own, and not the memory limit.
        is_stack_limit: bool,
    },
    /// A spawned thread of a Rust program overflowed its stack, whose size the problem's limits do
    /// not set.
    ThreadStackOverflow,
    /// The crash looks like a stack overflow, and the system allows less stack than the limit.
    SmallStack {
        ending: Ending,
        stack_kib: u64,
    },
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Status(i32),
    Signal(i32),
}

impl Ending {
    pub(super) fn of(status: ExitStatus, ran_in_shell: bool) -> Self {
        if let Some(signal) = status.signal() {
            return Self::Signal(signal);
        }
        let code = status.code().unwrap_or_default();
        // A shell reports its command's death by signal N as the status 128 + N.
        if ran_in_shell && signals::name(code - 128).is_some() {
            return Self::Signal(code - 128);
        }
        Self::Status(code)
    }
}

impl Fault {
    /// Returns the fault of a finished run, if it has one. `stopped_for` is the output or wall
    /// limit that it was seen to break, since `cost` shows neither.
    pub(super) fn of(
        ending: Ending,
        success_status: i32,
        cost: Cost,
        stopped_for: Option<Self>,
        stderr: &Captured,
        limits: Limits,
    ) -> Option<Self> {
        let excess_kib = cost.memory_kib.saturating_sub(limits.memory_kib);
        let stack_kib = limits.stack_size_kib();
        let is_bad_access = matches!(ending, Ending::Signal(libc::SIGSEGV | libc::SIGBUS));
        // A Rust program catches its own stack overflow, says so, and aborts.
        let is_abort = ending == Ending::Signal(libc::SIGABRT);
        if is_abort && excess_kib == 0 && tells_of_overflow_in_thread(stderr) {
            return Some(Self::ThreadStackOverflow);
        }
        let may_be_overflow =
            is_bad_access || is_abort && stderr.ends_with_mention_of("stack overflow");
        // Just past the memory limit, an abort counts as an overflow even without Rust's message,
        // since the program's stderr may be redirected.
        let is_overflow = may_be_overflow || is_abort && excess_kib > 0;
        if is_overflow && cost.memory_kib > stack_kib && excess_kib <= MEMORY_MARGIN_KIB {
            let is_stack_limit = limits.stack_kib.is_some();
            return Some(Self::StackOverflow { ending, limit_kib: stack_kib, is_stack_limit });
        }
        if excess_kib > 0 {
            return Some(Self::Memory { limit_kib: limits.memory_kib });
        }
        if cost.cpu > limits.cpu && !matches!(stopped_for, Some(Self::Output { .. })) {
            return Some(Self::CpuTime(limits.cpu));
        }
        if stopped_for.is_some() || ending == Ending::Status(success_status) {
            return stopped_for;
        }
        match hard_stack_limit_kib() {
            Some(hard_kib) if may_be_overflow && hard_kib < stack_kib => {
                Some(Self::SmallStack { ending, stack_kib: hard_kib })
            }
            _ => Some(Self::Crash(ending)),
        }
    }

    /// Returns whether the program needed more time, memory or output than it had.
    pub fn is_over_limit(self) -> bool {
        !matches!(
            self,
            Self::Crash(_)
                | Self::StackOverflow { .. }
                | Self::ThreadStackOverflow
                | Self::SmallStack { .. }
        )
    }
}

fn tells_of_overflow_in_thread(stderr: &Captured) -> bool {
    stderr.ends_with_mention_of("has overflowed its stack")
        && !stderr.ends_with_mention_of("thread 'main'")
}
