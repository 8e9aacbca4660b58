//! A solution that is a function, with a choice of input layouts, answers and bugs.

use crate::locate::Ran;
use crate::process::{Ending, Fault};
use crate::verdict::Verdict;
use judge_bytes::compare::Comparison;

/// Every test is a list of numbers. The bug strikes in each list that has this one.
pub const TRIGGER: u64 = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Each list is its length and then one line.
    OneLine,
    /// Each list is its length and then a line for each number.
    LinePerNumber,
    /// The first line has a second number, which is added to each answer.
    SecondNumber,
    /// That number has a line of its own.
    SharedLine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Sum,
    NumberedSum,
    YesOrNo,
    LinePerNumber,
    AllOnOneLine,
    /// The greatest number so far, which makes the tests the items of one list.
    RunningMaximum,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    None,
    WrongValue,
    /// The answer is wrong only if an earlier test has run.
    LeftOver,
    ExtraLine,
    MissingLine,
    MissingWord,
    /// It prints the right answer, and leaves the numbers after the trigger unread.
    StopsReading,
    CrashWhileReading,
    CrashAfterReading,
}

#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub layout: Layout,
    pub answer: Answer,
    pub bug: Bug,
    /// Whether a crash loses all of the output.
    pub is_buffered: bool,
}

impl Solution {
    fn solve(
        &self,
        input: &str,
        output: &mut String,
        stderr: &mut String,
    ) -> Result<(), &'static str> {
        let mut words = input.split_whitespace().map(|word| word.parse::<u64>().unwrap());
        let count = words.next().ok_or("no count")?;
        let has_offset = matches!(self.layout, Layout::SecondNumber | Layout::SharedLine);
        let offset = if has_offset { words.next().ok_or("no offset")? } else { 0 };
        let mut maximum = 0;
        for test in 1..=count {
            let length = words.next().ok_or("no length")? as usize;
            let list = Vec::from_iter(words.clone().take(length));
            let trigger = list.iter().position(|&number| number == TRIGGER);
            let bug = if trigger.is_some() { self.bug } else { Bug::None };
            let stops_early = matches!(bug, Bug::StopsReading | Bug::CrashWhileReading);
            for _ in 0..if stops_early { trigger.unwrap() + 1 } else { length } {
                words.next().ok_or("no number")?;
            }
            *stderr += &format!("test {test}\n");
            let error = u64::from(bug == Bug::WrongValue || bug == Bug::LeftOver && test > 1);
            let sum = list.iter().sum::<u64>() + offset + error;
            maximum = list.iter().copied().fold(maximum, u64::max);
            let each =
                Vec::from_iter(list.iter().map(|number| (number + offset + error).to_string()));
            let mut lines = match self.answer {
                Answer::Sum => vec![sum.to_string()],
                Answer::NumberedSum => vec![format!("Case #{test}: {sum}")],
                Answer::YesOrNo => vec![["YES", "NO"][sum as usize % 2].into()],
                Answer::LinePerNumber => each,
                Answer::AllOnOneLine => vec![each.join(" ")],
                Answer::RunningMaximum => vec![(maximum + error).to_string()],
            };
            match bug {
                Bug::ExtraLine => lines.push("7".into()),
                Bug::MissingLine => _ = lines.pop(),
                Bug::MissingWord => {
                    lines[0] = lines[0].rsplit_once(' ').unwrap_or_default().0.into()
                }
                Bug::CrashWhileReading | Bug::CrashAfterReading => return Err("the bug"),
                _ => {}
            }
            output.extend(lines.iter().map(|line| format!("{line}\n")));
        }
        Ok(())
    }

    pub fn mended(self) -> Self {
        Self { bug: Bug::None, ..self }
    }

    /// The checker reads as many answers as the input has tests, and names the first wrong line.
    pub fn run(&self, input: &str, is_checked: bool) -> Ran {
        let (mut output, mut stderr) = (String::new(), String::new());
        let panic = self.solve(input, &mut output, &mut stderr).err();
        if self.is_buffered && panic.is_some() {
            output.clear();
        }
        let check = is_checked.then(|| {
            let right = self.mended().run(input, false).output;
            match Comparison::LINES
                .first_difference(&mut right.as_bytes(), &mut output.as_bytes())
                .unwrap()
            {
                None => (Verdict::Accepted, String::new()),
                Some(place) if place.actual.byte.is_none() => {
                    (Verdict::WrongAnswer, "too short".into())
                }
                Some(place) if place.expected.byte.is_none() => {
                    (Verdict::WrongAnswer, "too long".into())
                }
                Some(place) => (Verdict::WrongAnswer, format!("line {}", place.actual.line)),
            }
        });
        let crash = panic.map(|message| (Fault::Crash(Ending::Status(101)), message.into()));
        Ran { output, stderr, crash, check }
    }
}
