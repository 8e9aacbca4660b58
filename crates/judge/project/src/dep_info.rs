//! Reads a dep-info file, in which rustc, cargo or a C compiler lists the sources of what it built.

use std::fs;
use std::path::{Path, PathBuf};

/// Returns the sources in the file's first rule, which is written as in a makefile.
pub fn sources_in(dep_info: &Path) -> Option<Vec<PathBuf>> {
    fs::read(dep_info).ok().map(|bytes| parse(&String::from_utf8_lossy(&bytes)))
}

fn parse(text: &str) -> Vec<PathBuf> {
    // No path has a NUL, so that can stand for an escaped space while the words are split.
    let text = text.replace("\\\n", " ").replace("\\ ", "\0");
    let rule = text.lines().next().unwrap_or_default();
    let (_, sources) = rule.split_once(": ").unwrap_or_default();
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    sources.split(' ').filter(|word| !word.is_empty()).map(|word| unescape(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continued_lines_are_read() {
        let text = "my\\ target: a\\ b.cpp \\\n  c\\#.h $$d.h\n\nc\\#.h:\n";
        assert_eq!(parse(text), ["a b.cpp", "c#.h", "$d.h"].map(PathBuf::from));
    }
}
