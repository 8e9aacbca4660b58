//! Reads an output in constant memory, and keeps track of the line and the column.

use std::io::{self, BufRead, BufReader, Read};

/// The place of a byte in a stream, or of the stream's end.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// The number of bytes before it.
    pub offset: u64,
    /// Counts from 1.
    pub line: u64,
    /// Counts bytes, from 1.
    pub column: u64,
    /// `None` at the end of the stream.
    pub byte: Option<u8>,
}

/// One of the two outputs that are being compared.
pub struct Stream<'a> {
    reader: BufReader<&'a mut dyn Read>,
    offset: u64,
    line: u64,
    line_start: u64,
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader: BufReader::new(reader), offset: 0, line: 1, line_start: 0 }
    }

    pub fn skip_byte_order_mark(&mut self) -> io::Result<()> {
        let length = judge_files::mark_length(self.peek()?);
        self.advance(length);
        self.line_start = self.offset;
        Ok(())
    }

    /// Returns some of the next bytes, and none only at the end.
    pub fn peek(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    /// Moves past the first `count` bytes that `peek` has returned.
    pub fn advance(&mut self, count: usize) {
        for &byte in &self.reader.buffer()[..count] {
            self.offset += 1;
            if byte == b'\n' {
                self.line += 1;
                self.line_start = self.offset;
            }
        }
        self.reader.consume(count);
    }

    pub fn position(&mut self) -> io::Result<Position> {
        let byte = self.peek()?.first().copied();
        let column = self.offset - self.line_start + 1;
        Ok(Position { offset: self.offset, line: self.line, column, byte })
    }

    /// Returns the first byte that is not skipped.
    pub fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()?.iter().take_while(|&&byte| is_skipped(byte)).count() {
                0 => return Ok(self.reader.buffer().first().copied()),
                count => self.advance(count),
            }
        }
    }

    /// Fills `token` with the bytes up to the next whitespace, but with no more than `limit`.
    pub fn read_token(&mut self, token: &mut Vec<u8>, limit: usize) -> io::Result<()> {
        token.clear();
        loop {
            let room = limit - token.len();
            let ahead = self.peek()?;
            let count = ahead.iter().take(room).take_while(|&&byte| !is_space(byte)).count();
            if count == 0 {
                return Ok(());
            }
            token.extend_from_slice(&ahead[..count]);
            self.advance(count);
        }
    }
}

/// This is C's `isspace`, which the sites' checkers use.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
