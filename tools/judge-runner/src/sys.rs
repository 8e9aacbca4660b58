//! Safe wrappers for the system calls that `std` and `rustix` lack. All `unsafe` code is here.
#![allow(unsafe_code)]

use rustix::process::{Pid, Resource, getrlimit};
use std::fs::File;
use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The last signal that arrived under `SignalAction::Record`, or 0.
static RECORDED_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Starts `command` with these soft limits, and leaves the descriptor `inherited` open for it.
///
/// The child is always made by `fork`. After a `vfork`, which `std` prefers, Linux would report
/// the judge's own peak memory for every program that uses less.
pub fn spawn_with_limits(
    command: &mut Command,
    limits: Vec<(Resource, u64)>,
    inherited: Option<RawFd>,
) -> io::Result<Child> {
    let for_child = |(resource, value)| {
        let hard = getrlimit(resource).maximum.unwrap_or(libc::RLIM_INFINITY);
        (resource, libc::rlimit { rlim_cur: hard.min(value), rlim_max: hard })
    };
    let limits: Box<[(Resource, libc::rlimit)]> = limits.into_iter().map(for_child).collect();
    // Each function that the child calls adds 64 KiB of the judge's code to the program's peak
    // memory. This crate is not optimised, so the child calls only libc, and uses no iterator.
    let prepare_child = move || {
        if let Some(descriptor) = inherited {
            // SAFETY: the call takes plain numbers.
            check(unsafe { libc::fcntl(descriptor, libc::F_SETFD, 0) })?;
        }
        let mut rest = &*limits;
        while let [(resource, limit), others @ ..] = rest {
            // SAFETY: the pointer is to a limit that outlives the call.
            let has_failed = unsafe { libc::setrlimit(*resource as _, limit) } != 0;
            // macOS refuses to lower the stack's limit in the child of any thread but the main one.
            if has_failed && !matches!(resource, Resource::Stack) {
                return Err(io::Error::last_os_error());
            }
            rest = others;
        }
        Ok(())
    };
    // SAFETY: `prepare_child` neither allocates nor locks.
    unsafe { command.pre_exec(prepare_child) }.spawn()
}

/// Waits for a child to end, and returns how it ended and what it used.
pub fn reap(child: Pid) -> io::Result<(ExitStatus, libc::rusage)> {
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to local variables, which outlive the call.
    check(unsafe { libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut usage) })?;
    Ok((ExitStatus::from_raw(status), usage))
}

/// Returns a process's group. The call in `rustix` cannot return 0, the group of kernel threads.
pub fn group_of(process: i32) -> i32 {
    // SAFETY: the call takes and returns plain numbers.
    unsafe { libc::getpgid(process) }
}

/// Which of the two processes a fork has returned in.
#[derive(PartialEq)]
pub enum Forked {
    Original,
    Copy,
}

/// Forks this process, and makes the copy a child of this process's parent.
/// The process must have only one thread. Only Linux can do this.
pub fn fork_sibling() -> io::Result<Forked> {
    #[cfg(target_os = "linux")]
    let id = {
        let flags = (libc::CLONE_PARENT | libc::SIGCHLD) as libc::c_long;
        let null = 0_usize;
        // SAFETY: without a new stack or shared memory, `clone` returns twice as `fork` does.
        unsafe { libc::syscall(libc::SYS_clone, flags, null, null, null, null) as i32 }
    };
    #[cfg(not(target_os = "linux"))]
    let id = -1;
    check(id)?;
    Ok(if id == 0 { Forked::Copy } else { Forked::Original })
}

/// Takes over a descriptor that the parent left open, and has the next `exec` close it.
pub fn take_inherited(descriptor: RawFd) -> io::Result<File> {
    // SAFETY: the call takes plain numbers, and fails unless the descriptor is open.
    check(unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) })?;
    // SAFETY: the descriptor is open, and nothing else in this process owns it.
    Ok(unsafe { File::from_raw_fd(descriptor) })
}

/// What this process does when a signal arrives.
#[derive(Clone, Copy)]
pub enum SignalAction {
    Default,
    Ignore,
    /// Only stores the signal's number, for `recorded_signal`.
    Record,
}

/// Sets the action for `signal`, and returns whether the signal was ignored until now.
pub fn set_signal_action(signal: i32, action: SignalAction) -> bool {
    extern "C" fn record(signal: i32) {
        RECORDED_SIGNAL.store(signal, Relaxed);
    }
    let handler = match action {
        SignalAction::Default => libc::SIG_DFL,
        SignalAction::Ignore => libc::SIG_IGN,
        SignalAction::Record => record as extern "C" fn(i32) as libc::sighandler_t,
    };
    // SAFETY: the handler is one of the system's own, or only stores to an atomic.
    unsafe { libc::signal(signal, handler) == libc::SIG_IGN }
}

pub fn recorded_signal() -> Option<i32> {
    Some(RECORDED_SIGNAL.load(Relaxed)).filter(|&signal| signal != 0)
}

/// Sends `signal` to the calling thread.
pub fn raise(signal: i32) {
    // SAFETY: the call takes a plain number.
    unsafe { libc::raise(signal) };
}

fn check(result: i32) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Returns the allocator's unused memory to the system. Only glibc can do this.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes a plain number, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
