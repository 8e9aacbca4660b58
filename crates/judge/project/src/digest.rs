//! Remembers a value from one run to the next, as a hash in a file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::{fs, io};

/// Returns a short text that is the same for equal values, also in another run.
pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}

pub fn record(file: &Path, value: impl Hash) -> io::Result<()> {
    fs::write(file, digest(value))
}

/// Returns whether `file` holds the digest of `value`.
pub fn is_recorded(file: &Path, value: impl Hash) -> bool {
    fs::read_to_string(file).is_ok_and(|recorded| recorded == digest(value))
}
