//! Reads tokens from a file or from the solution, and blames a bad one on whoever wrote it.

use crate::integer::format_range;
use crate::verdict::{fail, reject};
use std::any::type_name;
use std::fmt::Display;
use std::io::BufRead;
use std::ops::RangeBounds;
use std::str::FromStr;

/// A message quotes at most this much of a token.
const SHOWN_CHARACTERS: usize = 40;
/// Some editors put this at the start of a file.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Who wrote the text, which decides the verdict for a bad token.
enum Author {
    Solution,
    Jury,
}

/// Reads tokens without waiting for more text than it needs. A missing or bad token ends the
/// program: it [rejects](reject) the solution if the solution wrote the text, and otherwise
/// [fails](fail).
///
/// ```
/// let mut output = jury::Reader::of_solution("YES\n3\n1 2.5 4\n".as_bytes());
/// assert_eq!(output.read::<String>(), "YES");
/// let n = output.within(1..=100);
/// assert_eq!(output.vec::<f64>(n), [1.0, 2.5, 4.0]);
/// output.expect_end();
/// ```
pub struct Reader {
    source: Box<dyn BufRead>,
    /// What messages call the text, such as "the input".
    name: &'static str,
    author: Author,
}

impl Reader {
    /// Reads what the solution wrote.
    pub fn of_solution(source: impl BufRead + 'static) -> Self {
        Self { source: Box::new(source), name: "the solution's output", author: Author::Solution }
    }

    /// Reads one of the test's own files.
    pub(crate) fn of_jury(name: &'static str, source: impl BufRead + 'static) -> Self {
        let mut reader = Self { source: Box::new(source), name, author: Author::Jury };
        if reader.buffer().starts_with(BYTE_ORDER_MARK) {
            reader.source.consume(BYTE_ORDER_MARK.len());
        }
        reader
    }

    /// Reads the next token as a `T`. The solution's `NaN` is no valid float, since it would pass
    /// any test of the form `if error > tolerance { reject(…) }`.
    pub fn read<T: FromStr>(&mut self) -> T {
        let Some(token) = self.token() else {
            self.blame_author(format!(
                "ends where a value ({}) is expected",
                short_type_name::<T>()
            ))
        };
        let is_barred = matches!(self.author, Author::Solution) && is_nan::<T>(&token);
        let Some(value) = token.parse().ok().filter(|_| !is_barred) else {
            let kind = short_type_name::<T>();
            self.blame_author(format!("has {}, which is not a valid {kind}", quoted(&token)))
        };
        value
    }

    /// Reads a value that must lie in `range`.
    pub fn within<T: FromStr + PartialOrd + Display>(&mut self, range: impl RangeBounds<T>) -> T {
        let value = self.read();
        if !range.contains(&value) {
            self.blame_author(format!("has {value}, which is not in {}", format_range(&range)));
        }
        value
    }

    /// Reads `n` values.
    pub fn vec<T: FromStr>(&mut self, n: usize) -> Vec<T> {
        // No memory is reserved, because `n` may be a huge number that the solution printed.
        let mut values = Vec::new();
        while values.len() < n {
            values.push(self.read());
        }
        values
    }

    /// Whether only whitespace is left. The answer file is empty when there is no known answer.
    pub fn is_at_end(&mut self) -> bool {
        self.consume_while(u8::is_ascii_whitespace, |_| {});
        self.buffer().is_empty()
    }

    /// Ends the program if another token follows.
    pub fn expect_end(&mut self) {
        if let Some(token) = self.token() {
            self.blame_author(format!("has an extra token, {}", quoted(&token)));
        }
    }

    fn token(&mut self) -> Option<String> {
        if self.is_at_end() {
            return None;
        }
        let mut token = Vec::new();
        self.consume_while(
            |byte| !byte.is_ascii_whitespace(),
            |bytes| token.extend_from_slice(bytes),
        );
        Some(String::from_utf8_lossy(&token).into())
    }

    /// Consumes the bytes up to the first that is not wanted, and gives them to `receive` in pieces.
    fn consume_while(&mut self, is_wanted: fn(&u8) -> bool, mut receive: impl FnMut(&[u8])) {
        loop {
            let buffer = self.buffer();
            let count = buffer.iter().take_while(|byte| is_wanted(byte)).count();
            if count == 0 {
                return;
            }
            receive(&buffer[..count]);
            self.source.consume(count);
        }
    }

    /// The bytes that are ready. It waits for some if there are none, and is empty only at the end.
    fn buffer(&mut self) -> &[u8] {
        match self.source.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) => fail(format!("cannot read {}: {error}", self.name)),
        }
    }

    /// Ends the program with a message that is the text's name followed by `fault`.
    fn blame_author(&self, fault: String) -> ! {
        let message = format!("{} {fault}", self.name);
        match self.author {
            Author::Solution => reject(message),
            Author::Jury => fail(message),
        }
    }
}

/// Whether `token` would be read as a NaN by `T`, which may be a wrapper such as `OrderedFloat<f64>`.
fn is_nan<T>(token: &str) -> bool {
    token.trim_start_matches(['+', '-']).eq_ignore_ascii_case("nan")
        && ["f32", "f64"]
            .iter()
            .any(|float| type_name::<T>().trim_end_matches('>').ends_with(float))
}

/// The name of `T` without its module, such as `String`.
fn short_type_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// The token in quotes, with control characters escaped and a long one cut short.
fn quoted(token: &str) -> String {
    match token.char_indices().nth(SHOWN_CHARACTERS) {
        Some((cut, _)) => format!("{:?}...", &token[..cut]),
        None => format!("{token:?}"),
    }
}
