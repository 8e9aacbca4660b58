//! The arguments of the commands that build and run one solution.

use crate::programs::Programs;
use anyhow::Result;
use judge_project::{Problem, Profile};
use judge_runner::CommandLine;

/// Which solution to run, and how to build it.
#[derive(clap::Args)]
pub struct SolutionFlags {
    /// [default: the one whose source was saved last]
    pub problem: Option<String>,
    /// Run src/bin/NAME.rs, in place of the main solution
    #[arg(long, visible_alias = "bin", value_name = "NAME")]
    pub solution: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
}

impl SolutionFlags {
    /// Returns the problem's programs, and the solution among them.
    pub fn build(&self, problem: &Problem) -> Result<(Programs, CommandLine)> {
        let programs =
            Programs::build_with_warnings(problem, &[], Profile::for_debug_flag(self.debug))?;
        let solution =
            programs.solution(problem).map_err(|failure| failure.into_error(&problem.label()))?;
        Ok((programs, solution))
    }
}
