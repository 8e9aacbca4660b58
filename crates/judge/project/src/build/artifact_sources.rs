//! Finds out which files the compiler has read for an artifact.

use super::messages::Artifact;
use super::root::BuildRoot;
use crate::dep_info;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Looks for dep-info files. It lists each of cargo's folders once, since they may be large.
pub struct SourceFinder<'a> {
    root: &'a BuildRoot<'a>,
    /// The names in each folder that has been listed.
    listings: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl<'a> SourceFinder<'a> {
    pub fn new(root: &'a BuildRoot) -> Self {
        Self { root, listings: BTreeMap::new() }
    }

    /// Those of a program include the sources of its local libraries.
    pub fn sources_of(&mut self, artifact: &Artifact) -> BTreeSet<PathBuf> {
        let dep_infos = self.dep_infos_of(&artifact.file).unwrap_or_default();
        let sources = dep_infos.iter().filter_map(|file| dep_info::sources_in(file)).flatten();
        sources.map(|source| self.root.real_path(&self.root.path().join(source))).collect()
    }

    fn dep_infos_of(&mut self, file: &Path) -> Option<Vec<PathBuf>> {
        let folder = file.parent()?;
        let stem = file.file_stem()?.to_str()?;
        if file.extension().is_some() {
            return Some(vec![folder.join(format!("{}.d", stem.strip_prefix("lib")?))]);
        }
        // Cargo's list for a program has its links resolved, and so misses a link that is turned.
        // The compiler's list does not. It stands beside the program's first name, `NAME-HASH`.
        let mut dep_infos = vec![file.with_extension("d")];
        let prefix = format!("{}-", stem.replace('-', "_"));
        for folder in [folder.into(), folder.join("deps")] {
            let names = self.listings.entry(folder.clone()).or_insert_with(|| names_in(&folder));
            let candidates =
                names.range(prefix.clone()..).take_while(|name| name.starts_with(&prefix));
            for path in candidates.map(|name| folder.join(name)) {
                if path.extension().is_none() && is_same_build(&path, file) {
                    dep_infos.push(path.with_extension("d"));
                }
            }
        }
        Some(dep_infos)
    }
}

fn names_in(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

fn is_same_build(a: &Path, b: &Path) -> bool {
    let date = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    date(a) == date(b)
}
