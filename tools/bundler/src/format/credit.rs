//! Writes and recognises the comments that say whose code a library is.

use crate::resolve::Crate;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// Words that mark a comment as a credit, in lower case and separated by `|`. The list is generous:
/// a comment too many costs a few bytes, and one too few may break a contest's rules.
const SIGNS_OF_CREDIT: &str = "©|(c) 1|(c) 2|adapted|author|based on|borrowed from|cc0|copied|\
    copyright|courtesy|credit|derived from|from kactl|github|http|inspired|licence|license|\
    ported|public domain|ref:|reference:|references:|source:|sources:|spdx|stolen|taken from|\
    thanks|written by|автор|источник|лиценз|作者|出典|参考|引用|来源";

/// Whether a comment names a source or a licence.
pub fn is_credit(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    // A sign must start a word, so that "supported" is not taken for "ported".
    let starts_word =
        |start: usize| !comment[..start].ends_with(|letter: char| letter.is_ascii_alphabetic());
    SIGNS_OF_CREDIT
        .split('|')
        .any(|sign| comment.match_indices(sign).any(|(start, _)| starts_word(start)))
}

/// The comment that opens a library, with its name, version, licence and copyright notices.
pub fn heading(krate: &Crate) -> String {
    let package = &krate.package;
    let licence = match &package.license {
        Some(licence) => format!(", licensed under {licence}"),
        None if package.license_file.is_some() => ", under the licence that it ships".into(),
        None if krate.is_local() => String::new(),
        None => ", with no licence stated".into(),
    };
    let mut heading = comment_line(&format!("{} {}{licence}", package.name, package.version));
    for notice in copyright_notices(krate) {
        heading += &comment_line(&notice);
    }
    heading
}

/// A newline in a manifest's text would end the comment, and turn the rest into code.
fn comment_line(text: &str) -> String {
    format!("// {}\n", text.replace(char::is_control, " "))
}

fn copyright_notices(krate: &Crate) -> BTreeSet<String> {
    let mut notices = BTreeSet::new();
    for path in licence_files(krate) {
        krate.note_file(&path);
        let Ok(bytes) = fs::read(path) else { continue };
        let text = String::from_utf8_lossy(&bytes[judge_files::mark_length(&bytes)..]);
        for line in text.lines().map(str::trim).filter(|line| is_copyright_notice(line)) {
            notices.insert(line.into());
        }
    }
    notices
}

/// The file that the manifest names, and those beside it with names such as `LICENSE` or `COPYING`.
fn licence_files(krate: &Crate) -> Vec<PathBuf> {
    let folder = krate.folder();
    let mut files =
        Vec::from_iter(krate.package.license_file.as_ref().map(|file| folder.join(file)));
    let Ok(entries) = fs::read_dir(folder) else { return files };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if name.starts_with("LICEN") || name.starts_with("COPY") {
            files.push(entry.path());
        }
    }
    files
}

/// A notice goes on with a year, a sign or a name. Licences also speak of copyright in general, and
/// Apache's ends with the blank form `Copyright [yyyy]`.
fn is_copyright_notice(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("Copyright ") else { return false };
    rest.starts_with(|first: char| {
        first.is_uppercase() || first.is_ascii_digit() || "(©".contains(first)
    })
}
