//! Knows the places that each problem depends on, and how their files were when last seen.
//!
//! Those are its own two folders, its libraries' folders, the root manifest, and whatever else its
//! last builds have read. So a save is seen also before a first build.

use super::monitor::Events;
use crate::judging::BESTS_FILE;
use crate::settings::Settings;
use crate::task::{Request, Task};
use judge_project::{Problem, Snapshot, Workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The places that have changed, each with its files that have.
type Changes = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

/// All that the watch remembers of the workspace.
#[derive(Default)]
pub struct Index {
    /// The workspace's members, by folder.
    members: BTreeMap<PathBuf, Member>,
    snapshots: BTreeMap<PathBuf, Snapshot>,
    /// The files that rounds have written, such as a visualiser's picture.
    outputs: BTreeSet<PathBuf>,
}

struct Member {
    /// `None` for a library.
    problem: Option<String>,
    places: BTreeSet<PathBuf>,
}

/// A problem whose verdict may have changed.
pub struct Affected {
    pub name: String,
    pub folder: PathBuf,
    /// Whether its own crate or cases were saved, and not just something that it shares.
    pub is_own_save: bool,
    pub saved_files: BTreeSet<PathBuf>,
}

impl Affected {
    /// Returns whether a Rust file in its own crate was saved.
    pub fn is_own_source_saved(&self) -> bool {
        self.saved_files.iter().any(|file| file.starts_with(&self.folder) && is_rust(file))
    }
}

impl Index {
    pub fn new(workspace: &Workspace) -> Self {
        let mut index = Self::default();
        workspace.member_folders().iter().for_each(|folder| index.read_member(workspace, folder));
        index
    }

    /// Reads what a member depends on. Places that are new to the index do not count as saved.
    pub fn read_member(&mut self, workspace: &Workspace, folder: &Path) {
        let Some(problem) = Problem::at(workspace, folder) else {
            let places = self.look_at(BTreeSet::from([folder.join("Cargo.toml")]));
            self.members.insert(folder.into(), Member { problem: None, places });
            return;
        };
        let mut places = workspace.crates_used_by(vec![folder.into()]);
        places.extend([problem.testdata(), workspace.manifest.path()]);
        if problem.metadata_string("tests").is_some() {
            places.extend(Settings::of(&problem).ok().and_then(|settings| settings.tests));
        }
        let mut places = self.look_at(places);
        let mut others = problem.files_read();
        // The system's hundreds of headers are not worth watching.
        others.retain(|file| !file.starts_with("/usr/include") && !file.starts_with("/usr/lib"));
        others.retain(|file| {
            !places.iter().any(|place| self.snapshots[place].files.contains_key(file))
        });
        places.extend(self.look_at(others));
        self.members.insert(folder.into(), Member { problem: Some(problem.name), places });
    }

    fn look_at(&mut self, places: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        for place in &places {
            self.snapshots.entry(place.clone()).or_insert_with(|| Snapshot::of(place));
        }
        places
    }

    /// Returns the folders that must be watched.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.snapshots.values().flat_map(|snapshot| &snapshot.folders).map(PathBuf::as_path)
    }

    /// Returns events that have the index look at all the places of one member.
    pub fn events_in_places_of(&self, folder: &Path) -> Events {
        let places = self.members.get(folder).into_iter().flat_map(|member| &member.places);
        Events { paths: places.cloned().collect(), ..Events::default() }
    }

    /// Looks at the files near `events`, and returns the problems whose files have been saved.
    /// `running` is the crate of the problem whose round is in progress.
    pub fn update(
        &mut self,
        workspace: &Workspace,
        events: &Events,
        running: Option<&Path>,
    ) -> Vec<Affected> {
        let mut changes = self.renew_snapshots(events);
        if let Some(problem) = running.and_then(|folder| Problem::at(workspace, folder)) {
            self.remove_outputs_of(&problem, &mut changes);
        }
        changes.retain(|_, files| !files.is_empty());
        let has_new_manifest = changes.values().flatten().any(|file| file.ends_with("Cargo.toml"));
        let has_event = |folder| events.folders.contains(folder) || events.paths.contains(folder);
        if events.were_lost || has_new_manifest || workspace.member_parents().iter().any(has_event)
        {
            self.read_new_members(workspace, &mut changes);
        }
        let is_touched =
            |member: &Member| changes.keys().any(|place| member.places.contains(place));
        let touched = self.members.iter().filter(|(_, member)| is_touched(member));
        let mut affected = Vec::new();
        for folder in Vec::from_iter(touched.map(|(folder, _)| folder.clone())) {
            let before = self.affected(workspace, &folder, &changes);
            if has_new_manifest {
                self.read_member(workspace, &folder);
                // A problem that was renamed is affected under both names.
                let after = self.affected(workspace, &folder, &changes);
                affected.extend(after.filter(|after| {
                    before.as_ref().is_none_or(|before| before.name != after.name)
                }));
            }
            affected.extend(before);
        }
        affected
    }

    fn renew_snapshots(&mut self, events: &Events) -> Changes {
        let mut changes = Changes::new();
        for (place, snapshot) in &mut self.snapshots {
            let is_near_an_event = events.were_lost
                || place.ancestors().take(2).any(|path| events.paths.contains(path))
                || snapshot.folders.iter().any(|folder| events.folders.contains(folder));
            if is_near_an_event {
                let mut files =
                    std::mem::replace(snapshot, Snapshot::of(place)).changed_files(snapshot);
                files.retain(|file| !file.ends_with(BESTS_FILE));
                changes.insert(place.clone(), files);
            }
        }
        changes
    }

    /// A round's programs may write in the problem's folders, which must not start another round.
    /// So during a round, a save there is only a change to a source or to a file that the round reads.
    fn remove_outputs_of(&mut self, problem: &Problem, changes: &mut Changes) {
        let places =
            self.members.get(&problem.folder).into_iter().flat_map(|member| &member.places);
        let mut files_read = None;
        let read_files = || {
            let request = Request::default();
            let inputs = Task::of(problem.main_solution(), &request).map(|task| task.inputs());
            BTreeSet::from_iter(
                inputs.unwrap_or_default().files().cloned().chain(problem.files_read()),
            )
        };
        for place in places {
            let Some(files) = changes.get_mut(place) else { continue };
            files.retain(|file| {
                let is_saved = is_rust(file)
                    || file.ends_with("Cargo.toml")
                    || !file.exists() && !self.outputs.contains(file)
                    || files_read.get_or_insert_with(read_files).contains(file);
                self.outputs.extend((!is_saved).then(|| file.clone()));
                is_saved
            });
        }
    }

    /// All the files of a new problem count as saved. An empty folder is not yet worth judging.
    fn read_new_members(&mut self, workspace: &Workspace, changes: &mut Changes) {
        for folder in workspace.member_folders() {
            if !self.members.contains_key(&folder) {
                self.read_member(workspace, &folder);
                let files =
                    self.snapshots.get(&folder).map(|new| new.changed_files(&Snapshot::default()));
                changes
                    .extend(files.filter(|files| !files.is_empty()).map(|files| (folder, files)));
            }
        }
    }

    fn affected(
        &self,
        workspace: &Workspace,
        folder: &Path,
        changes: &Changes,
    ) -> Option<Affected> {
        let Member { problem, places } = &self.members[folder];
        let name = problem.clone()?;
        let is_own =
            |place: &PathBuf| place.starts_with(folder) || *place == workspace.testdata(&name);
        Some(Affected {
            folder: folder.into(),
            is_own_save: changes.keys().any(is_own),
            saved_files: places
                .iter()
                .filter_map(|place| changes.get(place))
                .flatten()
                .cloned()
                .collect(),
            name,
        })
    }
}

fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}
