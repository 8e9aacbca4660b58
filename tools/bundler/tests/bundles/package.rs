//! A cargo package in a temporary folder, on which a test runs cargo and the bundler.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// A cargo package of its own, outside this workspace and with its versions of the crates.
pub struct Package {
    folder: TempDir,
    target_folder: PathBuf,
    /// Keeps other tests out of a shared target folder until the package is dropped.
    _lock: Option<File>,
}

/// Where cargo builds a package.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// An empty folder inside the package.
    Private,
    /// A lasting folder, in which published libraries are built once for all tests.
    SharedLibraries,
    /// The same for published macros. They take long to build, and other tests need not wait.
    SharedMacros,
}

impl Package {
    /// A package with no files yet but the lock file. It waits for its turn at a shared `target`.
    pub fn new(target: Target) -> Self {
        let folder = tempfile::Builder::new().prefix("a package ").tempdir().unwrap();
        let package = match target {
            Target::Private => Self { folder, target_folder: "target".into(), _lock: None },
            Target::SharedLibraries | Target::SharedMacros => {
                let name = format!("bundles/{target:?}");
                let target_folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                let lock = take_turn_at(&target_folder);
                Self { folder, target_folder, _lock: Some(lock) }
            }
        };
        package.write("Cargo.lock", include_str!("../../../../Cargo.lock"));
        package
    }

    /// Where `file` of the package is.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// A manifest gets its name from its folder, and edition 2024 unless it starts with another.
    pub fn write(&self, file: &str, text: &str) {
        let path = self.path(file);
        let mut text = text.to_owned();
        if let Some(folder) = file.strip_suffix("Cargo.toml") {
            let name = folder.split_terminator('/').next_back().unwrap_or("solution");
            let edition = if text.starts_with("edition") { "" } else { "edition = '2024'\n" };
            text = format!("[package]\nname = '{name}'\nversion = '1.2.3'\n{edition}{text}");
        }
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Runs `program` in the package's folder.
    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Output {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.folder.path());
        command.env("CARGO_TARGET_DIR", &self.target_folder);
        // The programs run for an instant, so optimising them would only cost time.
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        command.env("PATH", path_with_toolchain_first()).output().unwrap()
    }

    /// What cargo's own build of the package prints for `input`.
    #[track_caller]
    pub fn output_of_cargos_build(&self, input: &str) -> String {
        // With the profile that the bundler asks for, the two builds share their dependencies.
        let profile =
            "--config profile.release.panic=\\'unwind\\' --config profile.release.lto=false";
        let output = self.run_on(input, &format!("cargo run --quiet --release {profile}"));
        assert!(
            output.status.success() && !output.stdout.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// What the program from `--compile-to=program` prints for `input`.
    pub fn output_of_program(&self, input: &str) -> String {
        String::from_utf8(self.run_on(input, "./program").stdout).unwrap()
    }

    fn run_on(&self, input: &str, command_line: &str) -> Output {
        self.run("sh", &["-c", &format!("echo \"$0\" | {command_line}"), input])
    }

    /// The file if there is one, and the messages.
    pub fn try_bundle(&self, flags: &[&str]) -> (Option<String>, String) {
        let output = self.run(env!("CARGO_BIN_EXE_bundle-solution"), &[&["."], flags].concat());
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() || stdout.is_empty());
        (output.status.success().then_some(stdout), stderr)
    }

    /// The file, or the message that refuses it.
    pub fn bundle(&self, flags: &[&str]) -> Result<String, String> {
        match self.try_bundle(flags) {
            // A note would mean that something went wrong, and was covered up.
            (Some(file), messages) if messages.is_empty() => Ok(file),
            (_, messages) => Err(messages),
        }
    }
}

/// Locks a shared target folder. Cargo takes all the tests' packages for one, since they have the same
/// name, and rebuilds it only if its files are newer. So the lock must come before any file is written.
fn take_turn_at(target_folder: &Path) -> File {
    fs::create_dir_all(target_folder).unwrap();
    let lock = File::create(target_folder.join("turn.lock")).unwrap();
    lock.lock().unwrap();
    // Macros that an earlier build of the bundler has cached could hide a bug in this one.
    let cache = target_folder.join("bundler-macros");
    if cache.exists() {
        fs::remove_dir_all(cache).unwrap();
    }
    lock
}

/// The tests start cargo and rustc hundreds of times, and rustup's proxies would delay each start.
fn path_with_toolchain_first() -> OsString {
    let toolchain = Path::new(env!("CARGO")).with_file_name("");
    let path = env::var_os("PATH").unwrap();
    env::join_paths([toolchain].into_iter().chain(env::split_paths(&path))).unwrap()
}
