//! The cargo workspace: its members, their manifests, and the local crates that they use.

use crate::manifest::Manifest;
use anyhow::{Context, Result};
use judge_files::{normalized, shell_path};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A cargo workspace, for the length of one command. It parses each manifest once, on first use.
pub struct Workspace {
    /// The folder of the root manifest, with no symbolic link in its path.
    pub root: PathBuf,
    pub target: PathBuf,
    pub manifest: Manifest,
    /// The other manifests that have been parsed, by folder.
    manifests: RefCell<HashMap<OsString, Rc<Manifest>>>,
}

/// Returns cargo's target folder for a workspace at `root`.
pub fn target_folder(root: &Path) -> Result<PathBuf> {
    match std::env::var_os("CARGO_TARGET_DIR") {
        Some(target) if !target.is_empty() => Ok(std::path::absolute(target)?),
        _ => Ok(root.join("target")),
    }
}

impl Workspace {
    /// Finds the workspace that `folder` is in.
    pub fn around(folder: &Path) -> Result<Self> {
        let folder =
            folder.canonicalize().with_context(|| format!("no folder {}", shell_path(folder)))?;
        let manifest = Manifest::read_root(&folder).context("cannot read the cargo workspace")?;
        let root = manifest.folder().to_owned();
        let target = target_folder(&root)?;
        Ok(Self { root, target, manifest, manifests: RefCell::default() })
    }

    /// Returns the manifest in `folder`, as it was when it was first read without an error.
    pub fn manifest_in(&self, folder: &Path) -> Result<Rc<Manifest>> {
        if let Some(manifest) = self.manifests.borrow().get(folder.as_os_str()) {
            return Ok(Rc::clone(manifest));
        }
        let manifest = Rc::new(Manifest::read(folder)?);
        self.manifests.borrow_mut().insert(folder.into(), Rc::clone(&manifest));
        Ok(manifest)
    }

    /// Returns the workspace as it would be with this manifest.
    pub(crate) fn with_draft(&self, draft: Manifest) -> Result<Self> {
        let workspace = Self::around(&self.root)?;
        workspace.manifests.borrow_mut().insert(draft.folder().into(), Rc::new(draft));
        Ok(workspace)
    }

    /// Forgets the parsed manifests of the members. Call it after one of them has changed.
    pub fn forget_manifests(&self) {
        self.manifests.borrow_mut().clear();
    }

    /// Returns the folder of a problem's test cases.
    pub fn testdata(&self, problem: &str) -> PathBuf {
        self.root.join("testdata").join(problem)
    }

    /// Returns the lock file's entries for published crates. An entry with no source is a member.
    pub fn published_crates(&self) -> Vec<String> {
        let lock_file = std::fs::read_to_string(self.root.join("Cargo.lock")).unwrap_or_default();
        let entries = lock_file.split("[[package]]").filter(|entry| entry.contains("\nsource = "));
        entries.map(|entry| entry.trim().into()).collect()
    }

    /// Returns the folder of the mirrors. Each problem's mirror is named after its crate's folder.
    pub(crate) fn mirrors_folder(&self) -> PathBuf {
        self.target.join("workspaces")
    }

    /// Returns a folder for one `kind` of the judge's own files, which users need not look at.
    pub fn records_folder(&self, kind: &str) -> PathBuf {
        self.mirrors_folder().join(format!(".{kind}"))
    }

    /// Returns the folders in which every subfolder is a member, such as `crates`.
    pub fn member_parents(&self) -> Vec<PathBuf> {
        let patterns = self.manifest.strings(&["workspace", "members"]).into_iter();
        let parents = patterns.filter_map(|pattern| pattern.strip_suffix("/*"));
        parents.map(|parent| self.root.join(parent)).collect()
    }

    /// Returns the folders of the members that the root manifest lists.
    pub fn member_folders(&self) -> BTreeSet<PathBuf> {
        let escaped_root = PathBuf::from(glob::Pattern::escape(&self.root.to_string_lossy()));
        let mut folders = BTreeSet::new();
        for pattern in self.manifest.strings(&["workspace", "members"]) {
            let Ok(matches) = glob::glob(&escaped_root.join(pattern).to_string_lossy()) else {
                continue;
            };
            for path in matches.flatten().filter(|path| path.is_dir()) {
                folders.insert(normalized(&path));
            }
        }
        folders.retain(|folder| !self.excludes(folder));
        if self.is_a_package() {
            folders.insert(self.root.clone());
        }
        folders
    }

    /// Returns whether the root manifest has a `[package]` of its own.
    pub(crate) fn is_a_package(&self) -> bool {
        self.manifest.name().is_some()
    }

    /// Returns whether a crate in `folder` becomes a member when a member depends on it.
    pub(crate) fn encloses(&self, folder: &Path) -> bool {
        folder.starts_with(&self.root) && !self.excludes(folder)
    }

    fn excludes(&self, folder: &Path) -> bool {
        let is_listed_under = |key| {
            let paths = self.manifest.strings(&["workspace", key]);
            paths.iter().any(|path| folder.starts_with(self.root.join(path)))
        };
        is_listed_under("exclude") && !is_listed_under("members")
    }

    /// Returns the crates in `folders`, and all that they depend on by path, as their folders.
    pub fn crates_used_by(&self, folders: Vec<PathBuf>) -> BTreeSet<PathBuf> {
        let mut crates = BTreeSet::new();
        let mut pending = folders;
        while let Some(folder) = pending.pop() {
            if crates.insert(folder.clone())
                && let Ok(manifest) = self.manifest_in(&folder)
            {
                pending.extend(self.path_dependencies(&manifest));
            }
        }
        crates
    }

    fn path_dependencies(&self, manifest: &Manifest) -> Vec<PathBuf> {
        if self.encloses(manifest.folder()) {
            return manifest.path_dependencies(&self.manifest, true);
        }
        match Manifest::read_root(manifest.folder()) {
            Ok(other_root) => manifest.path_dependencies(&other_root, false),
            Err(_) => Vec::new(),
        }
    }
}
