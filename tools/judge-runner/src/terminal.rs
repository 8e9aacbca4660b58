//! Reads what the user types or pastes. A terminal's own line editing silently cuts a line at a few
//! thousand bytes, so this module turns it off and does the editing itself.

use crate::signals;
use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetwinsize, tcsetattr,
};
use std::io::{self, Read};

/// Linux cuts a line at this length.
const LONGEST_LINE: usize = 4095;
/// A Ctrl-D that was typed before the line editing was turned off arrives as this byte.
const EARLY_END: u8 = 0;
const INTERRUPTION_CHECK_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Returns stdin, or at least its first `limit` bytes. On a terminal, `prompt` is called first.
pub fn read_stdin(limit: u64, prompt: &mut dyn FnMut()) -> Result<Vec<u8>> {
    let Ok(usual) = tcgetattr(io::stdin()) else {
        let mut input = Vec::new();
        io::stdin().take(limit).read_to_end(&mut input)?;
        return Ok(input);
    };
    let mut unedited = usual.clone();
    unedited.local_modes -= LocalModes::ICANON | LocalModes::ECHOCTL;
    unedited.special_codes[SpecialCodeIndex::VMIN] = 1;
    // Ctrl-C is deferred, so that the terminal's settings are restored before the judge ends.
    signals::defer_interruptions();
    tcsetattr(io::stdin(), OptionalActions::Now, &unedited)?;
    let early_bytes = rustix::io::ioctl_fionread(io::stdin()).unwrap_or(0) as usize;
    prompt();
    let input = read_with_editing(&usual, limit);
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    signals::allow_interruptions();
    let input = input?;
    let first_line = input.iter().take_while(|&&byte| byte != b'\n').count();
    ensure!(
        early_bytes.min(first_line) < LONGEST_LINE,
        "the terminal cut a long line that was pasted before the prompt; wait for the prompt, and paste it again"
    );
    Ok(input)
}

fn read_with_editing(usual: &Termios, limit: u64) -> Result<Vec<u8>> {
    let is_key = |byte: u8, index| byte == usual.special_codes[index];
    let stdin = io::stdin();
    let mut input = Vec::new();
    let mut buffer = [0; 1 << 12];
    while (input.len() as u64) < limit {
        signals::check_interruption()?;
        let mut polled = [PollFd::new(&stdin, PollFlags::IN)];
        if poll(&mut polled, Some(&INTERRUPTION_CHECK_INTERVAL)) != Ok(1) {
            continue;
        }
        let count = rustix::io::read(&stdin, &mut buffer)?;
        for &byte in &buffer[..count] {
            if is_key(byte, SpecialCodeIndex::VEOF) || byte == EARLY_END {
                return Ok(input);
            } else if is_key(byte, SpecialCodeIndex::VERASE) {
                erase_character(&mut input);
            } else if is_key(byte, SpecialCodeIndex::VWERASE) {
                while erase_character(&mut input) && input.last() != Some(&b' ') {}
            } else if is_key(byte, SpecialCodeIndex::VKILL) {
                while erase_character(&mut input) {}
            } else {
                input.push(byte);
            }
        }
        if count == 0 {
            break;
        }
    }
    Ok(input)
}

/// Erases the last character of the current line. Returns false if the line is empty.
fn erase_character(input: &mut Vec<u8>) -> bool {
    let is_first_byte = |byte: &u8| byte & 0b1100_0000 != 0b1000_0000;
    let start = input.iter().rposition(is_first_byte).filter(|&start| input[start] != b'\n');
    let Some(start) = start else { return false };
    input.truncate(start);
    _ = rustix::io::write(io::stdin(), b"\x08 \x08");
    true
}

/// Returns the rows and the columns of stdout, if that is a terminal.
pub fn size() -> Option<(usize, usize)> {
    let size = tcgetwinsize(io::stdout()).ok().filter(|size| size.ws_row > 0 && size.ws_col > 0)?;
    Some((size.ws_row.into(), size.ws_col.into()))
}
