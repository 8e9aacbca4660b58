//! The real binary, on commands and folders, with no workspace.

mod answers;
mod cases;
mod failing_test;
mod interactive;
mod languages;
mod layouts;
mod limits;
mod machine;
mod named_files;
mod packages;
mod scores;
mod showing;
mod stress;
mod two_runs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

static MISBEHAVE: LazyLock<String> = LazyLock::new(|| {
    let program = format!("{}/misbehave", env!("CARGO_TARGET_TMPDIR"));
    // Built aside and moved in whole, since another test process may be running it.
    let aside = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/misbehave.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["-O", "--edition=2024", "-Awarnings", source]).current_dir(&aside);
    assert!(rustc.status().unwrap().success());
    fs::rename(aside.path().join("misbehave"), &program).unwrap();
    shlex::try_quote(&program).unwrap().into()
});

/// A folder to run the judge in, with `cases/` and a `tmp/` of its own.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("a folder ").tempdir().unwrap());
        ["cases", "tmp"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
        folder
    }

    fn with_case(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.case("a", input, answer);
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(&format!("cases/{name}.in"), input);
        self.write(&format!("cases/{name}.out"), answer);
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.prepared(env!("CARGO_BIN_EXE_judge"));
        command.args(arguments);
        command
    }

    fn prepared(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("TMPDIR", self.path("tmp")).env_remove("CLICOLOR_FORCE");
        command.env_remove("CARGO_TARGET_DIR").env_remove("RUST_BACKTRACE").env_remove("MAKELEVEL");
        command
    }

    fn judge(&self, arguments: &[&str]) -> Outcome {
        self.outcome(&mut self.command(arguments))
    }

    fn outcome(&self, command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        self.assert_no_temporary_files();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn test(&self, command: &str, flags: &[&str]) -> Outcome {
        self.judge(&[&["test", "-c", command, "-d", "cases"], flags].concat())
    }

    fn assert_no_temporary_files(&self) {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0);
    }
}

impl Outcome {
    fn verdicts(&self) -> Vec<&str> {
        let is_code = |word: &&str| {
            !word.is_empty() && word.chars().all(|letter| letter.is_ascii_uppercase())
        };
        self.stdout.lines().filter_map(|line| line.split(' ').next()).filter(is_code).collect()
    }

    #[track_caller]
    fn is(&self, status: i32, verdicts: &[&str]) -> &Self {
        assert_eq!(
            (self.status, &self.verdicts()[..]),
            (status, verdicts),
            "{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    fn objects(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
