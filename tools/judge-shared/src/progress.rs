//! One line on stderr that tells of a long wait, and is erased afterwards.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const REFRESH_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

/// Keeps a status and the seconds so far on the last line of stderr, if that is a terminal.
/// The line is erased when this is dropped. Until then, messages must go through [`Self::print`].
pub struct Progress {
    events: Sender<Event>,
    printer: Option<JoinHandle<()>>,
}

enum Event {
    Status(String),
    Message(String),
    End,
}

impl Progress {
    /// Shows nothing until `delay` has passed, since the line of a short wait would only flicker.
    pub fn start(delay: Duration) -> Self {
        let delay = if Self::is_shown() { delay } else { Duration::MAX };
        let (events, receiver) = mpsc::channel();
        // A closed stderr is no reason to stop the work.
        let printer = thread::spawn(move || _ = print_events(&receiver, delay, &mut io::stderr()));
        Self { events, printer: Some(printer) }
    }

    /// Returns whether stderr is a terminal that can erase a line.
    pub fn is_shown() -> bool {
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    /// Erases the line that a killed process may have left.
    pub fn erase() {
        if Self::is_shown() {
            _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }

    /// Says what is being done now. The text must fit on a line.
    pub fn set(&self, status: &str) {
        _ = self.events.send(Event::Status(status.into()));
    }

    /// Prints a permanent message above the status line.
    pub fn print(&self, message: String) {
        _ = self.events.send(Event::Message(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        _ = self.events.send(Event::End);
        _ = self.printer.take().map(JoinHandle::join);
    }
}

fn print_events(
    events: &Receiver<Event>,
    delay: Duration,
    terminal: &mut dyn Write,
) -> io::Result<()> {
    let start = Instant::now();
    let mut next_drawing = delay;
    let mut status = String::new();
    // There is nothing to erase until the line has been drawn.
    let mut erase = "";
    loop {
        match events.recv_timeout(REFRESH_INTERVAL) {
            Ok(Event::Status(newer)) => status = newer,
            Ok(Event::Message(message)) => writeln!(terminal, "{erase}{message}")?,
            Ok(Event::End) | Err(RecvTimeoutError::Disconnected) => {
                return write!(terminal, "{erase}");
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        let now = start.elapsed();
        if now >= next_drawing {
            next_drawing = now + REFRESH_INTERVAL;
            erase = ERASE_LINE;
            terminal.write_all(format!("{erase}{status}, {} s", now.as_secs()).as_bytes())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed_after(delay: Duration) -> String {
        let (events, receiver) = mpsc::channel();
        for event in [Event::Status("pruning".into()), Event::Message("a note".into()), Event::End]
        {
            events.send(event).unwrap();
        }
        let mut terminal = Vec::new();
        print_events(&receiver, delay, &mut terminal).unwrap();
        String::from_utf8(terminal).unwrap().replace(ERASE_LINE, "|")
    }

    #[test]
    fn the_line_waits_for_its_delay_and_gives_way_to_messages() {
        assert_eq!(printed_after(Duration::MAX), "a note\n");
        assert!(printed_after(Duration::ZERO).starts_with("|pruning, 0 s|a note\n|"));
    }
}
