//! Commands that are typed in a terminal.

use crate::Copy;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

/// Returns the user's end of a new terminal, and the program's.
fn open_terminal() -> (File, OwnedFd) {
    let terminal = File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
    // SAFETY: the calls take plain numbers, and nothing else owns the new descriptor.
    let screen = unsafe {
        assert_eq!(libc::unlockpt(terminal.as_raw_fd()), 0);
        OwnedFd::from_raw_fd(libc::ioctl(terminal.as_raw_fd(), libc::TIOCGPTPEER, flags))
    };
    (terminal, screen)
}

#[test]
fn closing_the_terminal_ends_the_watch() {
    let copy = Copy::with(&["a"]);
    let (terminal, screen) = open_terminal();
    // The watch is not this terminal's own command, and so gets no signal from the system.
    let mut watch =
        copy.command("exec scripts/judge watch --port 0").stdout(screen).spawn().unwrap();
    let mut lines = BufReader::new(terminal).lines();
    assert!(lines.any(|line| line.unwrap().contains("watching")));
    drop(lines);
    assert_eq!(watch.wait().unwrap().signal(), Some(libc::SIGHUP));
}

#[test]
fn a_long_line_is_pasted_whole_and_a_typo_can_be_erased() {
    let copy = Copy::with(&["a"]);
    let (mut terminal, screen) = open_terminal();
    let mut command = copy.command("stty -g >before; scripts/judge case a; stty -g >after");
    let mut case =
        command.stdin(screen).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(case.stderr.take().unwrap()).lines();
    assert!(messages.any(|line| line.unwrap().contains("Ctrl-D")));
    let mut echo = terminal.try_clone().unwrap();
    std::thread::spawn(move || std::io::copy(&mut echo, &mut std::io::sink()));
    let long_line = "0".repeat(50_000);
    write!(terminal, "wrong\x15{long_line}é\x7f5\r\x7f\x04").unwrap();
    assert!(messages.any(|line| line.unwrap().contains("the answer")));
    write!(terminal, "10\r\x04").unwrap();
    case.wait().unwrap();
    assert_eq!(copy.read("testdata/a/own-1.in"), long_line + "5\n");
    assert_eq!(copy.read("testdata/a/own-1.out"), "10\n");
    assert_eq!(copy.read("before"), copy.read("after"));
}
