//! Reads a dep-info file, in which rustc, cargo or a C compiler lists what it has read.

use std::fs;
use std::path::{Path, PathBuf};

/// What one program or library was built from.
#[derive(Default)]
pub struct DepInfo {
    /// The files that were read, starting with the one that the compiler was given.
    pub sources: Vec<PathBuf>,
    /// The variables that `env!` has read.
    pub variables: Vec<String>,
}

impl DepInfo {
    pub fn read(path: &Path) -> Option<Self> {
        fs::read(path).ok().map(|bytes| Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// Reads the file that rustc has written in a run that `cargo --verbose` shows as `line`. Only
    /// that line says where it is, since cargo's folders change with its version and settings.
    pub fn of_rustc_run(line: &str) -> Option<Self> {
        let command = line.trim_start().strip_prefix("Running `")?.strip_suffix('`')?;
        let words = shlex::split(command.split_once(" --crate-name ")?.1)?;
        let folder = words.iter().skip_while(|&word| word != "--out-dir").nth(1)?;
        let suffix = words.iter().find_map(|word| word.strip_prefix("extra-filename="));
        Self::read(&Path::new(folder).join(format!("{}{}.d", words[0], suffix.unwrap_or_default())))
    }

    /// Reads the sources from the first rule, which has a makefile's syntax.
    fn parse(text: &str) -> Self {
        // A NUL, which no path holds, stands for an escaped space while the words are split.
        let text = text.replace("\\\n", " ").replace("\\ ", "\0");
        let (_, sources) =
            text.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default();
        let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
        let sources = sources.split(' ').filter(|word| !word.is_empty());
        let variables =
            text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        Self {
            sources: sources.map(|word| unescape(word).into()).collect(),
            variables: variables.map(String::from).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_continued_lines_and_variables_are_read() {
        let text =
            "my\\ target: a\\ b.cpp \\\n  c\\#.h $$d.h\n\nc\\#.h:\n# env-dep:N=1\n# env-dep:M";
        let DepInfo { sources, variables } = DepInfo::parse(text);
        assert_eq!(sources, ["a b.cpp", "c#.h", "$d.h"].map(PathBuf::from));
        assert_eq!(variables, ["N", "M"]);
    }
}
