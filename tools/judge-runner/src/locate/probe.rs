//! Runs the solution on some of an input's lines, under a count of the judge's choosing.

use super::{read_all, require};
use crate::cases::Case;
use crate::process::{CommandLine, Fault, Limits, Run};
use crate::rules::Rules;
use crate::stopwatch::Stopwatch;
use crate::verdict::{Verdict, judge_run};
use judge_files::{ScratchFolder, write_temporary_file};
use std::io::{Read, Seek, Write};
use std::ops::Range;
use std::time::Duration;

/// An input that is cut short may send a solution into an endless loop. So a run gets only this many
/// times what the whole input took, and this much more.
const TIME_FACTOR: u32 = 4;
const TIME_MARGIN: Duration = Duration::from_millis(50);
const LAST_WORDS_BYTES: usize = 1 << 10;
const PANIC_PHRASE: &str = "panicked at ";

/// Some lines of the tests. The line with the count is not among them.
pub type Lines = Range<usize>;

/// Clippy takes a list of one range literal for a mistake, so ranges are made with this.
pub fn lines(start: usize, end: usize) -> Lines {
    start..end
}

/// What can be seen of one run.
#[derive(Clone, Default, PartialEq)]
pub struct Ran {
    pub output: Vec<u8>,
    pub fault: Option<Fault>,
    /// The message of a panic, which tells it from one for lack of input.
    panic: String,
}

impl Ran {
    pub fn is_same_crash(&self, other: &Self) -> bool {
        self.fault.is_some() && self.fault == other.fault && self.panic == other.panic
    }
}

/// An input that starts with a count, and the means to run parts of it.
pub struct Probe<'a> {
    pub count: usize,
    text: Vec<u8>,
    /// Where each line of the tests starts in `text`, and then where the last one ends.
    line_starts: Vec<usize>,
    solution: CommandLine,
    rules: &'a Rules,
    /// The files that each run is given.
    case: Case,
    _folder: ScratchFolder,
    time_for_a_run: Duration,
    stopwatch: Stopwatch,
    budget: Duration,
}

impl<'a> Probe<'a> {
    /// `time` is what the solution took on the whole input.
    pub fn new(
        solution: &CommandLine,
        case: &Case,
        rules: &'a Rules,
        time: Duration,
        budget: Duration,
    ) -> Option<Self> {
        let stopwatch = Stopwatch::start();
        let mut start = Vec::new();
        case.open_input().ok()?.take(32).read_to_end(&mut start).ok()?;
        let first_line = start
            .split_inclusive(|&byte| byte == b'\n')
            .next()
            .filter(|line| line.ends_with(b"\n"))?;
        let count =
            str::from_utf8(first_line).ok()?.trim().parse().ok().filter(|&count| count > 1)?;
        let mut text = read_all(case.open_input().ok()?)?;
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        let line_starts =
            Vec::from_iter((1..=text.len()).filter(|&index| text[index - 1] == b'\n'));
        require(line_starts.len() > count)?;
        let folder = ScratchFolder::temporary("judge-tests-").ok()?;
        Some(Self {
            count,
            text,
            line_starts,
            solution: solution
                .with_arguments(&case.details().arguments)
                .with_variable("RUST_BACKTRACE", "0"),
            rules,
            case: case.part(folder.path().join("part.in")),
            _folder: folder,
            time_for_a_run: TIME_FACTOR * time + TIME_MARGIN,
            stopwatch,
            budget,
        })
    }

    pub fn all(&self) -> Lines {
        self.from(0)
    }

    pub fn from(&self, line: usize) -> Lines {
        line..self.line_starts.len() - 1
    }

    pub fn is_blank_from(&self, line: usize) -> bool {
        self.text[self.line_starts[line]..].trim_ascii_start().is_empty()
    }

    /// Returns how many lines there are, up to the last that is not blank.
    pub fn filled_lines(&self) -> usize {
        self.line_starts.partition_point(|&start| start < self.text.trim_ascii_end().len())
    }

    /// Returns an input of `count` tests, which is made of these parts.
    pub fn input(&self, count: usize, parts: &[Lines]) -> Vec<u8> {
        let line_end =
            if self.text[..self.line_starts[0]].ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let mut input = format!("{count}{line_end}").into_bytes();
        for part in parts {
            input.extend_from_slice(
                &self.text[self.line_starts[part.start]..self.line_starts[part.end]],
            );
        }
        input
    }

    /// Returns `None` once the time is up.
    pub fn run(&self, count: usize, parts: &[Lines]) -> Option<Ran> {
        let cpu = self.time_for_a_run.min(self.budget.checked_sub(self.stopwatch.elapsed())?);
        self.write_input(count, parts)?;
        let limits = Limits { cpu, wall: cpu + TIME_MARGIN, ..self.rules.limits };
        let run =
            self.rules.protocol.files().run_solution(&self.solution, &self.case, limits).ok()?.run;
        require(self.stopwatch.elapsed() < self.budget)?;
        let last_words = String::from_utf8_lossy(&run.stderr.end(LAST_WORDS_BYTES)).into_owned();
        let panic = last_words
            .rsplit_once(PANIC_PHRASE)
            .map(|(_, message)| message.into())
            .unwrap_or_default();
        Some(Ran { output: read_all(run.stdout)?, fault: run.fault, panic })
    }

    /// Returns whether the rules accept `output` for that input, or `None` if they cannot tell.
    pub fn accepts(
        &self,
        count: usize,
        part: Lines,
        output: &[u8],
        expected: Option<&[u8]>,
    ) -> Option<bool> {
        if let Some(comparison) = self.rules.comparison_for(&self.case) {
            return Some(
                comparison.first_difference(&mut expected?, &mut &output[..]).ok()?.is_none(),
            );
        }
        require(self.stopwatch.elapsed() < self.budget)?;
        self.write_input(count, &[part])?;
        if let Some(mut expected) = expected {
            write_temporary_file(&self.case.input.with_extension("out"), &mut expected).ok()?;
        }
        let mut stdout = tempfile::spooled_tempfile(usize::MAX);
        stdout.write_all(output).and_then(|()| stdout.rewind()).ok()?;
        let run = Run { cost: Default::default(), fault: None, stdout, stderr: Default::default() };
        Some(judge_run(run, &self.case, self.rules).ok()?.verdict() == Verdict::Accepted)
    }

    /// Returns where `count` tests end that start at line `start`: at the fewest lines that give
    /// the `same` run as all the rest.
    pub fn end_of_tests(&self, count: usize, start: usize, same: &Ran) -> Option<usize> {
        let end = self.all().end;
        let guess = start + self.filled_lines() * count / self.count;
        least(start, end, guess, |line| Some(self.run(count, &[lines(start, line)])? == *same))
    }

    fn write_input(&self, count: usize, parts: &[Lines]) -> Option<()> {
        write_temporary_file(&self.case.input, &mut &self.input(count, parts)[..]).ok()
    }
}

/// Returns the least number from `low` to `high` for which something `holds` that does for `high`.
/// It steps away from `guess` ever further, so a good guess costs two tries.
pub fn least(
    mut low: usize,
    mut high: usize,
    guess: usize,
    mut holds: impl FnMut(usize) -> Option<bool>,
) -> Option<usize> {
    let mut next = guess;
    let mut step = 1;
    let mut first_result = None;
    while low < high {
        let number = next.clamp(low, high - 1);
        let result = holds(number)?;
        if result {
            high = number
        } else {
            low = number + 1
        }
        step = if *first_result.get_or_insert(result) == result { step } else { 0 };
        next = match (step, result) {
            (0, _) => low + (high - low) / 2,
            (_, true) => number.saturating_sub(step),
            (_, false) => number + step,
        };
        step *= 2;
    }
    Some(high)
}

#[cfg(test)]
mod tests {
    use super::least;

    #[test]
    fn the_least_is_found_from_any_guess_in_few_tries() {
        for (answer, guess) in
            (1..=70).flat_map(|answer| (0..=80).map(move |guess| (answer, guess)))
        {
            let mut tries = 0;
            let found = least(1, 70, guess, |number| {
                tries += 1;
                Some(number >= answer)
            });
            assert_eq!(found, Some(answer));
            assert!(tries <= if guess == answer { 2 } else { 14 }, "{answer} {guess}: {tries}");
        }
    }
}
