//! Ctrl-C and the other signals that ask the judge to end.
//!
//! Solutions run in process groups of their own, which a terminal's Ctrl-C does not reach. So the
//! judge defers such a signal, fails with an error at its next check, kills the solutions while
//! that error unwinds, and only then dies of the signal.

use crate::sys::{self, SignalAction};
use anyhow::{Result, ensure};
use std::io::IsTerminal;
use std::time::Duration;

const TERMINAL_CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// From now on, an interrupting signal is only recorded.
pub fn defer_interruptions() {
    set_action(SignalAction::Record);
}

/// From now on, an interrupting signal ends the judge at once.
pub fn allow_interruptions() {
    set_action(SignalAction::Default);
}

fn set_action(action: SignalAction) {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT] {
        sys::set_signal_action(signal, action);
    }
    // A hang-up that is ignored, as under `nohup`, must stay ignored.
    let was_ignored = sys::set_signal_action(libc::SIGHUP, SignalAction::Ignore);
    if !was_ignored {
        sys::set_signal_action(libc::SIGHUP, action);
    }
}

/// From now on, closing the terminal sends the judge a hang-up. The system signals only the
/// terminal's own command. If that command is make, it waits for the judge without passing the
/// signal on.
pub fn hang_up_with_terminal() {
    if !std::io::stdout().is_terminal() {
        return;
    }
    std::thread::spawn(|| {
        // macOS cannot poll a terminal, so the thread checks at intervals whether stdout still is
        // one.
        while std::io::stdout().is_terminal() {
            std::thread::sleep(TERMINAL_CHECK_INTERVAL);
        }
        sys::raise(libc::SIGHUP);
    });
}

/// Returns whether a deferred signal has arrived.
pub fn is_interrupted() -> bool {
    sys::recorded_signal().is_some()
}

/// Fails if a deferred signal has arrived.
pub fn check_interruption() -> Result<()> {
    ensure!(!is_interrupted(), "interrupted");
    Ok(())
}

/// Dies of the deferred signal, if one has arrived. That tells make and the shell to stop too.
pub fn die_if_interrupted() {
    if let Some(signal) = sys::recorded_signal() {
        sys::set_signal_action(signal, SignalAction::Default);
        sys::raise(signal);
    }
}

/// Returns the name of a signal that programs commonly die of, such as `SIGSEGV`.
pub fn name(signal: i32) -> Option<&'static str> {
    macro_rules! numbers_and_names {
        ($($name:ident)*) => { [$((libc::$name, stringify!($name))),*] };
    }
    let known = numbers_and_names!(SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL
        SIGPIPE SIGQUIT SIGSEGV SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGXCPU SIGXFSZ);
    known.into_iter().find(|&(number, _)| number == signal).map(|(_, name)| name)
}
