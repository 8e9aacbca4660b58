//! Finds the draws and the sequences on a tape.
//!
//! A list is bracketed on the tape, but a plain `for` loop leaves no mark, and nothing says which
//! draw is a sequence's length. Those are guessed here. A wrong guess costs only a run.

use crate::choice::{Choice, is_simpler};
use jury::tape::{Entry, Tape};
use std::ops::Range;

/// The most draws and lists that one iteration of a plain loop is thought to make.
const LONGEST_ITERATION: usize = 6;

/// A tape with its draws and lists picked out.
pub struct IndexedTape {
    pub tape: Tape,
    /// The draws, in order.
    pub choices: Vec<Choice>,
    /// The bracketed lists, in the order that they start.
    pub lists: Vec<Sequence>,
    /// The places where a sequence may begin, in order.
    origins: Vec<Origin>,
}

/// A list, or the iterations of a plain loop.
#[derive(Clone)]
pub struct Sequence {
    /// The position at which the sequence starts. Its length was drawn earlier.
    pub start: usize,
    /// The entries of each element.
    pub elements: Vec<Range<usize>>,
    /// For a loop, the position of the draw that counts its iterations.
    pub counter: Option<usize>,
}

/// Names a sequence by its order on the tape, so that a pass can find it again after an edit.
#[derive(Clone, Copy, Default)]
pub struct SequenceId {
    /// Which of the tape's lists and lengths it comes from.
    origin: usize,
    /// Which of the guesses at that origin it is.
    guess: usize,
}

#[derive(Clone, Copy)]
enum Origin {
    /// The list with this index.
    List(usize),
    /// The length with this index among the draws, which may count a loop.
    Length(usize),
}

impl IndexedTape {
    pub fn new(tape: Tape) -> Self {
        let mut choices: Vec<Choice> = Vec::with_capacity(tape.0.len());
        let mut lists: Vec<Sequence> = Vec::new();
        let mut origins = Vec::new();
        let mut open_lists: Vec<usize> = Vec::new();
        for (position, entry) in tape.0.iter().enumerate() {
            match entry {
                Entry::Draw(draw) => {
                    if draw.is_length {
                        origins.push(Origin::Length(choices.len()));
                    }
                    choices.push(Choice::new(position, draw));
                }
                Entry::ListStart => {
                    // A list is certain and a loop is only guessed, so the list is tried before the
                    // loops that its length may count.
                    let follows_length = choices
                        .last()
                        .is_some_and(|last| last.is_length && last.position + 1 == position);
                    let rank = origins.len() - usize::from(follows_length);
                    origins.insert(rank, Origin::List(lists.len()));
                    open_lists.push(lists.len());
                    lists.push(Sequence { start: position, elements: vec![], counter: None });
                }
                Entry::ElementEnd => {
                    let Some(&innermost) = open_lists.last() else { continue };
                    let list = &mut lists[innermost];
                    let start = list.elements.last().map_or(list.start + 1, |last| last.end);
                    list.elements.push(start..position + 1);
                }
                Entry::ListEnd => _ = open_lists.pop(),
            }
        }
        Self { tape, choices, lists, origins }
    }

    /// Whether `other` has fewer draws, or as many with a simpler value at the first difference.
    pub fn is_larger_than(&self, other: &Tape) -> bool {
        let mut other_draws = 0;
        let mut is_other_simpler = None;
        for entry in &other.0 {
            let Entry::Draw(draw) = entry else { continue };
            let Some(own) = self.choices.get(other_draws) else { return false };
            if is_other_simpler.is_none() && draw.value != own.value {
                is_other_simpler = Some(is_simpler(draw.value, own.value));
            }
            other_draws += 1;
        }
        other_draws < self.choices.len() || is_other_simpler == Some(true)
    }

    /// The entry at `position`, if that is a draw.
    pub fn choice_at(&self, position: usize) -> Option<Choice> {
        match self.tape.0.get(position)? {
            Entry::Draw(draw) => Some(Choice::new(position, draw)),
            _ => None,
        }
    }

    /// The draws at `position` and after it.
    pub fn choices_from(&self, position: usize) -> &[Choice] {
        &self.choices[self.choices_before(position).len()..]
    }

    /// The draws before `position`.
    pub fn choices_before(&self, position: usize) -> &[Choice] {
        &self.choices[..self.choices.partition_point(|choice| choice.position < position)]
    }

    /// The draws among these entries.
    pub fn choices_in(&self, entries: &Range<usize>) -> &[Choice] {
        &self.choices_before(entries.end)[self.choices_before(entries.start).len()..]
    }

    /// The entries after `choice`, up to the end of the list element that it is in.
    pub fn scope_of(&self, choice: &Choice) -> Range<usize> {
        let start = choice.position + 1;
        start..self.items_from(start).last().map_or(start, |last| last.end)
    }

    /// The draws that look like indices below `length`: their range ends there, or one before.
    pub fn indices_below(&self, length: &Choice) -> Vec<Choice> {
        let mut indices = Vec::new();
        for choice in self.choices_in(&self.scope_of(length)) {
            if choice.low >= 0 && (choice.high == length.value || choice.high == length.value - 1) {
                indices.push(*choice);
            }
        }
        indices
    }

    /// The sequence that `id` names, if there is one.
    pub fn sequence(&self, id: SequenceId) -> Option<Sequence> {
        match *self.origins.get(id.origin)? {
            Origin::List(index) if id.guess == 0 => Some(self.lists[index].clone()),
            Origin::List(_) => None,
            Origin::Length(index) => {
                let counter = &self.choices[index];
                let elements = self.loops(counter).into_iter().nth(id.guess)?;
                let start = counter.position + 1;
                Some(Sequence { start, elements, counter: Some(counter.position) })
            }
        }
    }

    /// The next id to try after `id`, or `None` at the end. An id need not name a sequence.
    pub fn id_after(&self, id: SequenceId) -> Option<SequenceId> {
        if self.sequence(id).is_some() {
            Some(SequenceId { origin: id.origin, guess: id.guess + 1 })
        } else if id.origin + 1 < self.origins.len() {
            Some(SequenceId { origin: id.origin + 1, guess: 0 })
        } else {
            None
        }
    }

    /// The single draws and whole lists from `start` to the end of the list element that it is in.
    fn items_from(&self, start: usize) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let mut item_start = start;
        let mut depth = 0;
        for position in start..self.tape.0.len() {
            match self.tape.0[position] {
                Entry::ElementEnd | Entry::ListEnd if depth == 0 => break,
                Entry::ListStart => depth += 1,
                Entry::ListEnd => depth -= 1,
                Entry::ElementEnd | Entry::Draw(_) => {}
            }
            if depth == 0 {
                items.push(item_start..position + 1);
                item_start = position + 1;
            }
        }
        items
    }

    /// The ways to read what follows `counter` as a loop that it counts. Each is a list of the
    /// iterations' entries.
    fn loops(&self, counter: &Choice) -> Vec<Vec<Range<usize>>> {
        if counter.value <= counter.low.max(0) || counter.value > self.tape.0.len() as i128 {
            return Vec::new();
        }
        let count = counter.value as usize;
        let items = self.items_from(counter.position + 1);
        let mut loops = Vec::new();
        let uneven = self.uneven_iterations(&items);
        if uneven.len() == count {
            loops.push(uneven);
        }
        let widest = items.len() / count;
        for width in [widest.min(LONGEST_ITERATION), 1, 2] {
            if width == 0 || width > widest {
                continue;
            }
            // The loop may come after other draws, or be followed by them.
            let used = count * width;
            for part in [&items[items.len() - used..], &items[..used]] {
                let iterations = even_iterations(part, width);
                if !loops.contains(&iterations) {
                    loops.push(iterations);
                }
            }
        }
        // A graph's vertices have no draws of their own. Treating them as empty elements lets a
        // pass delete one, which renumbers the later ones.
        if loops.is_empty() && !self.indices_below(counter).is_empty() {
            loops.push(vec![counter.position..counter.position; count]);
        }
        loops
    }

    /// Starts an iteration at each draw that is like the first, as each test starts with its length.
    fn uneven_iterations(&self, items: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut iterations: Vec<Range<usize>> = Vec::new();
        let Some(first) = items.first().and_then(|item| self.choice_at(item.start)) else {
            return iterations;
        };
        for item in items {
            if self.choice_at(item.start).is_some_and(|choice| choice.is_like(&first)) {
                iterations.push(item.clone());
            } else if let Some(current) = iterations.last_mut() {
                current.end = item.end;
            }
        }
        iterations
    }
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// The entries of these elements, of which there must be at least one.
    pub fn entries(&self, block: &Range<usize>) -> Range<usize> {
        self.elements[block.start].start..self.elements[block.end - 1].end
    }
}

/// Joins each `width` items into one iteration.
fn even_iterations(items: &[Range<usize>], width: usize) -> Vec<Range<usize>> {
    items.chunks_exact(width).map(|chunk| chunk[0].start..chunk[width - 1].end).collect()
}
