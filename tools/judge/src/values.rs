//! The types of settings. Each accepts the same values from a flag, a manifest and a package.

use clap::ValueEnum;
use serde::{Deserialize, Deserializer, de};
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

/// The values of `compare`.
#[derive(Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    /// Ignore trailing blanks, trailing empty lines, CRLF and a byte-order mark
    Lines,
    /// Ignore all layout between words
    Tokens,
    /// Byte for byte
    Exact,
    /// Let any output pass, for a problem with several right answers and no checker
    None,
}

/// Parses a key's value as the flag's value is parsed, while the key's line is known for an error.
pub fn from_text<'de, D, T>(value: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    String::deserialize(value)?.parse().map(Some).map_err(de::Error::custom)
}

/// Defines a number that must lie in a range. Any other value gets the message `$expected`.
macro_rules! bounded_number {
    ($(#[$doc:meta])* $name:ident($number:ty), $range:expr, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $number);

        impl $name {
            pub fn new(number: $number) -> Option<Self> {
                $range.contains(&number).then_some(Self(number))
            }
        }

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().ok().and_then(Self::new).ok_or($expected)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
                let number = <$number>::deserialize(value).ok();
                number.and_then(Self::new).ok_or_else(|| de::Error::custom($expected))
            }
        }
    };
}

bounded_number! {
    /// A time limit, or how long to search.
    Seconds(f64), 0.001..=86_400.0, "expected seconds, from 0.001 to 86400"
}
bounded_number! {
    /// A limit on memory or on the stack.
    Mebibytes(u64), 1..=1 << 20, "expected whole MiB, from 1 to 1048576"
}
bounded_number! {
    /// How often the solution is run on each case.
    Runs(u8), 1..=2, "expected 1 or 2"
}
bounded_number! {
    /// The absolute or relative error that a number may have.
    Tolerance(f64), 0.0..f64::INFINITY, "expected a number that is 0 or more"
}

impl From<Seconds> for Duration {
    fn from(Seconds(seconds): Seconds) -> Self {
        Self::from_secs_f64(seconds)
    }
}
