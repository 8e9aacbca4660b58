//! Where cargo is run: in the whole workspace, or in a mirror of a part of it.

use super::mirror::Mirror;
use super::profile::Profile;
use crate::manifest::Manifest;
use crate::problem::Problem;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use judge_files::{ScratchFolder, lock_folder};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

/// The workspace that cargo is shown in order to build some problems.
pub struct BuildRoot<'a> {
    pub(super) workspace: &'a Workspace,
    /// `None` if cargo is shown the real workspace.
    mirror: Option<Mirror>,
    /// The folder of a temporary mirror, which is removed with this value.
    _scratch: Option<ScratchFolder>,
}

impl<'a> BuildRoot<'a> {
    /// Returns the real workspace, in which any broken member stops the build.
    pub fn whole(problems: &[&Problem<'a>]) -> Result<Self> {
        let workspace = problems.first().context("no problem to build")?.workspace;
        Ok(Self { workspace, mirror: None, _scratch: None })
    }

    /// Returns a root in which cargo sees only `problems` and the crates that they use.
    pub fn isolated(problems: &[&Problem<'a>]) -> Result<Self> {
        let folders = Vec::from_iter(problems.iter().map(|problem| problem.folder.as_path()));
        let mut root = Self::whole(problems)?;
        root.narrow_to(&folders, problems.len() > 1)?;
        Ok(root)
    }

    /// Returns cargo's complaint if, with `text` as its manifest, the problem's crates could not be
    /// fetched, or would conflict with another member's. No real file is changed.
    pub fn try_manifest(problem: &Problem, text: &str) -> Result<Option<String>> {
        let workspace = &problem.workspace.with_draft(Manifest::draft(&problem.folder, text)?)?;
        let complaint_among = |members: &[&Path]| {
            let mut root = BuildRoot { workspace, mirror: None, _scratch: None };
            root.narrow_to(members, true)?;
            root.check_dependencies(problem)
        };
        let members = workspace.member_folders();
        let complaint = complaint_among(&Vec::from_iter(members.iter().map(PathBuf::as_path)))?;
        // If the real workspace fails too, another member is broken, and the problem has to be
        // checked alone.
        if complaint.is_some()
            && BuildRoot::whole(&[problem])?.check_dependencies(problem)?.is_some()
        {
            return complaint_among(&[&problem.folder]);
        }
        Ok(complaint)
    }

    fn narrow_to(&mut self, members: &[&Path], is_temporary: bool) -> Result<()> {
        let workspace = self.workspace;
        // A mirror can hold only what lies below the real root.
        if workspace.is_a_package() || !members.iter().all(|folder| workspace.encloses(folder)) {
            return Ok(());
        }
        let mirrors = workspace.mirrors_folder();
        let _lock = lock_folder(&mirrors)?;
        let folder = if is_temporary {
            self._scratch.insert(ScratchFolder::new(&mirrors, ".part-")?).path().join("mirror")
        } else {
            mirrors.join(members[0].file_name().unwrap_or_default())
        };
        self.mirror = Some(Mirror::update(&folder, workspace, members)?);
        Ok(())
    }

    /// Returns cargo's complaint about the dependencies, if it has one. `cargo tree` resolves all
    /// members, but fetches only what the problem needs.
    fn check_dependencies(&self, problem: &Problem) -> Result<Option<String>> {
        self.complaint_of(self.cargo("tree").arg(format!("--package={}", problem.name)))
    }

    /// Returns the folder of the root manifest that cargo is to read.
    pub fn path(&self) -> &Path {
        self.mirror.as_ref().map_or(&self.workspace.root, |mirror| &mirror.root)
    }

    /// Returns cargo's complaint, if it cannot read the manifests.
    pub fn check_manifests(&self) -> Result<Option<String>> {
        self.complaint_of(self.cargo("metadata").args(["--no-deps", "--format-version=1"]))
    }

    /// Discards the builds of these packages. Returns cargo's complaint, if it cannot.
    pub(super) fn clean(
        &self,
        packages: &BTreeSet<String>,
        profile: Profile,
    ) -> Result<Option<String>> {
        let clean_command = || {
            let mut cargo = self.cargo("clean");
            cargo.args(profile.cargo_flags());
            cargo.args(packages.iter().map(|package| format!("--package={package}")));
            cargo
        };
        // If cargo's settings name a platform, builds go to `target/PLATFORM/PROFILE`, but
        // `cargo clean` looks there only when told to. So each folder of that shape is cleaned as
        // a platform. Cargo complains of one that is no platform, which does no harm.
        for entry in fs::read_dir(&self.workspace.target)?.flatten() {
            if entry.path().join(profile.folder_name()).is_dir() {
                self.complaint_of(clean_command().arg("--target").arg(entry.file_name()))?;
            }
        }
        self.complaint_of(&mut clean_command())
    }

    /// Has cargo bring the real lock file up to date, if a build in the mirror found a change.
    ///
    /// Cargo needs the whole workspace for that, and so fails beside a broken problem. The file
    /// then stays as it is until cargo next loads the whole workspace.
    pub fn update_real_lock_file(&self) -> Result<()> {
        let Some(mirror) = &self.mirror else { return Ok(()) };
        let _lock = lock_folder(&self.workspace.mirrors_folder())?;
        mirror.if_dependencies_changed(|| {
            let mut cargo = self.cargo_at(&self.workspace.root, "update");
            _ = cargo.args(["--workspace", "--offline"]).output();
        })
    }

    /// Returns the user's own file for a path that cargo has printed.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.path()).map_or(path.into(), |inner| self.workspace.root.join(inner))
    }

    /// Returns `text` with the user's own files named in place of the mirror's.
    pub fn with_real_paths(&self, text: &str) -> String {
        self.mirror.as_ref().map_or(text.into(), |mirror| mirror.with_real_paths(text))
    }

    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        self.cargo_at(self.path(), subcommand)
    }

    fn cargo_at(&self, root: &Path, subcommand: &str) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.args([subcommand, "--color=never", "--manifest-path"]);
        cargo.arg(root.join("Cargo.toml")).stdin(Stdio::null());
        // Cargo starts in the real root, so that the user's toolchain file and settings apply.
        cargo.current_dir(&self.workspace.root);
        cargo.env("CARGO_TARGET_DIR", &self.workspace.target);
        cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");
        // No site builds incrementally, and rustc 1.95 has miscompiled optimised code that way.
        cargo.env("CARGO_INCREMENTAL", "0");
        cargo
    }

    /// Runs `cargo`, and returns its stderr if it fails.
    fn complaint_of(&self, cargo: &mut Command) -> Result<Option<String>> {
        let output = cargo.arg("--quiet").output().context("cannot run cargo")?;
        check_not_killed(output.status)?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        Ok(if output.status.success() { None } else { Some(self.with_real_paths(&stderr)) })
    }
}

/// Fails if cargo was killed, as by Ctrl-C, so that no problem is blamed for the failed build.
pub(super) fn check_not_killed(cargo: ExitStatus) -> Result<()> {
    ensure!(cargo.code().is_some(), "cargo was ended by {cargo}");
    Ok(())
}
