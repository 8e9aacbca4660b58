//! Decides which solution is judged next, and when its line is printed.
//!
//! Only the solution in hand is reported in full. The others get a line each, and below them comes
//! one more line on the solution in hand.

use super::choice::Choice;
use super::{Event, Job};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Saves that come within this long of each other may be one file that is still being written.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// The rounds that are to follow.
#[derive(Default)]
pub struct Queue {
    jobs: VecDeque<Job>,
    /// The solution that was saved last.
    in_hand: Option<Job>,
    /// What is told after the last round.
    closing: Vec<Event>,
    /// The times of the first and the last save in a run of saves with no long pause.
    saves: Option<(Instant, Instant)>,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn is_in_hand(&self, job: &Job) -> bool {
        self.in_hand.as_ref() == Some(job)
    }

    /// A job whose round the save has `cancelled` is run again later.
    pub fn note_save(&mut self, now: Instant, cancelled: Option<Job>) {
        cancelled.into_iter().for_each(|job| self.jobs.push_front(job));
        let earlier = self.saves.filter(|&(_, last)| now - last < LONGEST_PAUSE);
        self.saves = Some((earlier.map_or(now, |(first, _)| first), now));
    }

    /// Puts the chosen jobs before all others. The first of them is now the one in hand.
    pub fn add(&mut self, Choice { jobs, left_out }: Choice) {
        self.jobs.retain(|queued| !jobs.contains(queued) && queued.folder.is_dir());
        if let Some(first) = jobs.first() {
            self.in_hand = Some(first.clone());
            self.closing = Vec::from_iter((left_out > 0).then_some(Event::LeftOut(left_out)));
        }
        jobs.into_iter().rev().for_each(|job| self.jobs.push_front(job));
    }

    /// A single save is judged at once. After a run of saves, the pause must be twice as long as the run.
    pub fn next_job(&mut self, now: Instant) -> Option<Job> {
        let is_due =
            |(first, last): (Instant, Instant)| now - last >= LONGEST_PAUSE.min(2 * (last - first));
        self.saves.is_none_or(is_due).then(|| self.jobs.pop_front())?
    }

    /// Returns what to tell now of a round that has ended.
    pub fn end(&mut self, job: Job, state: Option<String>) -> Option<Event> {
        let is_in_hand = self.is_in_hand(&job);
        let event = Event::RoundEnded { job, state, is_in_hand };
        if !is_in_hand {
            return Some(event);
        }
        self.closing.push(event);
        None
    }

    pub fn closing_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.closing)
    }
}
