//! Looks at all the files in one place, whether or not anything has read them yet.

use judge_files::FileStamp;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files at or below a path at one moment, without editors' own files.
#[derive(Default)]
pub struct Snapshot {
    /// The files, under the paths by which they were reached. A link to a folder counts as a file
    /// too, since giving it a new target may change no other file's stamp.
    pub files: BTreeMap<PathBuf, FileStamp>,
    /// The real folders in which those files are, or could appear.
    pub folders: BTreeSet<PathBuf>,
    /// The real folders that were listed already, since links may lead to one twice or in a loop.
    listed: BTreeSet<PathBuf>,
}

impl Snapshot {
    /// Looks at a file or a folder now. What cannot be read is left out.
    pub fn of(place: &Path) -> Self {
        let mut snapshot = Self::default();
        snapshot.add_through_links(place);
        snapshot
    }

    /// Returns the files that were saved, added or removed between the two snapshots.
    pub fn changed_files(&self, other: &Self) -> BTreeSet<PathBuf> {
        let files = self.files.keys().chain(other.files.keys());
        files.filter(|&file| self.files.get(file) != other.files.get(file)).cloned().collect()
    }

    /// Returns when each Rust file was saved, and its path.
    pub fn rust_files(&self) -> impl Iterator<Item = (SystemTime, &PathBuf)> {
        let files = self.files.iter().filter(|(file, _)| file.extension() == Some("rs".as_ref()));
        files.map(|(file, stamp)| (stamp.saved(), file))
    }

    fn add_through_links(&mut self, path: &Path) {
        let is_link = path.is_symlink();
        if is_link || !path.exists() {
            let above = path.ancestors().skip(1).find(|folder| fs::read_dir(folder).is_ok());
            self.folders.extend(above.and_then(|folder| folder.canonicalize().ok()));
        }
        let Ok(real_path) = path.canonicalize() else { return };
        if is_link || !path.is_dir() {
            self.files.extend(FileStamp::of(path).map(|stamp| (path.into(), stamp)));
            self.folders.extend(real_path.parent().map(PathBuf::from));
        }
        self.add_folder(path, real_path);
    }

    fn add_folder(&mut self, folder: &Path, real_path: PathBuf) {
        let Ok(entries) = fs::read_dir(folder) else { return };
        if !self.listed.insert(real_path.clone()) {
            return;
        }
        for entry in entries.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            match entry.file_type() {
                _ if is_of_an_editor(&name) => {}
                _ if name == "target" && folder.join("Cargo.toml").exists() => {}
                Ok(kind) if kind.is_symlink() => self.add_through_links(&path),
                Ok(kind) if kind.is_dir() => self.add_folder(&path, real_path.join(name)),
                _ => self.files.extend(FileStamp::of(&path).map(|stamp| (path, stamp))),
            }
        }
        self.folders.insert(real_path);
    }
}

/// Recognises editors' own files: hidden ones, backups that end in `~` or `#`, and the `4913` with
/// which Vim tests whether it can write in a folder.
pub(crate) fn is_of_an_editor(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes(), [b'.', ..] | [.., b'~' | b'#'] | b"4913")
}
