//! A program to run, with its arguments, folder and variables.

use anyhow::{Context, Result};
use judge_files::{PinnedFile, shell_path, shell_word};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::{fmt, io};

/// A command that starts with one of these words means something only to a shell.
const SHELL_BUILTINS: &str =
    "! . : cd command eval exec exit export read set times trap ulimit umask wait";
/// This variable is removed, since it would give a Rust program's threads more stack than the 2 MiB
/// that they have on a site.
const THREAD_STACK_VARIABLE: &str = "RUST_MIN_STACK";

/// A command that can be run many times. It is displayed as the user would type it.
///
/// It runs without a shell unless it needs one, since a shell hides which signal ended a program.
#[derive(Clone, Default)]
pub struct CommandLine {
    /// The program and its arguments, or only further arguments if there is a `script`.
    words: Vec<OsString>,
    /// The line for `sh -c`.
    script: Option<String>,
    folder: Option<PathBuf>,
    variables: Vec<(OsString, OsString)>,
    text: String,
    /// Whether its stderr is to go where its stdout goes, which keeps the order of their lines.
    pub(crate) merges_streams: bool,
    /// The exit status that means success. It is 0, except for a Kattis validator.
    pub(crate) success_status: i32,
    /// Keeps the pinned program from being removed while this command exists.
    _pinned: Option<PinnedFile>,
}

impl CommandLine {
    /// Returns the command that runs the program at `path`.
    pub fn program(path: &Path) -> Self {
        // A shell would look for a bare name in `PATH`.
        let text = shell_path(path);
        let text = if text.contains('/') { text } else { format!("./{text}") };
        Self { words: vec![path.into()], text, ..Self::default() }
    }

    /// Returns the command that has `interpreter` run the file `source`.
    pub fn script(interpreter: &str, source: &Path) -> Self {
        let text = format!("{interpreter} {}", shell_path(source));
        Self { words: vec![interpreter.into(), source.into()], text, ..Self::default() }
    }

    /// Returns the command that runs this program, and is displayed as its original.
    pub fn pinned(program: PinnedFile) -> Self {
        let words = vec![program.path.clone().into()];
        Self { words, _pinned: Some(program.clone()), ..Self::program(&program.original) }
    }

    /// Reads a line as a POSIX shell would.
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.trim();
        if !has_shell_syntax(line) {
            let words = shlex::split(line).context("a quote is not closed")?;
            let first = words.first().context("the command is empty")?;
            let sets_variable = first.contains('=');
            if !sets_variable && !SHELL_BUILTINS.split(' ').any(|builtin| builtin == first) {
                let words = words.into_iter().map(OsString::from).collect();
                return Ok(Self { words, text: line.into(), ..Self::default() });
            }
        }
        let text = format!("sh -c {}", shell_word(line));
        Ok(Self { script: Some(line.into()), text, ..Self::default() })
    }

    /// Returns the full path of the file that the first word names, if there is such a file. A
    /// folder counts only if the word has a slash, since it may share its name with a program in
    /// `PATH`.
    pub fn first_word_as_file(&self) -> Option<PathBuf> {
        let mut folder = self.folder.clone().unwrap_or_default();
        let word = match self.script.as_ref().and_then(|script| script.split_whitespace().next()) {
            Some(word) if word.starts_with("~/") => {
                folder = std::env::home_dir()?;
                word[2..].as_ref()
            }
            Some(word) => word.as_ref(),
            None => self.words.first()?.as_os_str(),
        };
        let path = std::path::absolute(folder.join(word)).ok()?;
        (path.is_file() || path.is_dir() && word.as_encoded_bytes().contains(&b'/')).then_some(path)
    }

    /// Returns whether it is a program alone, with no argument and no shell.
    pub fn is_one_word(&self) -> bool {
        !self.needs_shell() && self.words.len() == 1
    }

    /// Returns a copy in which the words of `program` stand for the first word.
    pub fn with_first_word_replaced(&self, program: Self) -> Self {
        let quoted = |words: &[OsString]| -> String {
            words.iter().map(|word| format!(" {}", shell_word(&word.to_string_lossy()))).collect()
        };
        let mut copy = Self { _pinned: program._pinned, ..self.clone() };
        if let Some(script) = &self.script {
            let rest = script.trim_start_matches(|character: char| !character.is_whitespace());
            copy.script = Some(quoted(&program.words) + rest);
            copy.text = format!("sh -c {}", shell_word(&(program.text + rest)));
        } else {
            copy.text = program.text + &quoted(&self.words[1..]);
            copy.words.splice(..1, program.words);
        }
        copy
    }

    /// Makes the command run as if it were typed in `folder`.
    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Makes the command run in `folder`, but still finds a program such as `./a.out` where it was.
    pub fn moved_to(&self, folder: &Path) -> io::Result<Self> {
        let mut moved = self.clone().in_folder(folder);
        if !self.needs_shell() && self.words[0].as_encoded_bytes().contains(&b'/') {
            let old_folder = self.folder.clone().unwrap_or_default();
            moved.words[0] = std::path::absolute(old_folder.join(&self.words[0]))?.into();
        }
        Ok(moved)
    }

    /// Like [`Self::moved_to`], but also sets `TMPDIR` to `folder`. An argument that names a file,
    /// as in `python3 a.py`, is made absolute so that the file is still found.
    pub(crate) fn isolated_in(&self, folder: &Path) -> io::Result<Self> {
        let old_folder = self.folder.clone().unwrap_or_default();
        let mut moved =
            self.moved_to(folder)?.with_variable("TMPDIR", std::path::absolute(folder)?);
        for word in moved.words.iter_mut().skip(1).filter(|word| old_folder.join(word).is_file()) {
            *word = std::path::absolute(old_folder.join(&word))?.into();
        }
        Ok(moved)
    }

    /// Adds an environment variable, which is not displayed.
    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Returns a copy with further arguments, which are not displayed.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let mut copy = self.clone();
        copy.words.extend(arguments.into_iter().map(Into::into));
        copy
    }

    /// Returns a command for `std` to run, with no limits.
    pub fn command(&self) -> Command {
        self.command_with_prefix(&[])
    }

    pub(super) fn needs_shell(&self) -> bool {
        self.script.is_some()
    }

    /// Puts the words of `prefix` first, as one would put `nice` before a command.
    pub fn command_with_prefix(&self, prefix: &[OsString]) -> Command {
        let shell: Vec<OsString> = match &self.script {
            None => Vec::new(),
            Some(script) => {
                let arguments = if self.words.is_empty() { "" } else { " \"$@\"" };
                ["sh", "-c", &format!("{script}{arguments}"), "sh"].map(Into::into).into()
            }
        };
        let mut words = prefix.iter().chain(&shell).chain(&self.words);
        let mut command = Command::new(words.next().expect("a command has a first word"));
        command.args(words).envs(self.variables.iter().cloned());
        // The variable is removed only if it is set, since any change to the environment slows each
        // start.
        if std::env::var_os(THREAD_STACK_VARIABLE).is_some() {
            command.env_remove(THREAD_STACK_VARIABLE);
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

impl FromStr for CommandLine {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        Self::parse(line)
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Returns whether `line` asks for more than being split into quoted words.
fn has_shell_syntax(line: &str) -> bool {
    let mut characters = line.chars();
    let mut open_quote = None;
    while let Some(character) = characters.next() {
        match (open_quote, character) {
            (Some(quote), _) if quote == character => open_quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = characters.next(),
            (_, '$' | '`') => return true,
            (None, '\'' | '"') => open_quote = Some(character),
            (None, _) if "|&;<>()*?[{~\n".contains(character) => return true,
            _ => {}
        }
    }
    false
}
