//! Collects the system's file events. They are only hints about where to look, since editors save
//! in too many ways for an event to mean more.

use anyhow::{Context, Result, anyhow};
use judge_files::shell_path;
use notify::{Config, Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// One save is a burst of events, which is over after this much quiet.
const QUIET_AFTER_BURST: Duration = Duration::from_millis(15);
/// A burst is cut off after this long, so that a busy folder cannot hold up the watch.
const LONGEST_BURST: Duration = Duration::from_millis(200);

/// One burst of file events.
#[derive(Default)]
pub struct Events {
    /// The paths that were created, changed or removed.
    pub paths: HashSet<PathBuf>,
    /// The folders in which something may have changed.
    pub folders: HashSet<PathBuf>,
    /// Whether the system dropped some events, so that anything may have changed.
    pub were_lost: bool,
}

impl Events {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.folders.is_empty() && !self.were_lost
    }
}

/// The source of file events.
pub struct Monitor {
    /// `None` if each folder is watched alone. Otherwise these are watched with all below them.
    roots: Option<BTreeSet<PathBuf>>,
    watcher: RecommendedWatcher,
    receiver: Receiver<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
    /// Files may have changed in these before their watch began.
    newly_watched: HashSet<PathBuf>,
}

impl Monitor {
    /// On macOS a watch is recursive anyway, and the system fails past some number of them
    /// (notify-rs/notify#971). On Linux a recursive one would cost a watch for each folder of `target`.
    pub const IS_RECURSIVE: bool = cfg!(target_os = "macos");

    /// A recursive monitor passes over the events in the folder `target`.
    pub fn new(is_recursive: bool, target: PathBuf) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        // Every build and run reads the watched files, which must not start another.
        let is_noise = move |event: &Event| {
            let is_of_build = event.paths.last().is_some_and(|path| path.starts_with(&target));
            event.kind.is_access() || is_recursive && is_of_build && !event.need_rescan()
        };
        let forward = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(&is_noise) {
                _ = sender.send(event);
            }
        };
        let watcher =
            RecommendedWatcher::new(forward, Config::default()).context("cannot watch files")?;
        let roots = is_recursive.then(BTreeSet::new);
        Ok(Self {
            roots,
            watcher,
            receiver,
            watched: BTreeSet::new(),
            newly_watched: HashSet::new(),
        })
    }

    /// Starts to watch those of `folders` that are not watched yet.
    pub fn watch<'a>(&mut self, folders: impl Iterator<Item = &'a Path>) -> Result<()> {
        let new: BTreeSet<&Path> =
            folders.filter(|&folder| !self.watched.contains(folder)).collect();
        self.watched.extend(new.iter().map(PathBuf::from));
        self.newly_watched.extend(new.iter().map(PathBuf::from));
        // A folder sorts before those below it.
        let mut needed = Vec::from_iter(new);
        let mut mode = RecursiveMode::NonRecursive;
        if let Some(roots) = &mut self.roots {
            mode = RecursiveMode::Recursive;
            needed.retain(|folder| {
                !folder.ancestors().any(|above| roots.contains(above))
                    && folder.is_dir()
                    && roots.insert(folder.into())
            });
        }
        if needed.is_empty() {
            return Ok(());
        }
        let mut first_error = None;
        let mut batch = self.watcher.paths_mut();
        for folder in needed {
            if let Err(error) = batch.add(folder, mode)
                && folder.is_dir()
            {
                first_error.get_or_insert(anyhow!("{}: {error}", shell_path(folder)));
            }
        }
        batch.commit()?;
        first_error.map_or(Ok(()), Err)
    }

    /// Returns the next burst of events, which is empty if the `timeout` passes first.
    pub fn wait(&mut self, timeout: Option<Duration>) -> Result<Events> {
        let folders = std::mem::take(&mut self.newly_watched);
        let mut events = Events { folders, ..Events::default() };
        let mut next = match timeout {
            _ if !events.is_empty() => self.receiver.try_recv().ok(),
            Some(timeout) => self.receiver.recv_timeout(timeout).ok(),
            None => Some(self.receiver.recv().context("file events have stopped")?),
        };
        let start = Instant::now();
        while let Some(event) = next.take() {
            match event {
                Ok(event) if !event.need_rescan() => events.paths.extend(event.paths),
                _ => events.were_lost = true,
            }
            if start.elapsed() < LONGEST_BURST {
                next = self.receiver.recv_timeout(QUIET_AFTER_BURST).ok();
            }
        }
        events
            .folders
            .extend(events.paths.iter().filter_map(|path| path.parent()).map(PathBuf::from));
        self.forget_replaced_folders(&mut events);
        Ok(events)
    }

    /// The system's watch ends with its folder, so one that may have been replaced needs another.
    fn forget_replaced_folders(&mut self, events: &mut Events) {
        if events.were_lost {
            self.watched.clear();
        }
        for path in &events.paths {
            let below =
                self.watched.range(path.clone()..).take_while(|folder| folder.starts_with(path));
            for folder in below.cloned().collect::<Vec<_>>() {
                self.watched.remove(&folder);
                events.folders.insert(folder);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_recursive_monitor_has_few_roots_and_sees_all_saves_but_no_builds() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().canonicalize().unwrap();
        let folders = ["work", "work/a", "work/a/src", "work/target", "lib", "lib/src"]
            .map(|name| top.join(name));
        folders.iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let mut monitor = Monitor::new(true, top.join("work/target")).unwrap();
        monitor.watch(folders.iter().map(PathBuf::as_path)).unwrap();
        assert_eq!(monitor.roots, Some([top.join("lib"), top.join("work")].into()));

        let files =
            ["work/target/a", "work/a/src/main.rs", "lib/src/lib.rs"].map(|name| top.join(name));
        files.iter().for_each(|file| fs::write(file, "").unwrap());
        let mut seen = HashSet::new();
        while !files[1..].iter().all(|file| seen.contains(file)) {
            let events = monitor.wait(Some(Duration::from_secs(60))).unwrap();
            assert!(!events.is_empty());
            seen.extend(events.paths);
        }
        assert!(!seen.contains(&files[0]));
    }
}
