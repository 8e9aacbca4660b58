//! Opens new solutions in the user's editor.

use crate::desktop;
use judge_runner::CommandLine;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A command that is going to fail has usually done so after this long.
const TIME_TO_FAIL: Duration = Duration::from_millis(100);
/// The editor gets this long to open a contest's other problems, before the first problem is opened.
const TIME_TO_OPEN: Duration = Duration::from_millis(1500);
/// If no further problem of a contest arrives for this long, the wait for the rest ends.
const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Reports an editor's failure, from the thread that waits for that editor.
pub type Warn = fn(&anyhow::Error);

/// The flag that names the editor.
#[derive(clap::Args)]
pub struct Editor {
    /// Start this command with each new solution's path, as in 'code -r' [default: $OPEN]
    #[arg(long, value_name = "CMD")]
    open: Option<String>,
}

/// A solution that a click has brought.
pub struct Clicked {
    pub source: PathBuf,
    /// All problems of one click share this.
    pub batch_id: String,
    pub batch_size: usize,
}

impl Editor {
    pub fn open(self, source: &Path, warn: Warn) {
        if let Some(command) = self.command(warn) {
            wait_at_most(TIME_TO_FAIL, &[start(&command, source, warn)]);
        }
    }

    /// Returns a channel whose solutions are opened in the background.
    pub fn open_clicked(self, warn: Warn) -> Sender<Clicked> {
        let (sender, receiver) = mpsc::channel();
        if let Some(command) = self.command(warn) {
            thread::spawn(move || open_batches(&command, &receiver, warn));
        }
        sender
    }

    fn command(self, warn: Warn) -> Option<CommandLine> {
        let line = self.open.or_else(|| std::env::var("OPEN").ok())?;
        let line = Some(line.trim()).filter(|line| !line.is_empty())?;
        CommandLine::parse(line).inspect_err(warn).ok()
    }
}

/// The first problem of a click is opened last, so that it ends up in front.
fn open_batches(command: &CommandLine, clicks: &Receiver<Clicked>, warn: Warn) {
    let mut next = None;
    while let Some(first) = next.take().or_else(|| clicks.recv().ok()) {
        let mut others = Vec::new();
        while others.len() + 1 < first.batch_size {
            next = clicks.recv_timeout(LONGEST_GAP).ok();
            let Some(other) = next.take_if(|other| other.batch_id == first.batch_id) else { break };
            others.push(start(command, &other.source, warn));
        }
        wait_at_most(TIME_TO_OPEN, &others);
        start(command, &first.source, warn);
    }
}

/// Returns the thread that waits for the editor, in order to tell of its failure.
fn start(command: &CommandLine, source: &Path, warn: Warn) -> JoinHandle<()> {
    let editor = command.with_arguments([source]);
    let mut command = editor.command();
    // The editor may outlive the judge, so it gets none of its pipes, nor its Ctrl-C.
    command.stdin(Stdio::null()).stdout(Stdio::null()).process_group(0);
    let started = desktop::start(editor, &mut command);
    thread::spawn(move || _ = started.and_then(|wait| wait()).inspect_err(warn))
}

fn wait_at_most(limit: Duration, threads: &[JoinHandle<()>]) {
    let start = Instant::now();
    while start.elapsed() < limit && !threads.iter().all(JoinHandle::is_finished) {
        thread::sleep(Duration::from_millis(2));
    }
}
