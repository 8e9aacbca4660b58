//! Runs a stress test's inputs again, with overflow checks.

use super::generator::{Generator, GeneratorArguments, Input};
use super::{Event, Gap, Tell, save};
use crate::judging::find_overflow;
use crate::task::Task;
use anyhow::Result;
use judge_runner::{CommandLine, Rules, Stopwatch, Verdict};
use std::time::Duration;

/// The small inputs and the largest ones each get the search's time divided by this.
const SHARE_OF_DURATION: u32 = 4;

/// What a stress test leaves to be run with overflow checks.
pub struct Recheck {
    pub(super) inputs: Tried,
    /// The generator also owns the folder that the inputs are in.
    pub(super) generator: Generator,
    pub(super) rules: Rules,
    pub(super) duration: Duration,
}

/// The inputs that a stress test has ended with.
pub enum Tried {
    Failed(Input),
    Passed { small: Vec<GeneratorArguments>, largest: Vec<Input> },
}

impl Recheck {
    /// `checked` is the task's solution with overflow checks.
    pub fn run(self, task: &Task, checked: &CommandLine, tell: &mut Tell) -> Result<()> {
        let (small, largest) = match self.inputs {
            Tried::Passed { small, largest } => (small, largest),
            Tried::Failed(input) => {
                let (_, overflow) = find_overflow(task, checked, &input.case, &self.rules)?;
                return overflow.map_or(Ok(()), |overflow| tell(Event::FailsByOverflow(overflow)));
            }
        };
        // The last of the small inputs are the longest.
        let small =
            &mut small.into_iter().rev().map(|arguments| self.generator.generate(arguments));
        let largest = &mut largest.into_iter().map(Ok);
        let kinds: [&mut dyn Iterator<Item = Result<Input>>; 2] = [small, largest];
        // The small inputs and the largest ones each get their own share of the time.
        for inputs in kinds {
            let stopwatch = Stopwatch::start();
            for input in inputs {
                let input = input?;
                let (outcome, overflow) = find_overflow(task, checked, &input.case, &self.rules)?;
                if let Some(overflow) = overflow {
                    let saved = save::save(task, checked, &input, false)?;
                    return tell(Event::Overflow { overflow, saved });
                }
                if matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit) {
                    return tell(Event::NotChecked(Gap::OverflowsOverLimit(&outcome)));
                }
                if stopwatch.elapsed() >= self.duration / SHARE_OF_DURATION {
                    break;
                }
            }
        }
        Ok(())
    }
}
