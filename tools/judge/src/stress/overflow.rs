//! Runs inputs again with overflow checks. That build is made only now, so a failure is shown first.

use super::generator::{GeneratorArguments, Input};
use super::{Event, Gap, StressTest, save};
use crate::judging::Checked;
use anyhow::Result;
use judge_runner::{Case, Verdict};

/// The largest inputs and the small ones each get this share of the search's time, and at least one.
const SHARE_OF_DURATION: u32 = 4;

impl<'a> StressTest<'a> {
    /// Tells where a failure on `case` overflows, if it does. An error must not cost that failure.
    pub(super) fn explain_by_overflow(&mut self, case: &Case) -> Result<()> {
        match self.checked().ok().flatten().map(|checked| checked.judge(case, &self.judge.rules)) {
            Some(Ok((_, Some(overflow)))) => (self.tell)(Event::FailsByOverflow(overflow)),
            _ => Ok(()),
        }
    }

    /// Tries the `largest` inputs that have passed, and the `small` ones from the last to the first.
    pub(super) fn look_for_overflow(
        &mut self,
        largest: Vec<Input>,
        small: Vec<GeneratorArguments>,
    ) -> Result<()> {
        if self.task.own_solution().is_none() {
            return (self.tell)(Event::NotChecked(Gap::OverflowsOfCommand));
        }
        let Some(checked) = self.checked()? else { return Ok(()) };
        self.start_phase(self.options.duration / SHARE_OF_DURATION);
        for arguments in small.into_iter().rev() {
            if self.ends_search(&checked, &self.generator.generate(arguments)?)? {
                return Ok(());
            }
            if !self.has_time() {
                break;
            }
        }
        self.start_phase(self.options.duration / SHARE_OF_DURATION);
        for input in largest {
            if self.ends_search(&checked, &input)? || !self.has_time() {
                break;
            }
        }
        Ok(())
    }

    fn ends_search(&mut self, checked: &Checked, input: &Input) -> Result<bool> {
        match checked.judge(&input.case, &self.judge.rules)? {
            (_, Some(overflow)) => {
                let saved = save::save(self.task, &checked.program, input, false)?;
                (self.tell)(Event::Overflow { overflow, saved })?;
            }
            (outcome, None)
                if matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                (self.tell)(Event::NotChecked(Gap::OverflowsOverLimit(&outcome)))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Returns `None` if the solution is a command, or has its checks already.
    fn checked(&mut self) -> Result<Option<Checked<'a>>> {
        let solution = self.task.own_solution().filter(|_| !self.task.request.debug);
        solution
            .map(|solution| {
                Checked::build(solution, &mut |event| _ = (self.tell)(Event::Preparing(event)))
            })
            .transpose()
    }
}
