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
    pub fn run(&self, task: &Task, checked: &CommandLine, tell: &mut Tell) -> Result<()> {
        let (small, largest) = match &self.inputs {
            Tried::Passed { small, largest } => (small, largest),
            Tried::Failed(input) => {
                let (_, overflow) = find_overflow(task, checked, &input.case, &self.rules)?;
                return overflow.map_or(Ok(()), |overflow| tell(Event::FailsByOverflow(overflow)));
            }
        };
        let budget = self.duration / SHARE_OF_DURATION;
        let stopwatch = Stopwatch::start();
        // The last of the small inputs are the longest.
        for arguments in small.iter().rev() {
            if self.ends_search(
                task,
                checked,
                &self.generator.generate(arguments.clone())?,
                tell,
            )? {
                return Ok(());
            }
            if stopwatch.elapsed() >= budget {
                break;
            }
        }
        let stopwatch = Stopwatch::start();
        for input in largest {
            if self.ends_search(task, checked, input, tell)? || stopwatch.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    fn ends_search(
        &self,
        task: &Task,
        checked: &CommandLine,
        input: &Input,
        tell: &mut Tell,
    ) -> Result<bool> {
        match find_overflow(task, checked, &input.case, &self.rules)? {
            (_, Some(overflow)) => {
                tell(Event::Overflow {
                    overflow,
                    saved: save::save(task, checked, input, false)?,
                })?;
            }
            (outcome, None)
                if matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                tell(Event::NotChecked(Gap::OverflowsOverLimit(&outcome)))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
