//! One problem of the workspace.

use crate::manifest::{Manifest, Target};
use crate::workspace::Workspace;
use anyhow::Result;
use judge_files::{Inputs, digest, shell_path};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A member that has `[package.metadata.judge]`.
///
/// A member whose manifest cannot be read counts as a problem too, so that it gets reported.
#[derive(Clone)]
pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    /// The package's name, or the folder's if that cannot be read or belongs to another crate.
    pub name: String,
    /// The folder of its manifest.
    pub folder: PathBuf,
    /// The folder of another crate with the same package name, as after `cp -r`.
    pub(crate) original: Option<PathBuf>,
}

impl<'a> Problem<'a> {
    /// Returns the problem in a member's folder, or `None` for a library.
    pub fn at(workspace: &'a Workspace, folder: &Path) -> Option<Self> {
        let mut name = folder.file_name()?.to_string_lossy().into_owned();
        if let Ok(manifest) = workspace.manifest_in(folder)
            && let Some(package_name) = manifest.name()
        {
            manifest.get(&["package", "metadata", "judge"])?;
            name = package_name.into();
        }
        let mut problem = Self { workspace, name, folder: folder.into(), original: None };
        let namesake = folder.with_file_name(&problem.name);
        if namesake != folder
            && let Ok(manifest) = workspace.manifest_in(&namesake)
            && manifest.name() == Some(&problem.name)
        {
            problem.mark_as_copy_of(namesake);
        }
        Some(problem)
    }

    pub(crate) fn mark_as_copy_of(&mut self, original: PathBuf) {
        self.name = self.folder.file_name().unwrap_or_default().to_string_lossy().into();
        self.original = Some(original);
    }

    /// Returns a complaint if the manifest repeats another crate's name. Such a problem must not
    /// be built: alone, cargo would accept it, and its binary would replace the original's.
    pub fn name_clash(&self) -> Option<String> {
        let original = shell_path(self.original.as_ref()?);
        Some(format!("the manifest in {} repeats the name of {original}", shell_path(&self.folder)))
    }

    pub fn manifest(&self) -> Result<Rc<Manifest>> {
        self.workspace.manifest_in(&self.folder)
    }

    /// Rewrites the problem's `Cargo.toml` with `edit`, and follows a symbolic link to do so. The
    /// file is read again, since the user or another command may have written it meanwhile.
    pub fn edit_manifest(&self, edit: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let _lock = judge_files::lock_folder(&self.folder)?;
        let path = self.folder.join("Cargo.toml").canonicalize()?;
        let old = std::fs::read_to_string(&path)?;
        let new = edit(&old)?;
        self.workspace.forget_manifests();
        // Writing the same text again would look like a change to another command.
        if new == old { Ok(()) } else { judge_files::replace(&path, new) }
    }

    /// Returns one string of `[package.metadata.judge]`, whatever is wrong with the other keys.
    pub fn metadata_string(&self, key: &str) -> Option<String> {
        self.manifest().ok()?.string(&["package", "metadata", "judge", key]).map(String::from)
    }

    /// Returns its edition of Rust, which it may inherit from the workspace.
    pub fn edition(&self) -> Result<String> {
        let manifest = self.manifest()?;
        let edition = match manifest.get(&["package", "edition"]) {
            Some(edition) if edition.is_str() => edition.as_str(),
            Some(_) => self.workspace.manifest.string(&["workspace", "package", "edition"]),
            None => None,
        };
        // Cargo takes a manifest with no edition for edition 2015.
        Ok(edition.unwrap_or("2015").into())
    }

    /// Returns the folder of its test cases.
    pub fn testdata(&self) -> PathBuf {
        self.workspace.testdata(&self.name)
    }

    /// Returns the files that the last builds and submissions of its solutions have read.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        files_read_by(self.workspace, &self.folder)
    }

    /// Returns the name for its example with this `role`, such as `brute`. The name starts with
    /// the problem's, since cargo puts all crates' examples in one folder.
    pub fn example_name(&self, role: &str) -> String {
        format!("{}_{role}", self.name)
    }

    pub fn examples(&self) -> Vec<Target> {
        self.manifest().map(|manifest| manifest.examples()).unwrap_or_default()
    }

    /// Returns the name of its example whose source is this file.
    pub fn example_at(&self, source: &Path) -> Option<String> {
        self.examples()
            .into_iter()
            .find(|example| example.source == source)
            .map(|example| example.name)
    }

    /// Returns its example with this `role`, if it has one.
    pub fn example(&self, role: &str) -> Option<Target> {
        self.examples().into_iter().find(|example| example.name == self.example_name(role))
    }
}

pub(crate) fn files_read_by(workspace: &Workspace, folder: &Path) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for record in
        std::fs::read_dir(inputs_folder(workspace, folder)).into_iter().flatten().flatten()
    {
        files.extend(Inputs::read(&record.path()).unwrap_or_default().files().cloned());
    }
    files
}

pub(crate) fn inputs_folder(workspace: &Workspace, folder: &Path) -> PathBuf {
    workspace.records_folder("inputs").join(digest(folder))
}
