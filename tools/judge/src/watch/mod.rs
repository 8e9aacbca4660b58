//! Judges and bundles a problem at each save, and imports problems meanwhile.
//!
//! The `monitor` says where something may have changed, the `index` finds the problems whose files
//! really have, and `choice` picks the solutions to judge. The `queue` gives each a `round`. A new
//! save cancels the round in progress, or the build of the template that fills the idle time.

mod background;
mod choice;
mod index;
mod monitor;
mod queue;
mod round;
#[cfg(test)]
mod tests;

pub use round::Job;

use crate::import::{self, Listener};
use anyhow::{Error, Result};
use background::Background;
use index::Index;
use judge_project::Workspace;
use judge_runner::signals;
use monitor::{Events, Monitor};
use queue::Queue;
use round::Round;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How often the watch asks whether a round has ended. Between rounds, only an event wakes it.
const ROUND_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What the watch has to tell. The round of the solution in hand prints its own verdicts.
pub enum Event {
    Started,
    RoundStarted(Job),
    RoundCancelled,
    /// `state` is the round's own line on how the solution stands.
    RoundEnded {
        job: Job,
        state: Option<String>,
        is_in_hand: bool,
    },
    /// So many further problems use a library that was saved.
    LeftOut(usize),
    CannotWatch(Error),
    /// The watch goes on after this.
    Failed(Error),
}

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;

/// Runs until it is interrupted.
pub fn watch<'a>(
    workspace: Workspace,
    listener: Listener,
    debug: bool,
    tell: &'a mut Tell<'a>,
) -> Result<()> {
    let index = Arc::new(Mutex::new(Index::new(&workspace)));
    let monitor = Monitor::new(Monitor::IS_RECURSIVE, workspace.target.clone())?;
    let judge = std::env::current_exe()?;
    let mut watch = Watch {
        workspace,
        monitor,
        index,
        queue: Queue::default(),
        round: None,
        template_build: None,
        is_template_built: false,
        judge,
        debug,
        tell,
    };
    watch.watch_folders()?;
    // This looks once more at the files, which may have changed before their folders were watched.
    let events = watch.monitor.wait(Some(Duration::ZERO))?;
    watch.handle(&events)?;
    listener.announce()?;
    (watch.tell)(Event::Started)?;
    import_in_background(listener, watch.workspace.root.clone(), Arc::clone(&watch.index));
    loop {
        match watch.step() {
            // Nobody is left to read what the watch prints.
            Err(error)
                if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) =>
            {
                return Err(error);
            }
            Err(error) => (watch.tell)(Event::Failed(error))?,
            Ok(()) => {}
        }
        signals::check_interruption()?;
        let is_busy =
            watch.round.is_some() || watch.template_build.is_some() || !watch.queue.is_empty();
        let events = watch.monitor.wait(is_busy.then_some(ROUND_POLL_INTERVAL))?;
        if let Err(error) = watch.handle(&events) {
            (watch.tell)(Event::Failed(error))?;
        }
    }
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

struct Watch<'a> {
    workspace: Workspace,
    monitor: Monitor,
    index: Arc<Mutex<Index>>,
    queue: Queue,
    round: Option<Round>,
    template_build: Option<Background>,
    is_template_built: bool,
    /// The judge's own executable.
    judge: PathBuf,
    debug: bool,
    tell: &'a mut Tell<'a>,
}

impl Watch<'_> {
    /// Closes a round that has ended, and starts the next if it is due.
    fn step(&mut self) -> Result<()> {
        if let Some(round) = self.round.as_ref().filter(|round| round.process.has_ended()) {
            // What the round has written must be seen while it still counts as running.
            let events = lock(&self.index).events_in_places_of(&round.job.folder);
            self.handle(&events)?;
            let Some(round) = self.round.take() else { return Ok(()) };
            // Its build may have read further files.
            lock(&self.index).read_member(&self.workspace, &round.job.folder);
            self.watch_folders()?;
            self.queue
                .end(round.job.clone(), round.state())
                .into_iter()
                .try_for_each(&mut self.tell)?;
        }
        if self.round.is_some() {
            return Ok(());
        }
        if self.queue.is_empty() {
            self.queue.closing_events().into_iter().try_for_each(&mut self.tell)?;
            self.use_idle_time();
            return Ok(());
        }
        let Some(job) = self.queue.next_job(Instant::now()) else { return Ok(()) };
        signals::defer_interruptions();
        let is_in_hand = self.queue.is_in_hand(&job);
        if is_in_hand {
            (self.tell)(Event::RoundStarted(job.clone()))?;
        }
        self.round =
            Some(Round::start(job, &self.judge, &self.workspace.root, self.debug, is_in_hand)?);
        Ok(())
    }

    /// Builds the template's crates, for which the first problem of a contest would otherwise wait.
    fn use_idle_time(&mut self) {
        self.is_template_built |= self.template_build.take_if(|build| build.has_ended()).is_some();
        if self.is_template_built {
            // There is nothing to clean up, so Ctrl-C may end the wait for events by itself.
            signals::allow_interruptions();
        } else if self.template_build.is_none() {
            signals::defer_interruptions();
            let mut judge = Command::new(&self.judge);
            judge.arg("build-template").current_dir(&self.workspace.root);
            judge.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            self.template_build = Background::start(judge).ok();
            self.is_template_built = self.template_build.is_none();
        }
    }

    fn handle(&mut self, events: &Events) -> Result<()> {
        if events.is_empty() {
            return Ok(());
        }
        // If the root manifest cannot be read, the last good one stays in use.
        self.workspace.forget_manifests();
        let reloaded = Workspace::around(&self.workspace.root).map(|newer| self.workspace = newer);
        let running = self.round.as_ref().map(|round| round.job.folder.as_path());
        let affected = lock(&self.index).update(&self.workspace, events, running);
        self.watch_folders()?;
        if affected.is_empty() {
            return Ok(());
        }
        self.template_build = None;
        let cancelled = self.round.take().map(|round| round.job.clone());
        if cancelled.is_some() {
            (self.tell)(Event::RoundCancelled)?;
        }
        self.queue.note_save(Instant::now(), cancelled);
        let withdrawn = choice::withdraw(&self.workspace, &affected);
        match reloaded {
            Ok(()) => self.queue.add(choice::worth_judging(&self.workspace, affected)),
            Err(_) => self.queue = Queue::default(),
        }
        reloaded.and(withdrawn)
    }

    fn watch_folders(&mut self) -> Result<()> {
        let mut folders = self.workspace.member_parents();
        folders.push(self.workspace.root.clone());
        let index = lock(&self.index);
        let watched =
            self.monitor.watch(folders.iter().map(PathBuf::as_path).chain(index.folders()));
        watched.or_else(|error| (self.tell)(Event::CannotWatch(error)))
    }
}

fn lock(index: &Mutex<Index>) -> MutexGuard<'_, Index> {
    index.lock().unwrap_or_else(PoisonError::into_inner)
}
