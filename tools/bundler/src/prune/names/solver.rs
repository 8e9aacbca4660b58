//! Sets of resolutions that flow into each other until nothing changes.
//!
//! A resolution enters each answer at most once, so a cycle of imports ends by itself. The routes to
//! an item are never listed, since there can be exponentially many. Each answer only records its
//! direct inputs.

use super::globs::GlobImport;
use super::types::{Name, Resolution, ScopeId};
use crate::prune::tree::NodeId;
use std::collections::{HashSet, VecDeque};

/// An index into [`Solver::answers`].
pub type AnswerId = usize;

/// What one name may mean, and how that was found.
#[derive(Default)]
pub struct Answer<'a> {
    pub resolutions: Vec<Resolution>,
    /// The item or import that gives this answer, if the answer stands for a single binding.
    pub node: Option<NodeId>,
    /// The answers whose resolutions flow into this one.
    pub inputs: Vec<Input>,
    /// The answers that code with this name needs even if they are empty, such as the path's prefix.
    pub prerequisites: Vec<AnswerId>,
    /// Set if the name may be one of the unlisted names of a scope.
    pub may_be_unlisted_in: Option<View>,
    /// The answers that this one's resolutions flow into.
    outputs: Vec<AnswerId>,
    subscribers: Vec<Subscriber<'a>>,
    /// How many of the resolutions have been passed on.
    sent: usize,
}

/// What to do with each resolution of an answer.
#[derive(Clone, Copy)]
pub enum Subscriber<'a> {
    /// Look for `name` inside the resolved module, and add what is found to `answer`.
    NextSegment { answer: AnswerId, name: Name<'a>, from: NodeId },
    /// Make the resolved module or enum a target of this glob.
    Glob(GlobImport),
}

/// An answer that flows into another.
pub struct Input {
    pub answer: AnswerId,
    /// The glob import that it flows through, if any.
    pub glob: Option<NodeId>,
}

/// The names of `scope` that are visible throughout the module `viewer`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub scope: ScopeId,
    pub viewer: NodeId,
}

/// Propagates resolutions between answers.
///
/// A `Subscriber` describes work that waits for an answer's resolutions. To resolve `a::b`, for
/// example, the caller subscribes "look for `b` inside" to the answer for `a`, and [`Self::next`]
/// hands that subscriber back once with each module that `a` turns out to mean.
#[derive(Default)]
pub struct Solver<'a> {
    pub answers: Vec<Answer<'a>>,
    /// Every resolution of every answer, for finding repeats.
    known: HashSet<(AnswerId, Resolution)>,
    /// An answer is listed here once for each of its resolutions that has not been passed on.
    unsent: Vec<AnswerId>,
    notifications: VecDeque<(Subscriber<'a>, Resolution)>,
}

impl<'a> Solver<'a> {
    /// Adds an answer that has no resolutions yet.
    pub fn new_answer(&mut self, node: Option<NodeId>) -> AnswerId {
        self.answers.push(Answer { node, ..Answer::default() });
        self.answers.len() - 1
    }

    /// Gives `answer` a resolution, unless it has that one already.
    pub fn add(&mut self, answer: AnswerId, resolution: Resolution) {
        if self.known.insert((answer, resolution)) {
            self.answers[answer].resolutions.push(resolution);
            self.unsent.push(answer);
        }
    }

    /// Gives `answer` all resolutions of `input`, both present and future.
    pub fn connect(&mut self, answer: AnswerId, input: AnswerId, glob: Option<NodeId>) {
        self.answers[answer].inputs.push(Input { answer: input, glob });
        self.answers[input].outputs.push(answer);
        for index in 0..self.answers[input].sent {
            self.add(answer, self.answers[input].resolutions[index]);
        }
    }

    /// Makes [`Self::next`] return `subscriber` once with each resolution of `answer`.
    pub fn subscribe(&mut self, answer: AnswerId, subscriber: Subscriber<'a>) {
        let answer = &mut self.answers[answer];
        answer.subscribers.push(subscriber);
        for &resolution in &answer.resolutions[..answer.sent] {
            self.notifications.push_back((subscriber, resolution));
        }
    }

    /// Propagates until a subscriber has a new resolution. Returns `None` once nothing changes.
    pub fn next(&mut self) -> Option<(Subscriber<'a>, Resolution)> {
        while self.notifications.is_empty() {
            let id = self.unsent.pop()?;
            let answer = &mut self.answers[id];
            let resolution = answer.resolutions[answer.sent];
            answer.sent += 1;
            for &subscriber in &answer.subscribers {
                self.notifications.push_back((subscriber, resolution));
            }
            for index in 0..answer.outputs.len() {
                self.add(self.answers[id].outputs[index], resolution);
            }
        }
        self.notifications.pop_front()
    }
}
