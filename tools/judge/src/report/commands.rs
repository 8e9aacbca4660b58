//! What the smaller commands say: those that create files, add a case, or list problems.

use super::excerpt::Detail;
use super::explanation::Explanation;
use super::judging::label_of;
use super::{Report, rerun, words};
use crate::judging::Kept;
use crate::scaffold::Key;
use crate::sites::Site;
use crate::task::{GENERATOR, Task};
use anyhow::{Error, Result, anyhow};
use judge_files::{shell_path, shell_word};
use judge_project::{Problem, Solution};
use judge_runner::locate::Doubt;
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

    pub fn created_problem(
        &mut self,
        problem: &Problem,
        site: &Site,
        is_site_by_name: bool,
    ) -> Result<()> {
        let solution = problem.main_solution();
        self.line(&format!("created {}", shell_path(&solution.source())))?;
        if let Some(name) = site.name.as_ref().filter(|_| is_site_by_name) {
            self.line(&format!("its site is {name}, going by its name; SITE= names another"))?;
        }
        self.line(&match site.facts.no_input {
            true => format!(
                "it has one empty case, so `{}` shows what it prints",
                rerun::make(&solution, "test")
            ),
            false => format!("to add a sample and its answer: {}", rerun::make(&solution, "case")),
        })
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
                "this file is not used while Cargo.toml has the key `{}`",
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

    /// `examples` has the role and the path of each new file.
    pub fn created_stress_examples(&mut self, examples: &[(&str, PathBuf)]) {
        self.note("error: fill in these new files, then run this again");
        for (role, path) in examples {
            let work = match *role {
                GENERATOR => "print one valid input, within the problem's constraints",
                _ => "solve the problem the slow, sure way (optional)",
            };
            self.note(&format!("  {}: {work}", shell_path(path)));
        }
    }

    pub fn ask_for_input(&mut self) {
        self.note("type or paste the input, and end it with Ctrl-D");
    }

    pub fn ask_for_answer(&mut self) {
        self.note("type or paste the answer, if you have it, and end it with Ctrl-D");
    }

    /// `old` is the new path of the file that `file` has replaced.
    pub fn saved(&mut self, file: &Path, old: Option<&Path>) -> Result<()> {
        let old = old.map(|old| format!("; the old one is now {}", shell_path(old)));
        self.line(&format!("saved as {}{}", shell_path(file), old.unwrap_or_default()))
    }

    pub fn saved_already(&mut self, file: &Path) -> Result<()> {
        self.line(&format!("{} has this output already", shell_path(file)))
    }

    pub fn nothing_saved(&mut self) {
        self.note("nothing was saved, since the solution crashed or broke a limit");
    }

    /// Gives a verdict, with what the programs have printed.
    pub fn outcome(
        &mut self,
        task: &Task,
        case: &Case,
        outcome: &Outcome,
        kept: &Kept,
    ) -> Result<()> {
        let score = outcome.score.map(|score| words::score(score, None)).unwrap_or_default();
        let lines = Explanation::new(outcome, Detail::Long, kept)
            .of_outcome()
            .lines_within(self.room(), rerun::see_all(task, case));
        self.print(&words::entry(&label_of(task, case), outcome, &score, &lines))
    }

    /// Shows what the solution has printed, with no verdict.
    pub fn output(
        &mut self,
        task: &Task,
        case: &Case,
        outcome: &Outcome,
        kept: &Kept,
    ) -> Result<()> {
        let block = Explanation::new(outcome, Detail::Long, kept).of_output();
        self.print(&(block.lines_within(self.room(), rerun::see_all(task, case)).join("\n") + "\n"))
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

    pub fn allowed_any(&mut self, problem: &Problem) -> Result<()> {
        let manifest = shell_path(&problem.folder.join("Cargo.toml"));
        self.line(&format!("{manifest} now has compare = \"none\""))?;
        self.line("any output now passes; a crash or a broken limit still fails")
    }

    pub fn nothing_to_allow(&mut self, task: &Task, case: &str, verdict: Verdict) -> Result<()> {
        let (label, code) = (task.label(), verdict.code());
        self.line(&format!("nothing was written: {label}/{case} is {code}, and not only for its letter case, whitespace or last digits"))
    }

    pub fn no_output_file(&mut self, name: &FileName) {
        self.warn(&format!("the solution wrote no {}", name.as_str()));
    }

    pub fn editor_failed(&mut self, error: &anyhow::Error) {
        self.note(format!("warning: OPEN: {error:#}").trim_end());
    }
}

/// Returns the error of `judge case --from`, for a case in which no test is known to fail.
pub fn no_test_named(case: &Case, outcome: &Outcome, doubt: Doubt) -> Error {
    anyhow!(
        "{} is {}, and no test of it can be named: {}",
        case.name,
        outcome.verdict().code(),
        words::doubt(doubt)
    )
}
