//! What a program has printed. It is in memory while it is small, and otherwise in a file with no
//! name, since the judge's own memory must stay small.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use tempfile::{SpooledData, SpooledTempFile};

/// A stderr or a dialogue that is longer than this has its middle left out.
const LOG_CAP_MIB: u64 = 16;
const LOG_END_BYTES: usize = 1 << 15;
const GAP_MARK: &[u8] = b"\n[the middle is left out]\n";
const LONGEST_LINE: u64 = 1 << 12;

/// The bytes that a program has printed on one stream.
pub struct Captured(SpooledData);

impl Default for Captured {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<SpooledTempFile> for Captured {
    fn from(file: SpooledTempFile) -> Self {
        Self(file.into_inner())
    }
}

impl From<Vec<u8>> for Captured {
    fn from(bytes: Vec<u8>) -> Self {
        Self(SpooledData::InMemory(io::Cursor::new(bytes)))
    }
}

impl From<File> for Captured {
    fn from(file: File) -> Self {
        Self(SpooledData::OnDisk(file))
    }
}

impl Captured {
    pub fn size(&self) -> u64 {
        match &self.0 {
            SpooledData::InMemory(bytes) => bytes.get_ref().len() as u64,
            SpooledData::OnDisk(file) => file.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    pub fn reader(&self) -> Box<dyn Read + '_> {
        self.reader_from(0)
    }

    /// Returns at most the last `count` bytes.
    pub fn end(&self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        _ = self.reader_from(self.size().saturating_sub(count as u64)).read_to_end(&mut bytes);
        bytes
    }

    /// Returns whether `phrase` is in the last few kilobytes, where a crash message would be.
    pub fn ends_with_mention_of(&self, phrase: &str) -> bool {
        String::from_utf8_lossy(&self.end(LONGEST_LINE as usize)).contains(phrase)
    }

    /// Returns a copy in which each `file:LINE:COLUMN` has become what `origins` has for that line.
    pub fn with_origins(&self, file: &str, origins: &[String]) -> Self {
        let mark = format!("{file}:");
        let mut copy = Log::default();
        _ = self.for_each_line(|line| {
            let Some(text) = str::from_utf8(line).ok().filter(|text| text.contains(&mark)) else {
                return copy.push(line);
            };
            let mut pieces = text.split(&mark);
            copy.push(pieces.next().unwrap_or_default().as_bytes());
            for piece in pieces {
                let (number, rest) = piece.split_once(':').unwrap_or_default();
                let renamed = match number
                    .parse()
                    .ok()
                    .and_then(|number: usize| origins.get(number.checked_sub(1)?))
                {
                    Some(origin) => {
                        [origin, rest.trim_start_matches(|digit: char| digit.is_ascii_digit())]
                            .concat()
                    }
                    None => [&mark, piece].concat(),
                };
                copy.push(renamed.as_bytes());
            }
        });
        copy.finish()
    }

    /// Calls `visit` with each line. A very long line comes in pieces.
    pub fn for_each_line(&self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let mut reader = BufReader::new(self.reader());
        let mut line = Vec::new();
        while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
            visit(&line);
            line.clear();
        }
        Ok(())
    }

    fn reader_from(&self, offset: u64) -> Box<dyn Read + '_> {
        match &self.0 {
            SpooledData::InMemory(bytes) => Box::new(&bytes.get_ref()[offset as usize..]),
            SpooledData::OnDisk(file) => Box::new(FileReader { file, offset }),
        }
    }
}

/// Reads a file without moving its shared position.
struct FileReader<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// Collects a stream of any length, and keeps its first 16 MiB and its end.
///
/// Logging never fails, since it must not change a verdict. On a full disk, more of the middle is
/// left out.
#[derive(Default)]
pub struct Log {
    start: Option<File>,
    has_gap: bool,
    end: Vec<u8>,
}

impl Log {
    pub fn push(&mut self, bytes: &[u8]) {
        self.end.extend_from_slice(bytes);
        if self.end.len() > 2 * LOG_END_BYTES {
            let count = self.end.len() - LOG_END_BYTES;
            self.has_gap = self.has_gap || !self.move_to_start(count).unwrap_or(false);
            self.end.drain(..count);
        }
    }

    /// Returns whether the log has reached its cap, after which it keeps only the stream's end.
    pub fn is_full(&self) -> bool {
        self.has_gap
    }

    pub fn finish(self) -> Captured {
        let mark = if self.has_gap { GAP_MARK } else { &[] };
        let rest = [mark, &self.end].concat();
        if let Some(mut file) = self.start
            && file.write_all(&rest).is_ok()
        {
            return Captured(SpooledData::OnDisk(file));
        }
        rest.into()
    }

    /// Appends the first `count` bytes of `end` to the file `start`. Returns false if that is full.
    fn move_to_start(&mut self, count: usize) -> io::Result<bool> {
        let file = match &mut self.start {
            Some(file) => file,
            None => self.start.insert(tempfile::tempfile()?),
        };
        if file.stream_position()? >= LOG_CAP_MIB << 20 {
            return Ok(false);
        }
        file.write_all(&self.end[..count]).map(|()| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged(chunks: usize) -> Vec<u8> {
        let mut log = Log::default();
        log.push(b"first");
        (0..chunks).for_each(|_| log.push(&[b'.'; 1 << 13]));
        log.push(b"last");
        let mut bytes = Vec::new();
        log.finish().reader().read_to_end(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_log_is_whole_up_to_its_cap_and_then_keeps_both_ends() {
        for chunks in [0, 7, 8, 9, 2000] {
            assert_eq!(logged(chunks), [b"first", &vec![b'.'; chunks << 13][..], b"last"].concat());
        }
        let flood = logged(4000);
        assert!(flood.starts_with(b"first") && flood.ends_with(b"last") && flood.len() < 17 << 20);
        assert!(flood[16 << 20..].windows(GAP_MARK.len()).any(|bytes| bytes == GAP_MARK));
    }
}
