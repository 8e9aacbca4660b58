//! The cargo commands that the bundler runs.

use super::build::Build;
use super::metadata::{Metadata, PackageId};
use crate::command;
use crate::refusal::Refusal;
use anyhow::{Context, Error, Result, anyhow, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The enabled features of each package, keyed as `cargo tree` prints it: `proconio v0.5.0`.
pub type Features = BTreeMap<String, BTreeSet<String>>;

/// Bare rustc can link only libraries that unwind and hold machine code, so these flags override
/// the package's own profile.
const LINKABLE_PROFILE: [&str; 3] =
    ["--release", "--config=profile.release.panic='unwind'", "--config=profile.release.lto=false"];

/// Runs cargo and rustc for the package that is being bundled.
pub struct Cargo {
    /// The package's folder, or any folder of the workspace that `member` belongs to.
    folder: PathBuf,
    /// The package's name. `None` selects the package whose manifest is in `folder`.
    pub member: Option<String>,
}

impl Cargo {
    /// Selects a package by `argument`: its folder, its manifest, or its name in `workspace`.
    pub fn for_package(argument: &Path, workspace: &Path) -> Result<Self> {
        let folder = if argument.ends_with("Cargo.toml") {
            argument.with_file_name(".")
        } else {
            argument.into()
        };
        if folder.join("Cargo.toml").is_file() {
            return Ok(Self { folder: folder.canonicalize()?, member: None });
        }
        let name = argument
            .to_str()
            .filter(|name| !name.contains(['/', '.']))
            .with_context(|| format!("{argument:?} is not a folder with a Cargo.toml"))?;
        Ok(Self { folder: workspace.into(), member: Some(name.into()) })
    }

    /// A command for the rustc that cargo would run, with no arguments yet.
    pub fn rustc(&self) -> Command {
        let named = ["RUSTC", "CARGO_BUILD_RUSTC"].into_iter().find_map(std::env::var_os);
        self.program(named.map_or("rustc".into(), from_any_folder))
    }

    /// A command for clippy's stand-in for rustc, with no arguments yet.
    pub fn clippy_driver(&self) -> Command {
        self.program("clippy-driver")
    }

    /// What `rustc -vV` prints.
    pub fn rustc_version(&self) -> Result<String> {
        command::stdout(self.rustc().arg("-vV"))
    }

    /// The workspace's metadata, for the host that `rustc_version` names.
    pub fn metadata(&self, rustc_version: &str) -> Result<Metadata> {
        let host = rustc_version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc does not name its host")?;
        // Without the filter, cargo downloads every other platform's dependencies.
        let arguments = ["metadata", "--quiet", "--format-version=1", "--filter-platform", host];
        let json = command::stdout(self.program("cargo").args(arguments))?;
        Ok(serde_json::from_str(&json)?)
    }

    /// The features that this package alone enables. The metadata merges those of all members.
    pub fn features(&self) -> Result<Features> {
        let arguments = ["--edges=normal,no-proc-macro", "--prefix=none", "--format={f}|{p}"];
        let tree = command::stdout(self.on_package("tree").args(arguments))?;
        let mut features = Features::new();
        for (enabled, package) in tree.lines().filter_map(|line| line.split_once('|')) {
            let name_and_version: Vec<&str> = package.split(' ').take(2).collect();
            let enabled = enabled.split_terminator(',').map(String::from).collect();
            features.insert(name_and_version.join(" "), enabled);
        }
        Ok(features)
    }

    /// Runs `cargo build` on these dependencies alone, with `flags` added.
    pub fn build_libraries(&self, packages: &[&PackageId], flags: &[String]) -> Result<Build> {
        run_on_libraries(self.subcommand("build").args(flags), packages)
    }

    /// Builds these dependencies with another `rustc`, whose files go in `target`.
    pub fn build_libraries_with(
        &self,
        packages: &[&PackageId],
        rustc: &Path,
        target: &Path,
    ) -> Result<Build> {
        let mut cargo = self.subcommand("build");
        run_on_libraries(cargo.env("RUSTC", rustc).arg("--target-dir").arg(target), packages)
    }

    /// Runs `cargo check` on these dependencies alone, which also runs their build scripts.
    pub fn check_libraries(&self, packages: &[&PackageId]) -> Result<Build> {
        run_on_libraries(&mut self.subcommand("check"), packages)
    }

    /// Runs `cargo check` on `binary`. If a crate has errors, the result still lists the other crates.
    pub fn check_binary(&self, binary: &str) -> Result<Build> {
        let flags = ["--keep-going", "--message-format=json"];
        Build::parse(&command::output(self.check(binary).args(flags))?.stdout)
    }

    /// Cargo's own message, if `binary` does not compile as a part of its package.
    pub fn compile_error(&self, binary: &str) -> Option<Error> {
        let error = command::stdout(&mut self.check(binary)).err()?;
        Some(anyhow!("the package does not compile\n{error}"))
    }

    fn check(&self, binary: &str) -> Command {
        let mut cargo = self.on_package("check");
        cargo.args(["--bin", binary, "--release"]);
        cargo
    }

    fn on_package(&self, subcommand: &str) -> Command {
        let mut cargo = self.subcommand(subcommand);
        if let Some(name) = &self.member {
            cargo.arg(format!("--package={name}"));
        }
        cargo
    }

    fn subcommand(&self, subcommand: &str) -> Command {
        let mut cargo = self.program("cargo");
        cargo.args([subcommand, "--quiet", "--color=never"]);
        cargo
    }

    /// Programs run in the package's folder, so that its toolchain file and cargo settings apply.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(name);
        command.envs(std::env::var_os("RUSTC").map(|rustc| ("RUSTC", from_any_folder(rustc))));
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }
}

/// Makes a program's path absolute. A bare name is left to be found in `PATH`.
fn from_any_folder(program: OsString) -> PathBuf {
    let is_path = program.as_encoded_bytes().contains(&b'/');
    std::path::absolute(&program).ok().filter(|_| is_path).unwrap_or(program.into())
}

fn run_on_libraries(cargo: &mut Command, packages: &[&PackageId]) -> Result<Build> {
    for id in packages {
        cargo.arg(format!("--package={id}"));
    }
    cargo.args(LINKABLE_PROFILE).args(["--lib", "--message-format=json-render-diagnostics"]);
    let output = command::output(cargo)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        Refusal::new(format!("a dependency does not build\n{stderr}"))
    );
    Build::parse(&output.stdout)
}
