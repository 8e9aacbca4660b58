//! Puts a text on the clipboard, through the platform's command for that.

use crate::desktop;
use anyhow::{Context, Result, bail};
use judge_runner::CommandLine;
use std::env;
use std::io::{Seek, Write};
use std::process::Stdio;

/// A command that fills the clipboard from its stdin, on some platform.
struct KnownCommand {
    line: &'static str,
    program: &'static str,
    /// The variable that must be set for the program to find its display.
    display: Option<&'static str>,
}

/// The first that can be used is taken.
const KNOWN_COMMANDS: [KnownCommand; 5] = [
    // In another locale, pbcopy would take the text for Mac Roman.
    KnownCommand { line: "LC_ALL=en_US.UTF-8 pbcopy", program: "pbcopy", display: None },
    KnownCommand { line: "wl-copy", program: "wl-copy", display: Some("WAYLAND_DISPLAY") },
    KnownCommand { line: "xclip -selection clipboard", program: "xclip", display: Some("DISPLAY") },
    KnownCommand { line: "xsel --input --clipboard", program: "xsel", display: Some("DISPLAY") },
    KnownCommand {
        line: "iconv -f UTF-8 -t UTF-16LE | clip.exe",
        program: "clip.exe",
        display: None,
    },
];

/// This prefix makes the command ignore SIGHUP. On X11, the text lasts only as long as the process that serves
/// it, and an editor may close its terminal as soon as `make copy` ends.
const IGNORING_HANG_UP: [&str; 4] = ["sh", "-c", "trap '' HUP; exec \"$@\"", "sh"];

impl KnownCommand {
    fn is_usable(&self) -> bool {
        let is_installed = judge_files::find_program(self.program.as_ref()).is_some();
        let is_set = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
        is_installed && self.display.is_none_or(is_set)
    }
}

pub fn fill_clipboard(text: &[u8]) -> Result<()> {
    // A user's command may reach the clipboard through the terminal, and so keeps its stdout.
    let (line, stdout) = match env::var("CLIPBOARD").ok().filter(|line| !line.trim().is_empty()) {
        Some(line) => (CommandLine::parse(&line).context("CLIPBOARD")?, Stdio::inherit()),
        None => (known_command()?, Stdio::null()),
    };
    // A file stands in for a pipe, which the process that goes on serving the text would hold open.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(text)?;
    stdin.rewind()?;
    let mut command = line.command_with_prefix(&IGNORING_HANG_UP.map(Into::into));
    let wait = desktop::start(line, command.stdin(stdin).stdout(stdout))?;
    wait()
}

fn known_command() -> Result<CommandLine> {
    let Some(known) = KNOWN_COMMANDS.iter().find(|known| known.is_usable()) else {
        bail!("no clipboard: install wl-copy, xclip or xsel, or name a command in CLIPBOARD");
    };
    CommandLine::parse(known.line)
}
