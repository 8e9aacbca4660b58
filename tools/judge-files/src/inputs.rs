//! Records what a step has read and in which state, to tell later whether any of it has changed.

use crate::programs::find_program;
use crate::stamp::{FileStamp, hash_of};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// No real input has this state, so an input that is recorded with it always counts as changed.
const CHANGED_WHILE_READ: u64 = 0;

/// Something that a result depends on.
#[derive(Clone, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// A file, which may be missing. Symbolic links are followed again at each check.
    File(PathBuf),
    /// A program, by its path or its name in `PATH`.
    Program(PathBuf),
    Variable(String),
    /// Stands for the inputs of a program that does not list what it reads, such as a script.
    Unknown,
}

/// Some inputs, each with a hash of the state in which it was read.
#[derive(Clone, Default, Hash)]
pub struct Inputs(BTreeMap<Input, u64>);

impl Input {
    fn state(&self) -> u64 {
        match self {
            Self::File(path) => hash_of(FileStamp::of(path)),
            Self::Program(name) => {
                // Only the size and date count, since cargo renews a program's hard link at each
                // build, which changes the rest of its stamp.
                let stamp = find_program(name.as_os_str()).and_then(|path| FileStamp::of(&path));
                hash_of(stamp.map(|stamp| (stamp.size, stamp.modified)))
            }
            Self::Variable(name) => hash_of(env::var_os(name)),
            Self::Unknown => CHANGED_WHILE_READ,
        }
    }
}

impl Inputs {
    /// Notes an input that is about to be read.
    pub fn add(&mut self, input: Input) {
        let state = input.state();
        self.insert(input, state);
    }

    /// Notes a file that was read at some time since `started`. If the file was written since then,
    /// it counts as changed.
    pub fn add_file_read_since(&mut self, file: PathBuf, started: SystemTime) {
        let stamp = FileStamp::of(&file);
        // A date in the future is not a recent write, but a file server whose clock is ahead.
        let is_recent =
            stamp.is_some_and(|stamp| (started..=SystemTime::now()).contains(&stamp.changed));
        self.insert(Input::File(file), if is_recent { CHANGED_WHILE_READ } else { hash_of(stamp) });
    }

    pub fn extend(&mut self, other: &Self) {
        for (input, &state) in &other.0 {
            self.insert(input.clone(), state);
        }
    }

    fn insert(&mut self, input: Input, state: u64) {
        let known = self.0.entry(input).or_insert(state);
        if *known != state {
            *known = CHANGED_WHILE_READ;
        }
    }

    /// Returns whether an input is known to differ from how it was read.
    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(input, &state)| input.state() != state)
    }

    /// Returns whether all inputs are known, and are as they were read.
    pub fn are_current(&self) -> bool {
        !self.0.contains_key(&Input::Unknown) && !self.has_changed()
    }

    /// Returns whether every input of `others` is also recorded here, in any state.
    pub fn include(&self, others: &Self) -> bool {
        others.0.keys().all(|input| self.0.contains_key(input))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0
            .keys()
            .filter_map(|input| if let Input::File(path) = input { Some(path) } else { None })
    }

    /// Writes each input to `record` as `KIND STATE NAME`, ended by a NUL, which no name can hold.
    pub fn write(&self, record: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        for (input, state) in &self.0 {
            let (kind, name) = match input {
                Input::File(path) => ('f', path.as_os_str()),
                Input::Program(name) => ('p', name.as_os_str()),
                Input::Variable(name) => ('v', name.as_ref()),
                Input::Unknown => ('u', "".as_ref()),
            };
            bytes.extend([format!("{kind} {state} ").as_bytes(), name.as_bytes(), b"\0"].concat());
        }
        crate::replace(record, bytes)
    }

    /// Reads what [`write`](Self::write) has written.
    pub fn read(record: &Path) -> Option<Self> {
        let mut inputs = Self::default();
        for entry in fs::read(record).ok()?.strip_suffix(b"\0")?.split(|&byte| byte == 0) {
            let mut fields = entry.splitn(3, |&byte| byte == b' ').map(OsStr::from_bytes);
            let (kind, state, name) = (fields.next()?, fields.next()?, fields.next()?);
            let input = match kind.to_str()? {
                "f" => Input::File(name.into()),
                "p" => Input::Program(name.into()),
                "v" => Input::Variable(name.to_str()?.into()),
                _ => Input::Unknown,
            };
            inputs.insert(input, state.to_str()?.parse().ok()?);
        }
        Some(inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_notices_a_file_that_appears_and_a_link_that_is_turned() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, link, record] =
            ["old", "new", "a \n link", "record"].map(|name| folder.path().join(name));
        fs::write(&old, "1").unwrap();
        fs::write(&new, "2").unwrap();
        for target in [old, new] {
            let mut inputs = Inputs::default();
            inputs.add(Input::File(link.clone()));
            inputs.write(&record).unwrap();
            assert!(Inputs::read(&record).unwrap().are_current());
            crate::remove(&link).unwrap();
            std::os::unix::fs::symlink(target, &link).unwrap();
            assert!(Inputs::read(&record).unwrap().has_changed());
        }
    }

    #[test]
    fn what_is_unknown_or_was_written_while_read_is_never_current() {
        let mut inputs = Inputs::default();
        inputs.add(Input::Unknown);
        assert!(!inputs.are_current() && !inputs.has_changed());
        let file = tempfile::NamedTempFile::new().unwrap();
        inputs.add_file_read_since(file.path().into(), SystemTime::UNIX_EPOCH);
        assert!(inputs.has_changed());
    }
}
