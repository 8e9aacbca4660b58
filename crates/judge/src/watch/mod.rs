//! Judges and bundles a problem at each save, and imports problems meanwhile.
//!
//! The `monitor` says where something may have changed, the `index` finds the problems whose files
//! really have, and `choice` picks the solutions to judge. The `queue` gives each a `round`. A new
//! save cancels the round in progress.

mod choice;
mod index;
mod monitor;
mod queue;
mod round;

pub use round::RoundOptions;

use crate::import::{self, Listener};
use crate::submission;
use crate::terminal::visible_paragraph;
use anyhow::{Error, Result};
use choice::Choice;
use index::Index;
use judge_project::Workspace;
use judge_runner::signals;
use monitor::{Events, Monitor};
use queue::Queue;
use round::RoundStarter;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often the watch asks whether a round has ended. Between rounds, only an event wakes it.
const ROUND_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs until it is interrupted.
pub fn watch(folder: &Path, listening: import::Options, debug: bool) -> Result<()> {
    let workspace = Workspace::around(folder)?;
    let listener = Listener::bind(listening)?;
    let root = workspace.root.clone();
    let options = RoundOptions { debug, has_clippy: submission::find_clippy(&workspace) };
    let starter = RoundStarter { judge: std::env::current_exe()?, root: root.clone(), options };
    let index = Arc::new(Mutex::new(Index::new(&workspace)));
    let mut watch =
        Watch { workspace, monitor: Monitor::new()?, index, queue: Queue::new(starter) };
    watch.watch_folders();
    // This looks once more at the files, which may have changed before their folders were watched.
    let events = watch.monitor.wait(Some(Duration::ZERO))?;
    watch.handle(&events)?;
    listener.announce()?;
    writeln!(io::stdout(), "watching: each save is judged, and bundled if it passes")?;
    import_in_background(listener, root, Arc::clone(&watch.index));
    watch.run()
}

fn import_in_background(listener: Listener, root: PathBuf, index: Arc<Mutex<Index>>) {
    std::thread::spawn(move || {
        listener.serve(&|message| {
            // A new problem's files are not a save, so the index must see all of them or none.
            let mut index = lock(&index);
            let workspace = Workspace::around(&root)?;
            let imported = import::import(&workspace, message)?;
            if let Some(folder) = &imported.new_folder {
                index.read_member(&workspace, folder);
            }
            Ok(imported)
        })
    });
}

struct Watch {
    workspace: Workspace,
    monitor: Monitor,
    index: Arc<Mutex<Index>>,
    queue: Queue,
}

impl Watch {
    fn run(mut self) -> Result<()> {
        loop {
            print_error(self.advance())?;
            signals::check_interruption()?;
            let events =
                self.monitor.wait((!self.queue.is_idle()).then_some(ROUND_POLL_INTERVAL))?;
            if !events.is_empty() {
                print_error(self.handle(&events))?;
            }
        }
    }

    fn advance(&mut self) -> Result<()> {
        if let Some(job) = self.queue.take_ended()? {
            // The round's build may have found further sources.
            lock(&self.index).read_member(&self.workspace, &job.folder);
            self.watch_folders();
        }
        self.queue.advance()
    }

    fn handle(&mut self, events: &Events) -> Result<()> {
        let reloaded = self.reload_workspace();
        let affected = lock(&self.index).update(&self.workspace, events);
        self.watch_folders();
        if affected.is_empty() {
            return Ok(());
        }
        self.queue.interrupt();
        let withdrawn = choice::withdraw(&self.workspace, &affected);
        if reloaded.is_err() {
            self.queue.clear();
            return reloaded;
        }
        let Choice { jobs, note } = choice::worth_judging(&self.workspace, affected);
        self.queue.add(jobs, note);
        withdrawn
    }

    /// If the root manifest cannot be read, the last good one stays in use.
    fn reload_workspace(&mut self) -> Result<()> {
        self.workspace.forget_manifests();
        self.workspace = Workspace::around(&self.workspace.root)?;
        Ok(())
    }

    fn watch_folders(&mut self) {
        let mut folders = self.workspace.member_parents();
        folders.push(self.workspace.root.clone());
        let index = lock(&self.index);
        self.monitor.watch(folders.iter().map(PathBuf::as_path).chain(index.folders()));
    }
}

/// Prints an error, and lets the watch go on, unless nobody is left to read what it prints.
fn print_error(result: Result<()>) -> Result<()> {
    let is_unread =
        |error: &Error| error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe);
    match result {
        Err(error) if !is_unread(&error) => {
            Ok(writeln!(io::stderr(), "error: {}", visible_paragraph(&format!("{error:#}")))?)
        }
        result => result,
    }
}

fn lock(index: &Mutex<Index>) -> MutexGuard<'_, Index> {
    index.lock().unwrap_or_else(PoisonError::into_inner)
}
