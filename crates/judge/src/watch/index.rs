//! Knows which problems depend on which files, and how those files were when last seen.

use super::monitor::Events;
use crate::problems::files_behind_verdict;
use judge_project::{FileSet, Problem, Snapshot, Workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// All that the watch remembers of the workspace.
#[derive(Default)]
pub struct Index {
    /// The workspace's members, by folder.
    members: BTreeMap<PathBuf, Member>,
    snapshots: BTreeMap<FileSet, Snapshot>,
}

enum Member {
    Problem { name: String, depends_on: Vec<FileSet> },
    LibraryOrTool,
}

/// A problem whose verdict may have changed.
pub struct Affected {
    pub name: String,
    pub folder: PathBuf,
    /// Whether its own crate or cases were saved, and not just something that it shares.
    pub is_own_save: bool,
    pub last_saved: Option<SystemTime>,
    /// The files that have changed, by their real paths.
    pub saved_files: BTreeSet<PathBuf>,
}

impl Affected {
    /// Returns whether a Rust file in its own crate was saved, or a link there was turned.
    pub fn is_own_source_saved(&self) -> bool {
        let is_rust = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "rs");
        self.is_own_save && (self.saved_files.is_empty() || self.saved_files.iter().any(is_rust))
    }
}

/// What a look at the files has found.
#[derive(Default)]
struct Changes {
    /// The sets that have changed, each with its files that have.
    sets: BTreeMap<FileSet, BTreeSet<PathBuf>>,
    /// If a manifest has changed, so may have which files a problem depends on.
    includes_manifest: bool,
}

impl Index {
    pub fn new(workspace: &Workspace) -> Self {
        let mut index = Self::default();
        for folder in workspace.member_folders() {
            index.read_member(workspace, &folder);
        }
        index
    }

    /// Reads what a member depends on. Files that are new to the index do not count as saved.
    pub fn read_member(&mut self, workspace: &Workspace, folder: &Path) {
        let mut member = Member::LibraryOrTool;
        let mut sets = vec![FileSet::Crate(folder.into())];
        if let Some(problem) = Problem::at(workspace, folder) {
            let depends_on = files_behind_verdict(&problem);
            sets.extend_from_slice(&depends_on);
            member = Member::Problem { name: problem.name, depends_on };
        }
        for set in sets {
            self.snapshots.entry(set).or_insert_with_key(Snapshot::of);
        }
        self.members.insert(folder.into(), member);
    }

    /// Returns the folders that must be watched.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.snapshots.values().flat_map(Snapshot::folders).map(PathBuf::as_path)
    }

    /// Looks at the files near `events`, and returns the problems whose files have changed.
    pub fn update(&mut self, workspace: &Workspace, events: &Events) -> Vec<Affected> {
        let mut changes = self.renew_snapshots(events);
        let has_event = |folder| events.folders.contains(folder) || events.paths.contains(folder);
        let parents = workspace.member_parents();
        if events.were_lost || changes.includes_manifest || parents.iter().any(has_event) {
            changes.sets.extend(
                self.read_new_members(workspace).into_iter().map(|set| (set, BTreeSet::new())),
            );
        }
        if changes.sets.is_empty() {
            return Vec::new();
        }
        let mut affected = self.affected_by(workspace, &changes.sets);
        if changes.includes_manifest {
            self.reread_members(workspace, &changes.sets, &affected);
            // A problem that was renamed is affected under both names.
            let old_names: BTreeSet<String> =
                affected.iter().map(|problem| problem.name.clone()).collect();
            let now_affected = self.affected_by(workspace, &changes.sets).into_iter();
            affected.extend(now_affected.filter(|problem| !old_names.contains(&problem.name)));
        }
        affected
    }

    fn renew_snapshots(&mut self, events: &Events) -> Changes {
        let mut changes = Changes::default();
        for (set, snapshot) in &mut self.snapshots {
            let mut itself_and_parent = set.path().ancestors().take(2);
            let is_near_an_event = events.were_lost
                || itself_and_parent.any(|path| events.paths.contains(path))
                || snapshot.folders().iter().any(|folder| events.folders.contains(folder));
            if !is_near_an_event {
                continue;
            }
            let old = std::mem::replace(snapshot, Snapshot::of(set));
            if !old.has_same_files(snapshot) {
                changes.sets.insert(set.clone(), old.changed_files(snapshot));
                changes.includes_manifest |= !old.has_same_manifests(snapshot);
            }
        }
        changes
    }

    /// Returns the crates of the new members. An empty folder is not yet worth judging.
    fn read_new_members(&mut self, workspace: &Workspace) -> Vec<FileSet> {
        let mut crates = Vec::new();
        for folder in workspace.member_folders() {
            if !self.members.contains_key(&folder) {
                self.read_member(workspace, &folder);
                crates.push(FileSet::Crate(folder));
            }
        }
        crates.retain(|set| !self.snapshots[set].is_empty());
        crates
    }

    /// Reads again the members that have changed, and the problems that depend on those.
    fn reread_members(
        &mut self,
        workspace: &Workspace,
        changed: &BTreeMap<FileSet, BTreeSet<PathBuf>>,
        affected: &[Affected],
    ) {
        let mut folders: BTreeSet<&Path> = changed.keys().map(FileSet::path).collect();
        folders.retain(|&folder| self.members.contains_key(folder));
        folders.extend(affected.iter().map(|problem| problem.folder.as_path()));
        for folder in folders {
            self.read_member(workspace, folder);
        }
    }

    fn affected_by(
        &self,
        workspace: &Workspace,
        changed: &BTreeMap<FileSet, BTreeSet<PathBuf>>,
    ) -> Vec<Affected> {
        let mut affected = Vec::new();
        for (folder, member) in &self.members {
            let Member::Problem { name, depends_on } = member else { continue };
            if !depends_on.iter().any(|set| changed.contains_key(set)) {
                continue;
            }
            let own_crate = FileSet::Crate(folder.clone());
            let own_cases = FileSet::Cases(workspace.testdata(name));
            affected.push(Affected {
                name: name.clone(),
                folder: folder.clone(),
                is_own_save: changed.contains_key(&own_crate) || changed.contains_key(&own_cases),
                last_saved: self.snapshots[&own_crate].last_saved(),
                saved_files: depends_on
                    .iter()
                    .filter_map(|set| changed.get(set))
                    .flatten()
                    .cloned()
                    .collect(),
            });
        }
        affected
    }
}
