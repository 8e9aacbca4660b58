//! Runs the rounds one after another, and decides what each may print.
//!
//! Only the solution in hand is reported in full. The others get a line each, and below them comes
//! one more line on the solution in hand.

use super::round::{Job, Round, RoundStarter};
use anyhow::Result;
use judge_runner::signals;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// Saves that come within this long of each other may be one file that is still being written.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// The round in progress, and those that are to follow.
pub struct Queue {
    starter: RoundStarter,
    jobs: VecDeque<Job>,
    round: Option<Round>,
    /// The solution that was saved last.
    in_hand: Option<Job>,
    /// The line on that solution, from the end of its round until it is printed.
    state_in_hand: Option<String>,
    /// A line for above that one.
    note: Option<String>,
    saves: Option<RunOfSaves>,
}

/// Saves with no long pause between them.
#[derive(Clone, Copy)]
struct RunOfSaves {
    first: Instant,
    last: Instant,
}

impl RunOfSaves {
    /// A single save is judged at once. The longer they go on, the longer a pause must be.
    fn has_ended(self) -> bool {
        self.last.elapsed() >= LONGEST_PAUSE.min(2 * (self.last - self.first))
    }
}

impl Queue {
    pub fn new(starter: RoundStarter) -> Self {
        let jobs = VecDeque::new();
        Self {
            starter,
            jobs,
            round: None,
            in_hand: None,
            state_in_hand: None,
            note: None,
            saves: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.round.is_none() && self.jobs.is_empty()
    }

    /// Ends the round in progress for a new save. It is run again later.
    pub fn interrupt(&mut self) {
        if let Some(round) = self.round.take() {
            self.jobs.push_front(round.job.clone());
        }
        let now = Instant::now();
        let earlier = self.saves.filter(|saves| now - saves.last < LONGEST_PAUSE);
        self.saves =
            Some(RunOfSaves { first: earlier.map_or(now, |saves| saves.first), last: now });
    }

    pub fn clear(&mut self) {
        self.jobs.clear();
        self.state_in_hand = None;
    }

    /// Puts `jobs` before all others. The first of them is now the one in hand.
    pub fn add(&mut self, jobs: Vec<Job>, note: Option<String>) {
        self.jobs.retain(|queued| !jobs.contains(queued) && queued.folder.is_dir());
        if let Some(first) = jobs.first() {
            self.in_hand = Some(first.clone());
            self.state_in_hand = None;
            self.note = note;
        }
        for job in jobs.into_iter().rev() {
            self.jobs.push_front(job);
        }
    }

    /// Returns the job whose round has just ended, if there is one, and prints how it went.
    pub fn take_ended(&mut self) -> Result<Option<Job>> {
        let Some(round) = self.round.take_if(|round| round.has_ended()) else { return Ok(None) };
        if self.in_hand.as_ref() == Some(&round.job) {
            self.state_in_hand = Some(round.state());
        } else {
            writeln!(anstream::stdout(), "also {}", round.state())?;
        }
        Ok(Some(round.job.clone()))
    }

    /// Starts the next round if it is due. After the last, prints the closing lines.
    pub fn advance(&mut self) -> Result<()> {
        if self.round.is_some() {
            return Ok(());
        }
        if self.jobs.is_empty() {
            // There is nothing to clean up, so Ctrl-C may end the wait for events by itself.
            signals::allow_interruptions();
            for line in [self.note.take(), self.state_in_hand.take()].into_iter().flatten() {
                writeln!(anstream::stdout(), "{line}")?;
            }
        } else if self.saves.is_none_or(RunOfSaves::has_ended)
            && let Some(job) = self.jobs.pop_front()
        {
            signals::defer_interruptions();
            let is_in_hand = self.in_hand.as_ref() == Some(&job);
            if is_in_hand {
                writeln!(io::stdout(), "\n--- {} ---", job.label)?;
            }
            self.round = Some(self.starter.start(job, is_in_hand)?);
        }
        Ok(())
    }
}
