//! What a generator and the judge agree on. The main part is the [`Tape`], a record of the
//! generator's choices that `make stress` edits to shrink an input.
//!
//! Any tape gives a valid input: a value is clamped to the range that is asked for, and a missing
//! one is the simplest. Lists are bracketed, so that a change in one does not shift what follows.

use std::fmt;

/// The environment variable that names a file with the tape to replay.
pub const REPLAY_VARIABLE: &str = "JURY_REPLAY";
/// The environment variable that caps the lengths of a largest input, as in `1,100000`. The first
/// number is for the first call of `len` or `split` in the generator's source to be run, and so on.
/// A cap below a call's range gives the range's start, and a call with no cap gets its end.
pub const LENGTHS_VARIABLE: &str = "JURY_LENGTHS";
/// The environment variable that names the file in which a generator leaves its tape.
pub const RECORD_VARIABLE: &str = "JURY_RECORD";
/// This many consecutive seeds give one largest input of each kind.
pub const LARGEST_INPUTS: usize = 6;

/// How long an input may be. It is a generator's SIZE argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// Each length is among the lowest values of its range, and this is how many of them.
    UpTo(usize),
    /// Each length is the end of its range. It is written `max`.
    Largest,
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UpTo(size) => size.fmt(formatter),
            Self::Largest => formatter.write_str("max"),
        }
    }
}

/// One value that a generator drew, with the range that it asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// The first value of the range.
    pub low: i128,
    /// The last value of the range.
    pub high: i128,
    /// The value that the generator got.
    pub value: i128,
    /// Whether it came from [`len`](crate::Random::len) or [`split`](crate::Random::split).
    pub is_length: bool,
}

/// One line of a tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// A value. It is written `len LOW HIGH VALUE` for a length, and else `int LOW HIGH VALUE`.
    Draw(Draw),
    /// The start of a list, such as [`vec`](crate::Random::vec) makes. It is written `[`.
    ListStart,
    /// The end of each element of a list, the last one too. It is written `,`.
    ElementEnd,
    /// The end of a list. It is written `]`.
    ListEnd,
}

/// A generator's choices, in the order that it made them.
///
/// ```
/// let mut random = jury::Random::new(7, jury::Size::UpTo(1));
/// let n = random.len(1..=100);
/// random.vec(n, |random| random.int(5..=5));
/// assert_eq!(random.tape().unwrap().to_string(), "len 1 100 1\n[\nint 5 5 5\n,\n]\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tape(pub Vec<Entry>);

impl Tape {
    /// Reads what `to_string` wrote. A malformed line or a value outside its range gives `None`.
    pub fn parse(text: &str) -> Option<Self> {
        text.lines().map(parse_entry).collect::<Option<_>>().map(Self)
    }
}

fn parse_entry(line: &str) -> Option<Entry> {
    let mut words = line.split(' ');
    let is_length = match words.next()? {
        "[" => return Some(Entry::ListStart),
        "," => return Some(Entry::ElementEnd),
        "]" => return Some(Entry::ListEnd),
        "len" => true,
        "int" => false,
        _ => return None,
    };
    let mut numbers = [0; 3];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    let [low, high, value] = numbers;
    if value < low || value > high {
        return None;
    }
    Some(Entry::Draw(Draw { low, high, value, is_length }))
}

impl fmt::Display for Tape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for entry in &self.0 {
            match entry {
                Entry::ListStart => formatter.write_str("[\n")?,
                Entry::ElementEnd => formatter.write_str(",\n")?,
                Entry::ListEnd => formatter.write_str("]\n")?,
                Entry::Draw(Draw { low, high, value, is_length }) => {
                    formatter.write_str(if *is_length { "len " } else { "int " })?;
                    writeln!(formatter, "{low} {high} {value}")?;
                }
            }
        }
        Ok(())
    }
}
