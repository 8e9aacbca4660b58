//! Decides whether a name can be given to a new problem without breaking the workspace.

use anyhow::{Result, ensure};
use judge_project::Workspace;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

/// These name cargo's output folders, and the crates that come with the compiler.
const RESERVED: [&str; 9] =
    ["build", "deps", "examples", "incremental", "alloc", "core", "proc_macro", "std", "test"];

/// The names that a new problem cannot have.
pub struct TakenNames {
    crates_folder: PathBuf,
    /// The names of the local crates, and of their binaries.
    local: HashSet<String>,
    /// The names of the published crates in the lock file.
    published: HashSet<String>,
}

impl TakenNames {
    pub fn of(workspace: &Workspace) -> Self {
        Self {
            crates_folder: workspace.root.join("crates"),
            local: local_names(workspace),
            published: published_names(workspace),
        }
    }

    /// Fails with the reason why `name` cannot be used.
    pub fn check(&self, name: &str) -> Result<()> {
        let is_allowed = |character| matches!(character, 'a'..='z' | '0'..='9' | '_' | '-');
        ensure!(
            name.chars().all(is_allowed)
                && name.starts_with(char::is_alphabetic)
                && name.len() <= 64,
            "`{name}` cannot name a crate: start with a letter, as in cf1999b, and use at most 64 of a-z, 0-9, _ and -"
        );
        let key = with_underscores(name);
        ensure!(!RESERVED.contains(&key.as_str()), "`{name}` is reserved by cargo or Rust");
        // An empty folder holds nothing to lose, and the new one can be renamed over it.
        let folder = self.crates_folder.join(name);
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        let is_vacant = !folder.is_symlink() && (is_empty || !folder.exists());
        ensure!(is_vacant && !self.local.contains(&key), "`{name}` is taken in this workspace");
        ensure!(!self.published.contains(&key), "`{name}` is taken by a dependency");
        Ok(())
    }
}

/// A member's path dependencies are members too.
fn local_names(workspace: &Workspace) -> HashSet<String> {
    let mut names = HashSet::new();
    for folder in workspace.crates_used_by(Vec::from_iter(workspace.member_folders())) {
        let Ok(manifest) = workspace.manifest_in(&folder) else { continue };
        names.extend(manifest.name().map(with_underscores));
        names.extend(manifest.binaries().iter().map(|binary| with_underscores(&binary.name)));
    }
    names
}

fn published_names(workspace: &Workspace) -> HashSet<String> {
    // An entry starts with `name = "…"`.
    let entries = workspace.published_crates();
    entries
        .iter()
        .filter_map(|entry| entry.split(['"', '\'']).nth(1))
        .map(with_underscores)
        .collect()
}

/// To the compiler, `bit-utils` and `bit_utils` are one name.
fn with_underscores(name: &str) -> String {
    name.replace('-', "_")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Folder, assert_has};

    #[test]
    fn a_name_that_would_break_cargo_is_refused() {
        let folder = Folder::with_problems(&["my-lib"]);
        folder.write("crates/my-lib/src/bin/helper.rs", "");
        folder.write(
            "Cargo.lock",
            "[[package]]\nname = 'either'\nsource = 'registry'\n[[package]]\nname = 'gone'",
        );
        let taken = TakenNames::of(&folder.workspace());
        for name in [
            "1999b", "build", "deps", "either", "my-lib", "my_lib", "helper", "std", "../x", "a b",
            ".a", "é",
        ] {
            assert_has(&taken.check(name).unwrap_err().to_string(), &format!("`{name}` "));
        }
        assert!(["gone", "judge", "cf1999b"].iter().all(|name| taken.check(name).is_ok()));
    }
}
