//! Tells which of the files in one folder are inputs.

use super::{Case, answers_folder};
use anyhow::{Context, Result, bail};
use judge_bytes::scan::natural_key;
use judge_files::shell_path;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const ARCHIVE_ENDINGS: [&str; 8] = [".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".rar"];
/// These files come with the inputs of a heuristic contest, and are not inputs themselves.
const OTHER_TEXT_FILES: [&str; 2] = ["seeds.txt", "readme.txt"];
/// A file or folder whose name ends in one of these words probably holds cases in a layout that the
/// judge does not read.
const WORDS_FOR_CASES: &str = "in inp input inputs dat out output outputs ans answer answers";

/// The entries of one folder. Hidden ones are left out: editors' locks, and macOS's `._NAME.in`.
pub struct Listing {
    pub folder: PathBuf,
    files: Vec<OsString>,
    pub folders: Vec<String>,
}

impl Listing {
    /// Lists `folder`. A missing folder gives an empty listing.
    pub fn of(folder: &Path) -> Result<Self> {
        let mut listing = Self { folder: folder.into(), files: Vec::new(), folders: Vec::new() };
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(listing),
            Err(_) if is_archive(&folder.to_string_lossy()) => {
                bail!("{} is an archive; unpack it, and name the folder", shell_path(folder))
            }
            entries => entries.with_context(|| format!("cannot list {}", shell_path(folder)))?,
        };
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let kind = entry.file_type()?;
            let is_link_to_folder =
                kind.is_symlink() && !name.ends_with(".in") && entry.path().is_dir();
            if name.starts_with('.') {
                continue;
            } else if kind.is_dir() || is_link_to_folder {
                listing.folders.push(name);
            } else {
                listing.files.push(entry.file_name());
            }
        }
        listing.folders.sort_by_cached_key(|name| natural_key(name));
        Ok(listing)
    }

    pub fn subfolder(&self, name: &str) -> Option<Self> {
        self.has_folder(name).then(|| Self::of(&self.folder.join(name)).ok())?
    }

    pub fn has_kattis_groups(&self) -> bool {
        self.has_folder("sample") || self.has_folder("secret")
    }

    /// Returns whether the subfolder `name` holds files that only look like cases.
    pub fn has_look_alikes_in(&self, name: &str, is_root: bool) -> bool {
        match name {
            // A Kattis package's `data/` may have further folders, whose inputs no submission is
            // judged on.
            _ if self.folder.ends_with("data") && self.has_kattis_groups() => {
                !["sample", "secret", "own"].contains(&name)
            }
            // Library Checker keeps the sources of its generators in `gen/`.
            "gen" => self.has_folder("in") || self.names().any(|file| file == "info.toml"),
            "out" => self.has_folder("in") || self.has_text_input(),
            "target" => is_root,
            // A Kattis package tests its own validators on the files in `valid_*` and `invalid_*`.
            _ => self.has_kattis_groups() && name.trim_start_matches("in").starts_with("valid_"),
        }
    }

    pub fn has_plain_case(&self) -> bool {
        self.files.iter().any(|name| name.as_encoded_bytes().ends_with(b".in"))
    }

    /// Recognises Polygon's tests by an answer such as `01.a`. A package may lack the answers, so
    /// an input such as `01` also counts in a folder named `tests`.
    pub fn has_polygon_case(&self) -> bool {
        let is_sign = |name: &str| match name.strip_suffix(".a") {
            Some(stem) => is_number(stem),
            None => is_number(name) && self.folder.ends_with("tests"),
        };
        self.names().any(is_sign)
    }

    pub fn has_text_input(&self) -> bool {
        self.names().any(is_text_input)
    }

    pub fn archive(&self) -> Option<PathBuf> {
        self.names().find(|name| is_archive(name)).map(|name| self.folder.join(name))
    }

    /// Returns the folder's own cases, in no order.
    pub fn inputs(&self, is_scored: bool) -> Vec<Case> {
        let is_input = self.input_test(is_scored);
        let mut cases = Vec::new();
        for file in &self.files {
            let file_name = file.to_string_lossy();
            if !is_input(&file_name) {
                continue;
            }
            let has_no_twin = |stem: &&str| !self.folder.join(format!("{stem}.in")).exists();
            let stem = file_name.strip_suffix(".in");
            let stem = stem.or_else(|| file_name.strip_suffix(".txt").filter(has_no_twin));
            cases.push(Case::new(stem.unwrap_or(&file_name).into(), self.folder.join(file)));
        }
        cases
    }

    /// Returns the files that look like a part of a case, but are not.
    pub fn near_misses(&self, is_scored: bool) -> impl Iterator<Item = PathBuf> {
        let is_input = self.input_test(is_scored);
        let mut folders = self.folder.iter().rev().take(2);
        let is_named_for_cases = folders.any(|name| resembles_case_file(&name.to_string_lossy()));
        let has_file = |name: String| self.folder.join(name).exists();
        let has_input = move |stem: &str| {
            has_file(format!("{stem}.in")) || is_scored && has_file(format!("{stem}.txt"))
        };
        let names = self.names().filter(move |name| match name.rsplit_once('.') {
            _ if is_input(name) || is_backup(name) => false,
            Some((stem, "out" | "ans")) => !has_input(stem),
            Some((stem, "a")) => is_number(stem) && !is_input(stem),
            None if is_named_for_cases && name.contains(char::is_numeric) => true,
            _ => is_named_for_cases && is_text_input(name) || resembles_case_file(name),
        });
        names.map(|name| self.folder.join(name))
    }

    /// If this folder is `in/` or lies in it, returns the files in the matching folder of `out/`
    /// that have no input.
    pub fn answers_without_input(&self) -> Vec<PathBuf> {
        let Some(answers) = answers_folder(&self.folder).and_then(|folder| Self::of(&folder).ok())
        else {
            return Vec::new();
        };
        let inputs: HashSet<&str> = self
            .names()
            .flat_map(|name| [name, name.trim_end_matches(".in"), name.trim_end_matches(".txt")])
            .collect();
        let has_input =
            |name: &str| inputs.contains(name.trim_end_matches(".out").trim_end_matches(".ans"));
        answers
            .names()
            .filter(|name| !is_backup(name) && !has_input(name))
            .map(|name| answers.folder.join(name))
            .collect()
    }

    /// Returns a function that tells whether a file of this folder is an input.
    fn input_test(&self, is_scored: bool) -> impl Fn(&str) -> bool {
        let is_in_beside_out = answers_folder(&self.folder).is_some();
        let is_from_polygon = !self.has_plain_case() && self.has_polygon_case();
        move |name| {
            let is_answer = name.ends_with(".out") || name.ends_with(".ans");
            name.ends_with(".in")
                || is_scored && is_text_input(name)
                || is_in_beside_out && !is_answer && !is_backup(name) && !is_archive(name)
                || is_from_polygon && is_number(name)
        }
    }

    fn has_folder(&self, name: &str) -> bool {
        self.folders.iter().any(|folder| folder == name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|name| name.to_str())
    }
}

fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_text_input(name: &str) -> bool {
    name.ends_with(".txt") && !OTHER_TEXT_FILES.iter().any(|other| name.eq_ignore_ascii_case(other))
}

/// Recognises the backups that editors and `make accept` leave.
fn is_backup(name: &str) -> bool {
    let name = name.trim_end_matches(char::is_numeric);
    name.ends_with(['~', '#']) || name.ends_with(".bak") || name.ends_with(".old")
}

fn is_archive(name: &str) -> bool {
    ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Recognises names such as `2.IN`, `3.in.txt`, `input4.txt` and `005.dat`.
fn resembles_case_file(name: &str) -> bool {
    let name = name.trim_end().to_lowercase();
    let stem = name.trim_end_matches(".txt");
    let mut words_backwards = stem.rsplit(|character: char| !character.is_alphabetic());
    let last_word = words_backwards.find(|word| !word.is_empty());
    last_word.is_some_and(|last| WORDS_FOR_CASES.split(' ').any(|word| word == last))
}
