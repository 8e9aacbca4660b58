//! The state that all passes share, and the one place where a candidate is run.

use crate::choice::Choice;
use crate::structure::{IndexedTape, SequenceId};
use jury::tape::{Entry, Tape};
use std::collections::HashSet;
use std::rc::Rc;

/// A generator and the failure to keep. An error from either method ends the shrinking.
pub trait Subject {
    /// Returns whether shrinking may go on. It is called before each run, and often in between.
    fn has_time(&self) -> bool;

    /// Makes an input from `tape`. Returns the choices that the generator really made, if it ran.
    fn generate(&mut self, tape: &Tape) -> anyhow::Result<Option<Tape>>;

    /// Whether the input that was made last fails in the same way. If so, it is the best so far.
    fn still_fails(&mut self) -> anyhow::Result<bool>;
}

/// Why shrinking ends before the passes are done.
pub enum Stop {
    OutOfTime,
    SubjectFailed(anyhow::Error),
}

/// The smallest failing tape so far, and the means to try another.
pub struct Shrinker<'a> {
    subject: &'a mut dyn Subject,
    best: Rc<IndexedTape>,
    /// The fingerprints of the tapes that were run or kept, since passes often repeat an edit.
    tried: HashSet<u128>,
    gains: usize,
}

impl<'a> Shrinker<'a> {
    pub fn new(failing: Tape, subject: &'a mut dyn Subject) -> Self {
        let mut tried = HashSet::new();
        tried.insert(fingerprint(&failing));
        Self { subject, best: Rc::new(IndexedTape::new(failing)), tried, gains: 0 }
    }

    /// The best tape at this moment. A pass can go on editing it after a better one is found.
    pub fn best(&self) -> Rc<IndexedTape> {
        Rc::clone(&self.best)
    }

    /// How often a better tape has been found.
    pub fn gains(&self) -> usize {
        self.gains
    }

    /// A loop that may go on for long without an [`attempt`](Self::attempt) has to call this.
    pub fn check_time(&self) -> Result<(), Stop> {
        if self.subject.has_time() { Ok(()) } else { Err(Stop::OutOfTime) }
    }

    /// Runs `candidate`. If that gives a smaller tape that still fails, keeps it and returns true.
    pub fn attempt(&mut self, candidate: Tape) -> Result<bool, Stop> {
        self.check_time()?;
        if !self.tried.insert(fingerprint(&candidate)) {
            return Ok(false);
        }
        let recorded = self.subject.generate(&candidate).map_err(Stop::SubjectFailed)?;
        let Some(recorded) = recorded else { return Ok(false) };
        if !self.best.is_larger_than(&recorded) {
            return Ok(false);
        }
        if !self.subject.still_fails().map_err(Stop::SubjectFailed)? {
            return Ok(false);
        }
        self.tried.insert(fingerprint(&recorded));
        self.best = Rc::new(IndexedTape::new(recorded));
        self.gains += 1;
        Ok(true)
    }

    /// Calls `visit` with each draw of the best tape, which may change between the calls.
    pub fn for_each_choice(&mut self, visit: ChoiceVisitor) -> Result<(), Stop> {
        let mut position = 0;
        while let Some(&choice) = self.best.choices_from(position).first() {
            self.check_time()?;
            visit(self, &choice)?;
            position = choice.position + 1;
        }
        Ok(())
    }

    /// Calls `visit` with each id that may name a sequence of the best tape, outer ones first.
    pub fn for_each_sequence(&mut self, visit: SequenceVisitor) -> Result<(), Stop> {
        let mut next = Some(SequenceId::default());
        while let Some(id) = next {
            self.check_time()?;
            visit(self, id)?;
            next = self.best.id_after(id);
        }
        Ok(())
    }
}

/// What a pass does with one sequence.
type SequenceVisitor = fn(&mut Shrinker, SequenceId) -> Result<(), Stop>;

/// What a pass does with one draw.
type ChoiceVisitor<'a> = &'a dyn Fn(&mut Shrinker, &Choice) -> Result<(), Stop>;

/// A hash of the values and brackets. Ranges are left out, since a replay ignores them.
///
/// The standard hasher would take most of the shrinker's time. A collision only loses a candidate.
fn fingerprint(tape: &Tape) -> u128 {
    /// An odd number with well-mixed bits, which no generator is likely to draw.
    const MIXER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let mut hash = 1_u128;
    for entry in &tape.0 {
        let word = match entry {
            Entry::Draw(draw) => draw.value as u128,
            Entry::ListStart => MIXER,
            Entry::ElementEnd => MIXER + 1,
            Entry::ListEnd => MIXER + 2,
        };
        hash = (hash ^ word).wrapping_mul(MIXER);
        hash ^= hash >> 64;
    }
    hash
}
