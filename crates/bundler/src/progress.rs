//! Tells a user who is waiting what the bundler is doing.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A usual solution is bundled before any progress is shown.
const DELAY: Duration = Duration::from_secs(2);
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);
const ERASE_LINE: &str = "\r\x1b[K";

/// Keeps the current step and the seconds so far on the last line of stderr, if that is a terminal.
/// The line is erased when this is dropped, and all other messages must go through [`Self::print`].
pub struct Progress {
    events: Sender<Event>,
    printer: Option<JoinHandle<()>>,
}

enum Event {
    Step(&'static str),
    Message(String),
    End,
}

impl Progress {
    pub fn start() -> Self {
        let can_erase = io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let delay = if can_erase { DELAY } else { Duration::MAX };
        let (events, receiver) = mpsc::channel();
        // A closed stderr is no reason to stop bundling.
        let printer = thread::spawn(move || _ = print_events(&receiver, delay, &mut io::stderr()));
        Self { events, printer: Some(printer) }
    }

    /// Names the step that begins now.
    pub fn step(&self, step: &'static str) {
        _ = self.events.send(Event::Step(step));
    }

    /// Prints a line that stays.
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
    terminal: &mut impl Write,
) -> io::Result<()> {
    let start = Instant::now();
    let mut step = "starting";
    // There is nothing to erase until the line has been drawn.
    let mut erase = "";
    loop {
        match events.recv_timeout(REFRESH_INTERVAL) {
            Ok(Event::Step(next)) => step = next,
            Ok(Event::Message(message)) => writeln!(terminal, "{erase}{message}")?,
            Ok(Event::End) | Err(RecvTimeoutError::Disconnected) => {
                return write!(terminal, "{erase}");
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if start.elapsed() >= delay {
            erase = ERASE_LINE;
            let line = format!("{erase}{step}, {} s", start.elapsed().as_secs());
            terminal.write_all(line.as_bytes())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed_after(delay: Duration) -> String {
        let (events, receiver) = mpsc::channel();
        for event in [Event::Step("pruning"), Event::Message("a note".into()), Event::End] {
            events.send(event).unwrap();
        }
        let mut terminal = Vec::new();
        print_events(&receiver, delay, &mut terminal).unwrap();
        String::from_utf8(terminal).unwrap().replace(ERASE_LINE, "|")
    }

    #[test]
    fn the_line_waits_for_its_delay_and_gives_way_to_messages() {
        assert_eq!(printed_after(Duration::MAX), "a note\n");
        assert_eq!(printed_after(Duration::ZERO), "|pruning, 0 s|a note\n|pruning, 0 s|");
    }
}
