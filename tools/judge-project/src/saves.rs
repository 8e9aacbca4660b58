//! Tells when each problem was last saved, which decides the one that a command is about.

use crate::problem::{Problem, files_read_by};
use crate::snapshot::is_of_an_editor;
use crate::workspace::Workspace;
use anyhow::Result;
use judge_files::FileStamp;
use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The extensions of source files. Any other file in a crate may be a run's output, so a change to
/// it counts as a save only once a build has read it.
const WRITTEN_BY_PEOPLE: [&str; 11] =
    ["rs", "toml", "md", "py", "sh", "c", "cc", "cpp", "cxx", "h", "hpp"];

impl<'a> Problem<'a> {
    /// Returns the problems in the order of their last saves, the latest first.
    pub fn by_last_save(workspace: &'a Workspace) -> impl Iterator<Item = Self> {
        let saves = Saves::of(workspace);
        let mut folders = Vec::from_iter(workspace.member_folders());
        folders.sort_by_cached_key(|folder| Reverse(saves.last_in(folder)));
        folders.into_iter().filter_map(move |folder| Self::at(workspace, &folder))
    }

    /// Records that the problem was saved now. Its files may not show that, since a file that is
    /// moved into place keeps its older date.
    pub fn note_save(&self) -> Result<()> {
        judge_files::replace(&last_save_record(self.workspace), &*self.folder.to_string_lossy())
    }
}

/// The times at which a workspace's problems were saved.
pub struct Saves<'a> {
    workspace: &'a Workspace,
    /// The crate of the last [`Problem::note_save`], and when that was.
    noted: Option<(PathBuf, SystemTime)>,
}

impl<'a> Saves<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let record = last_save_record(workspace);
        let folder = fs::read_to_string(&record).ok().map(PathBuf::from);
        Self { workspace, noted: folder.zip(FileStamp::of(&record).map(FileStamp::saved)) }
    }

    /// Returns the last save in the crate in `folder`, or among its cases. The cases are looked for
    /// under the folder's name, since reading a thousand manifests would take long.
    pub fn last_in(&self, folder: &Path) -> Option<SystemTime> {
        let is_source = |file: &Path| {
            file.extension().is_some_and(|own| WRITTEN_BY_PEOPLE.iter().any(|&other| own == other))
        };
        let cases = self.workspace.testdata(folder.file_name()?.to_str()?);
        let included = files_read_by(self.workspace, folder).into_iter();
        let included = included.filter(|file| file.starts_with(folder));
        let noted = self.noted.as_ref().filter(|(noted, _)| noted == folder);
        [
            last_save_below(folder, &is_source),
            last_save_below(&cases, &|_| true),
            included.filter_map(|file| saved(&file)).max(),
            noted.map(|&(_, time)| time),
        ]
        .into_iter()
        .max()?
    }
}

fn last_save_below(folder: &Path, counts: &dyn Fn(&Path) -> bool) -> Option<SystemTime> {
    let mut last = None;
    for entry in fs::read_dir(folder).ok()?.flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        last = last.max(match entry.file_type() {
            _ if is_of_an_editor(&name) || name == "target" => None,
            Ok(kind) if kind.is_dir() => last_save_below(&path, counts),
            _ => counts(&path).then(|| saved(&path)).flatten(),
        });
    }
    last
}

fn saved(file: &Path) -> Option<SystemTime> {
    FileStamp::of(file).map(FileStamp::saved)
}

fn last_save_record(workspace: &Workspace) -> PathBuf {
    workspace.records_folder("saves").join("last")
}
