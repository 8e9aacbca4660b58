//! Checkers and interactors, which take the same arguments as testlib's.

use crate::reader::Reader;
use crate::verdict::fail;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

/// The files of a checker, which is called with `input output answer`. Returning from `main`
/// accepts the solution.
///
/// ```no_run
/// // Any two positive numbers that add up to n will do.
/// let jury::Checker { mut input, mut output, .. } = jury::Checker::from_args();
/// let n: u64 = input.read();
/// let (a, b) = (output.within(1..n), output.within(1..n));
/// output.expect_end();
/// if a + b != n {
///     jury::reject(format!("{a} + {b} is not {n}"));
/// }
/// ```
pub struct Checker {
    /// The test's input.
    pub input: Reader,
    /// What the solution printed.
    pub output: Reader,
    /// The known answer. It is empty if there is none.
    pub answer: Reader,
}

impl Checker {
    /// Opens the files that the arguments name, or [fails](fail).
    pub fn from_args() -> Self {
        let [input, output, answer] = &arguments()[..] else {
            fail("expected the files `input output answer`")
        };
        Self {
            input: Reader::of_jury("the input", open(input)),
            output: Reader::of_solution(open(output)),
            answer: Reader::of_jury("the answer file", open(answer)),
        }
    }
}

/// The files and pipes of an interactor, which is called with `input output [answer]` and talks to
/// the solution. Returning from `main` accepts the solution.
///
/// ```no_run
/// let mut interactor = jury::Interactor::from_args();
/// let secret: u32 = interactor.input.read();
/// for _ in 0..10 {
///     let guess = interactor.solution.within(1..=1000);
///     interactor.send(secret.cmp(&guess) as i8);
///     if guess == secret {
///         jury::accept("found");
///     }
/// }
/// jury::reject("more than 10 guesses");
/// ```
pub struct Interactor {
    /// The test's input, which the solution does not see.
    pub input: Reader,
    /// What the solution prints, as it arrives.
    pub solution: Reader,
    /// The known answer. It is empty if there is none.
    pub answer: Reader,
    output: PathBuf,
    is_sending: bool,
}

impl Interactor {
    /// Opens the files that the arguments name, or [fails](fail).
    pub fn from_args() -> Self {
        let arguments = arguments();
        let ([input, output] | [input, output, _]) = &arguments[..] else {
            fail("expected the files `input output [answer]`")
        };
        let answer = match arguments.get(2) {
            Some(answer) => Reader::of_jury("the answer file", open(answer)),
            None => Reader::of_jury("the answer file", io::empty()),
        };
        Self {
            input: Reader::of_jury("the input", open(input)),
            solution: Reader::of_solution(io::stdin().lock()),
            answer,
            output: output.clone(),
            is_sending: true,
        }
    }

    /// Sends the solution a line. It needs no flush.
    pub fn send(&mut self, line: impl Display) {
        if !self.is_sending {
            fail("`send` was called after `stop_sending`");
        }
        // An error means that the solution has ended. If it ended too early, the next read says so.
        _ = io::stdout().write_all(format!("{line}\n").as_bytes());
    }

    /// Closes the solution's stdin, for a solution that reads to the end before it answers.
    #[cfg(unix)]
    #[allow(unsafe_code)]
    pub fn stop_sending(&mut self) {
        use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
        if std::mem::take(&mut self.is_sending) {
            _ = io::stdout().flush();
            // SAFETY: stdout is open, is closed only once, and `send` no longer writes to it.
            drop(unsafe { OwnedFd::from_raw_fd(io::stdout().as_raw_fd()) });
        }
    }

    /// Writes the `output` file, for a checker to judge afterwards. In a problem with `runs = 2`,
    /// the first run's `output` is the second run's `input`.
    pub fn write_output(&self, text: impl Display) {
        if let Err(error) = fs::write(&self.output, format!("{text}\n")) {
            fail(format!("cannot write {}: {error}", self.output.display()));
        }
    }
}

fn arguments() -> Vec<PathBuf> {
    std::env::args_os().skip(1).map(PathBuf::from).collect()
}

fn open(path: &Path) -> BufReader<File> {
    match File::open(path) {
        Ok(file) => BufReader::new(file),
        Err(error) => fail(format!("cannot read {}: {error}", path.display())),
    }
}
