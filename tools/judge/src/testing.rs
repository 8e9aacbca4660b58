//! What the unit tests share: files in a temporary folder, and verdicts with no program to run.

use crate::settings::Flags;
use crate::task::{Request, Task};
use clap::{Args, Command, FromArgMatches};
use judge_project::Workspace;
use judge_runner::process::Run;
use judge_runner::{CommandLine, Outcome, judge_run};
use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use tempfile::{SpooledTempFile, TempDir};

pub struct Folder {
    pub root: PathBuf,
    _temporary: TempDir,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let temporary = TempDir::new().unwrap();
        let folder = Self { root: temporary.path().canonicalize().unwrap(), _temporary: temporary };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Returns a folder with these files in `cases/`, all of which have the same text.
    pub fn with_cases(names: &str) -> Self {
        let folder = Self::with(&[]);
        names.split_whitespace().for_each(|name| folder.write(&format!("cases/{name}"), "7\n"));
        folder
    }

    /// Returns a workspace with these problems, this workspace's sites and a template with no dependency.
    pub fn with_problems(names: &[&str]) -> Self {
        let folder = Self::with(&[
            ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\npackage.edition = '2024'"),
            (
                "template/manifest.toml",
                "[package]\nedition.workspace = true\n[package.metadata.judge]\n",
            ),
            ("template/main.rs", "fn main() {}"),
            ("template/sites.toml", include_str!("../../../template/sites.toml")),
        ]);
        fs::create_dir(folder.root.join("crates")).unwrap();
        for name in names {
            let manifest = format!("[package]\nname = '{name}'\n[package.metadata.judge]\n");
            folder.write(&format!("crates/{name}/Cargo.toml"), manifest);
            folder.write(&format!("crates/{name}/src/main.rs"), "fn main() { solved() }");
        }
        folder
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        judge_files::replace(&self.root.join(name), text).unwrap();
    }

    pub fn append(&self, name: &str, line: &str) {
        self.write(name, format!("{}{line}\n", self.read(name)));
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::around(&self.root).unwrap();
        workspace.target = self.root.join("target");
        workspace
    }

    /// Returns the request of `judge test -c cat -d cases`, with further flags.
    pub fn request(&self, flags: &str) -> Request {
        Request {
            command: Some(CommandLine::parse("cat").unwrap()),
            directory: Some(self.root.join("cases")),
            flags: parse_flags(flags).unwrap(),
            ..Request::default()
        }
    }

    /// Returns `text` with its paths as they are from this folder.
    pub fn relative(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.root.display()), "")
    }
}

pub fn parse_flags(line: &str) -> Result<Flags, clap::Error> {
    let command = Flags::augment_args(Command::new("judge").no_binary_name(true));
    Flags::from_arg_matches(&command.try_get_matches_from(shlex::split(line).unwrap())?)
}

pub fn task(request: &Request) -> Task<'_> {
    Task::resolve(None, None, request).unwrap()
}

pub fn spooled(bytes: &[u8]) -> SpooledTempFile {
    let mut file = SpooledTempFile::new(usize::MAX);
    file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
    file
}

/// Returns the outcome that `cat` would have on each case, without starting it.
pub fn outcomes_of_cat(task: &Task) -> Vec<Outcome> {
    let rules = &task.plan().unwrap().rules;
    let outcomes = task.found.cases.iter().map(|case| {
        let stdout = spooled(&fs::read(&case.input).unwrap());
        let run = Run { cost: Default::default(), fault: None, stdout, stderr: Default::default() };
        judge_run(run, case, rules).unwrap()
    });
    outcomes.collect()
}

pub fn verdicts_of_cat(task: &Task) -> String {
    Vec::from_iter(outcomes_of_cat(task).iter().map(|outcome| outcome.verdict().code())).join(" ")
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}
