//! A generated workspace that holds only some members of the real one, as symbolic links.
//!
//! Each member keeps its path from the root. Cargo therefore reuses what was built in the real
//! workspace, and the compiler's messages name the user's own files.

use crate::manifest::Manifest;
use crate::workspace::Workspace;
use anyhow::Result;
use judge_files::{digest, has_digest_of, normalized};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, Item, KeyMut};

/// Cargo and rustup look for these in the folder that they start in, and above it.
const SETTINGS_FILES: [&str; 3] = [".cargo", "rust-toolchain", "rust-toolchain.toml"];
/// This file in the mirror has a digest of the layout that the mirror was made from.
const LAYOUT_RECORD: &str = ".layout";
/// This file has a digest of the real lock file, as it was last copied into the mirror.
const COPIED_LOCK_RECORD: &str = ".copied-lock";
/// This file has a digest of the mirror's own lock file, as cargo last left it.
const RESOLVED_LOCK_RECORD: &str = ".resolved-lock";

/// A workspace in the target folder, with some problems and the local crates that they use.
pub struct Mirror {
    pub root: PathBuf,
    real_root: PathBuf,
}

/// The files of a mirror, each under its path in the real workspace.
type Layout = BTreeMap<PathBuf, Entry>;

#[derive(Hash)]
enum Entry {
    /// A link to the real file or folder.
    Link,
    /// A manifest that had to be changed.
    Text(String),
}

impl Mirror {
    /// Brings the mirror in `folder` up to date. One that is up to date already is not touched,
    /// since another run may be using it.
    pub fn update(folder: &Path, workspace: &Workspace, members: &[&Path]) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let mirror = Self { root: folder.canonicalize()?, real_root: workspace.root.clone() };
        let layout = mirror.layout(workspace, members)?;
        if !has_digest_of(&mirror.root.join(LAYOUT_RECORD), &layout) {
            mirror.create(&layout)?;
        }
        mirror.copy_lock_file()?;
        Ok(mirror)
    }

    fn layout(&self, workspace: &Workspace, members: &[&Path]) -> Result<Layout> {
        let crates = workspace.crates_used_by(members.iter().map(PathBuf::from).collect());
        let mut linked: Vec<&Path> = crates.iter().map(PathBuf::as_path).collect();
        linked.retain(|folder| workspace.encloses(folder));
        // The folders are sorted, and a crate inside another comes along with the outer one.
        linked.dedup_by(|inner, outer| inner.starts_with(outer));

        let mut layout = Layout::new();
        let root_manifest = self.root_manifest(&workspace.manifest, members, &linked);
        layout.insert(workspace.manifest.path(), Entry::Text(root_manifest));
        for &folder in &linked {
            let manifest = workspace.manifest_in(folder).ok();
            match manifest.and_then(|manifest| self.with_mended_paths(&manifest, &linked)) {
                None => _ = layout.insert(folder.into(), Entry::Link),
                Some(mended) => {
                    for entry in fs::read_dir(folder)? {
                        layout.insert(entry?.path(), Entry::Link);
                    }
                    layout.insert(folder.join("Cargo.toml"), Entry::Text(mended.to_string()));
                }
            }
        }
        if !self.root.starts_with(&self.real_root) {
            for path in SETTINGS_FILES.map(|name| self.real_root.join(name)) {
                if path.exists() {
                    layout.insert(path, Entry::Link);
                }
            }
        }
        Ok(layout)
    }

    /// Returns the root manifest with the crates in `folders` as its only members.
    fn root_manifest(&self, real: &Manifest, folders: &[&Path], linked: &[&Path]) -> String {
        let mut members = Array::new();
        for folder in folders {
            if let Ok(path) = folder.strip_prefix(&self.real_root) {
                members.push(&*path.to_string_lossy());
            }
        }
        let mut document =
            self.with_mended_paths(real, linked).unwrap_or_else(|| real.to_editable());
        if let Some(table) = document.get_mut("workspace").and_then(Item::as_table_like_mut) {
            table.insert("members", members.into());
            table.remove("default-members");
        }
        document.to_string()
    }

    /// Returns the manifest with its paths to anything outside `linked` made absolute, since a
    /// relative one would lead elsewhere from the mirror. Returns `None` if the real file can be
    /// linked unchanged.
    fn with_mended_paths(&self, manifest: &Manifest, linked: &[&Path]) -> Option<DocumentMut> {
        let mut has_changed = manifest.is_draft;
        let mend = |path: &str| {
            let real = normalized(&manifest.folder().join(path));
            let is_linked = real.ancestors().any(|folder| linked.binary_search(&folder).is_ok());
            let meant = if is_linked { self.mirrored_path(&real) } else { real };
            let reached = normalized(&self.mirrored_path(manifest.folder()).join(path));
            has_changed |= reached != meant;
            (reached != meant).then_some(meant)
        };
        let mut document = manifest.to_editable();
        PathReplacer(mend).visit_document_mut(&mut document);
        has_changed.then_some(document)
    }

    fn create(&self, layout: &Layout) -> Result<()> {
        fs::remove_dir_all(&self.root)?;
        for (real, entry) in layout {
            let path = self.mirrored_path(real);
            fs::create_dir_all(path.with_file_name(""))?;
            match entry {
                Entry::Link => std::os::unix::fs::symlink(real, path)?,
                Entry::Text(text) => fs::write(path, text)?,
            }
        }
        Ok(fs::write(self.root.join(LAYOUT_RECORD), digest(layout))?)
    }

    /// Gives the mirror the real lock file, whenever that has changed. Cargo then drops from the
    /// copy what the mirror does not use, and keeps the versions of the rest.
    fn copy_lock_file(&self) -> Result<()> {
        let real = self.real_root.join("Cargo.lock");
        let text = if real.exists() { Some(judge_files::read_text(&real)?) } else { None };
        let record_file = self.root.join(COPIED_LOCK_RECORD);
        if has_digest_of(&record_file, &text) {
            return Ok(());
        }
        match &text {
            Some(text) => judge_files::replace(&self.root.join("Cargo.lock"), text)?,
            None => judge_files::remove(&self.root.join("Cargo.lock"))?,
        }
        Ok(fs::write(record_file, digest(text))?)
    }

    /// Calls `react` if cargo has changed the mirror's lock file since the last call.
    pub fn if_dependencies_changed(&self, react: impl FnOnce()) -> Result<()> {
        let lock_file = fs::read(self.root.join("Cargo.lock")).ok();
        let record_file = self.root.join(RESOLVED_LOCK_RECORD);
        if !has_digest_of(&record_file, &lock_file) {
            react();
            fs::write(record_file, digest(lock_file))?;
        }
        Ok(())
    }

    /// Returns `text` with the user's own files named in place of the mirror's.
    pub fn with_real_paths(&self, text: &str) -> String {
        // Cargo names a manifest with a syntax error by its relative path from the real root.
        let relative_root = pathdiff::diff_paths(&self.root, &self.real_root).unwrap_or_default();
        text.replace(&format!(" {}/", relative_root.display()), " ")
            .replace(&*self.root.to_string_lossy(), &self.real_root.to_string_lossy())
    }

    fn mirrored_path(&self, real: &Path) -> PathBuf {
        real.strip_prefix(&self.real_root).map_or(real.into(), |path| self.root.join(path))
    }
}

/// Offers each `path` of a dependency, a patch or a target to a function that may replace it.
struct PathReplacer<F>(F);

impl<F: FnMut(&str) -> Option<PathBuf>> VisitMut for PathReplacer<F> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        match (key.get(), item.as_str()) {
            ("metadata", _) => {}
            ("path", Some(path)) => {
                if let Some(replacement) = self.0(path) {
                    *item = toml_edit::value(&*replacement.to_string_lossy());
                }
            }
            _ => visit_mut::visit_table_like_kv_mut(self, key, item),
        }
    }
}
