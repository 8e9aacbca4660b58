//! What the smaller commands say: those that create files, add a case, or list problems.

use super::excerpt::Detail;
use super::explanation::Explanation;
use super::judging::label_of;
use super::{Report, rerun, words};
use crate::judging::Kept;
use crate::scaffold::Key;
use crate::task::{GENERATOR, Task};
use anyhow::Result;
use judge_files::{shell_path, shell_word};
use judge_project::{Problem, Solution};
use judge_runner::{Case, FileName, Outcome, Referee, Verdict};
use std::io::Write;
use std::path::{Path, PathBuf};

impl Report {
    /// Writes bytes that are for another program, as they are.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(std::io::stdout().write_all(bytes)?)
    }

    pub fn default_problem(&mut self, problem: &Problem) {
        self.note(&format!("using {}, which was saved last", problem.name));
    }

    pub fn solution_from_environment(&mut self, name: &str) {
        self.note(&format!("using BIN={name}, from the environment"));
    }

    pub fn created_problem(&mut self, source: &Path, cases: &Path) -> Result<()> {
        self.line(&format!("created {}", shell_path(source)))?;
        self.line(&format!("cases go in {}, as NAME.in and NAME.out", shell_path(cases)))
    }

    pub fn created_referee(
        &mut self,
        problem: &Problem,
        referee: Referee,
        source: &Path,
    ) -> Result<()> {
        self.line(&format!("created {}", shell_path(source)))?;
        if problem.metadata_string(referee.name()).is_some() {
            self.line(&format!(
                "it is not used while the manifest has the key `{}`",
                referee.name()
            ))?;
        }
        if referee == Referee::Interactor {
            let cases = shell_path(&problem.testdata());
            self.line(&format!("cases go in {cases}, as NAME.in, which the interactor reads"))?;
        }
        Ok(())
    }

    pub fn no_longer_skipped(&mut self, problem: &Problem) -> Result<()> {
        self.line(&format!("`make test` no longer skips {}", problem.name))
    }

    /// Each of the new `examples` comes after its role.
    pub fn created_stress_examples(&mut self, examples: &[(&str, PathBuf)]) {
        self.note("error: fill in these new files, then run this again");
        for (role, path) in examples {
            let work = match *role {
                GENERATOR => "print one valid input, within the problem's constraints",
                _ => "solve the problem the slow, sure way, or leave it as it is",
            };
            self.note(&format!("  {}: {work}", shell_path(path)));
        }
    }

    pub fn ask_for_input(&mut self) {
        self.note("type or paste the input, and end it with Ctrl-D");
    }

    /// `old` is where the file that had this name is now.
    pub fn saved(&mut self, file: &Path, old: Option<&Path>) -> Result<()> {
        let old = old.map(|old| format!("; the old one is now {}", shell_path(old)));
        self.line(&format!("saved as {}{}", shell_path(file), old.unwrap_or_default()))
    }

    pub fn saved_already(&mut self, file: &Path) -> Result<()> {
        self.line(&format!("{} has that already", shell_path(file)))
    }

    pub fn nothing_saved(&mut self) {
        self.note("nothing was saved, since the run was not clean");
    }

    /// Gives a verdict, with all that the programs have printed.
    pub fn whole_outcome(
        &mut self,
        task: &Task,
        case: &Case,
        outcome: &Outcome,
        kept: &Kept,
    ) -> Result<()> {
        let score = outcome.score.map(|score| words::score(score, None)).unwrap_or_default();
        let lines = Explanation::new(outcome, Detail::Whole, kept).of_outcome();
        self.print(&words::entry(&label_of(task, case), outcome, &score, &lines))
    }

    /// Shows what the solution has printed, with no verdict.
    pub fn whole_output(&mut self, outcome: &Outcome, kept: &Kept) -> Result<()> {
        self.print(&(Explanation::new(outcome, Detail::Whole, kept).of_output().join("\n") + "\n"))
    }

    pub fn way_to_accept(&mut self, solution: &Solution, case: &Case) -> Result<()> {
        let accept = rerun::make(solution, "accept");
        self.line(&format!("if that is right: {accept} CASE={}", shell_word(&case.name)))
    }

    pub fn allowed(&mut self, problem: &Problem, keys: &[Key]) -> Result<()> {
        if keys.is_empty() {
            return self.line(&format!(
                "{}: every case passes as it is, so nothing was written",
                problem.name
            ));
        }
        let manifest = shell_path(&problem.folder.join("Cargo.toml"));
        self.line(&format!("wrote {} to {manifest}; every case now passes", words::keys(keys)))
    }

    pub fn nothing_to_allow(&mut self, task: &Task, case: &str, verdict: Verdict) -> Result<()> {
        let (label, code) = (task.label(), verdict.code());
        self.line(&format!("{label}/{case} is {code} under any comparison, so nothing was written"))
    }

    pub fn no_output_file(&mut self, name: &FileName) {
        self.warn(&format!("the solution wrote no {}", name.as_str()));
    }

    pub fn editor_failed(&mut self, error: &anyhow::Error) {
        self.note(format!("warning: OPEN: {error:#}").trim_end());
    }
}
