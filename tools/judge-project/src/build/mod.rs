//! Builds problems in as few cargo calls as it can, and tells which of them failed and why.
//!
//! One problem is built in a mirror of its own. Several are built in the real workspace, and if
//! cargo cannot load that, they are split into smaller mirrors until each broken one stands alone.

mod call;
mod compilation;
mod dep_info;
mod freshness;
mod messages;
mod mirror;
mod missing;
mod profile;
mod root;

pub use call::BuildRequest;
pub use compilation::{Compilation, Language};
pub use missing::MissingCrate;
pub use profile::Profile;
pub use root::BuildRoot;

use crate::manifest::Target;
use crate::problem::Problem;
use crate::solution::Solution;
use anyhow::{Error, Result, anyhow};
use call::{Call, CallResult};
use judge_files::{Inputs, PinnedFile};
use messages::Messages;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

/// Why a program was not built, in the compiler's or cargo's words.
pub enum BuildFailure {
    /// The compiler rejected the program, or a library that it uses.
    CompileError(String),
    /// Cargo cannot read a manifest, or cannot get a dependency.
    CannotLoad(String),
    /// The compiler for another language cannot be started.
    CannotStart(String),
}

impl BuildFailure {
    /// Returns an error about `subject`, such as "the checker".
    pub fn into_error(self, subject: &str) -> Error {
        match self {
            Self::CompileError(message) => anyhow!("{subject} does not compile\n{message}"),
            Self::CannotStart(message) => anyhow!("cannot build {subject}: {message}"),
            Self::CannotLoad(message) => anyhow!("cargo cannot load {subject}\n{message}"),
        }
    }
}

/// The result of building some problems. One problem's failure does not affect the others.
#[derive(Default)]
pub struct Build {
    /// For each problem's folder, cargo's messages, or its complaint if it cannot load the problem.
    results: BTreeMap<PathBuf, Result<Rc<Messages>, String>>,
}

impl Build {
    /// Runs cargo, and calls `on_progress` with the number of targets that are done so far.
    pub fn run(
        requests: &[BuildRequest],
        profile: Profile,
        on_progress: &mut dyn FnMut(usize),
    ) -> Result<Self> {
        let mut builder = Builder { build: Self::default(), profile, on_progress };
        let shared_names = shared_program_names(requests);
        let mut together = Vec::new();
        for request in requests {
            let is_shared = |name: &String| shared_names.contains(name);
            if let Some(complaint) = request.solution.problem.name_clash() {
                builder.store(&[request], Err(complaint));
            } else if is_shared(&request.solution.binary())
                || request.examples.iter().any(is_shared)
            {
                builder.build_isolated(&[request])?;
            } else {
                together.push(request);
            }
        }
        match together.len() {
            0 => {}
            1 => builder.build_isolated(&together)?,
            _ => builder.build_together(&together)?,
        }
        Ok(builder.build)
    }

    pub fn solution(&self, solution: &Solution) -> Result<PinnedFile, BuildFailure> {
        self.executable(&solution.problem, &solution.binary())
    }

    /// Returns the problem's binary or example with this name.
    pub fn executable(&self, problem: &Problem, target: &str) -> Result<PinnedFile, BuildFailure> {
        let messages = self.messages(problem).map_err(BuildFailure::CannotLoad)?;
        messages.executable(&problem.folder, target).map_err(BuildFailure::CompileError)
    }

    /// Returns what a solution and its examples were built from, if they were built alone.
    pub fn inputs(&self, solution: &Solution) -> Option<&Inputs> {
        self.messages(&solution.problem)
            .ok()
            .filter(|_| self.results.len() == 1)
            .map(|messages| &messages.inputs)
    }

    /// Returns the crates that the problem's own programs name, and that its manifest lacks.
    pub fn missing_crates(&self, problem: &Problem) -> BTreeSet<MissingCrate> {
        let missing =
            self.messages(problem).map(|messages| messages.missing_crates(&problem.folder));
        missing.unwrap_or_default()
    }

    /// Returns the solution's warnings as `FILE:LINE: TEXT`, unless there are errors to read first.
    pub fn warnings(&self, solution: &Solution) -> &[String] {
        let Ok(messages) = self.messages(&solution.problem) else { return &[] };
        messages.warnings(&solution.problem.folder, &solution.binary())
    }

    fn messages(&self, problem: &Problem) -> Result<&Messages, String> {
        match self.results.get(&problem.folder) {
            Some(result) => result.as_deref().map_err(String::clone),
            None => Err(format!("{} was not built", problem.name)),
        }
    }
}

/// Returns the names that several problems give to a program. Cargo puts all programs in one
/// folder, so those problems cannot be built together.
fn shared_program_names(requests: &[BuildRequest]) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    let mut shared = BTreeSet::new();
    for problem in requests.iter().map(|request| &request.solution.problem) {
        for Target { name, .. } in problem.binaries().into_iter().chain(problem.examples()) {
            shared.extend(seen.replace(name));
        }
    }
    shared
}

/// A build in progress.
struct Builder<'a> {
    build: Build,
    profile: Profile,
    on_progress: &'a mut dyn FnMut(usize),
}

impl Builder<'_> {
    fn build_together(&mut self, requests: &[&BuildRequest]) -> Result<()> {
        match self.call(&BuildRoot::whole(&problems_of(requests))?, requests)? {
            Err(complaint) => self.build_in_parts(requests, &complaint)?,
            result => self.store(requests, result),
        }
        Ok(())
    }

    fn build_isolated(&mut self, requests: &[&BuildRequest]) -> Result<()> {
        let problems = problems_of(requests);
        match self.call(&BuildRoot::isolated(&problems)?, requests)? {
            Err(complaint) if requests.len() > 1 => self.build_in_parts(requests, &complaint)?,
            // Code may reach a file by a relative path that exists only in the real workspace, so
            // the build is repeated there.
            Ok(messages) if messages.blames_mirror => {
                let result = self.call(&BuildRoot::whole(&problems)?, requests)?;
                self.store(requests, result.or(Ok(messages)));
            }
            result => self.store(requests, result),
        }
        Ok(())
    }

    /// Builds alone each problem that cargo's complaint names, and the others in two halves, which
    /// finds any further broken ones.
    fn build_in_parts(&mut self, requests: &[&BuildRequest], complaint: &str) -> Result<()> {
        let is_named = |request: &&BuildRequest| {
            let folder = request.solution.problem.folder.display();
            ['/', '`', ')'].iter().any(|end| complaint.contains(&format!("{folder}{end}")))
        };
        let (named, rest): (Vec<_>, Vec<_>) = requests.iter().copied().partition(is_named);
        let half = rest.len().div_ceil(2).max(1);
        for part in named.chunks(1).chain(rest.chunks(half)) {
            self.build_isolated(part)?;
        }
        Ok(())
    }

    fn call(&mut self, root: &BuildRoot, requests: &[&BuildRequest]) -> Result<CallResult> {
        Call { root, requests, profile: self.profile, on_progress: self.on_progress }.run()
    }

    fn store(&mut self, requests: &[&BuildRequest], result: CallResult) {
        let result = result.map(Rc::new);
        for request in requests {
            self.build.results.insert(request.solution.problem.folder.clone(), result.clone());
        }
    }
}

fn problems_of<'a>(requests: &[&BuildRequest<'a>]) -> Vec<&'a Problem<'a>> {
    requests.iter().map(|request| &request.solution.problem).collect()
}
