//! Makes the first file that compiles: the crates, joined and pruned by name.

use crate::check::{self, DoesNotCompile};
use crate::expand::PendingCalls;
use crate::load::{Loader, methods_in_external_macros};
use crate::nest::{self, Nesting};
use crate::prune::{self, Granularity, ItemTree};
use crate::remedies::UsedCrates;
use crate::resolve::CrateGraph;
use crate::rustc::{Compiler, Goal};
use crate::source::Source;
use crate::syntax::Tokens;
use crate::{editions, format, parallel};
use anyhow::{Result, bail};
use judge_shared::Progress;

/// rustc's own limit on macros whose output calls macros.
const MAX_EXPANSION_ROUNDS: usize = 128;

/// The crates as one file, and where each is in that file.
pub struct Draft {
    pub file: Source,
    pub nesting: Nesting,
    pub granularity: Granularity,
    /// Whether the editions' lints have changed the file.
    pub has_lint_fixes: bool,
}

/// What the drafts of one bundle are made with.
pub struct Drafter<'a, 'graph> {
    pub graph: &'a CrateGraph,
    pub compiler: &'a Compiler<'a>,
    pub loader: &'a mut Loader<'graph>,
    pub progress: &'a Progress,
}

impl Drafter<'_, '_> {
    /// Joins and prunes the loaded crates. Pruning and expansion take turns, because only the macros
    /// that are reached should run, and their output can reach more code.
    pub fn pruned(&mut self, granularity: Granularity) -> Result<Draft> {
        let graph = self.graph;
        for round in 0..MAX_EXPANSION_ROUNDS {
            self.progress.set("pruning the libraries");
            let (joined, mut nesting) = nest::join_crates(graph, self.loader.sources())?;
            let tokens = Tokens::of(&joined)?;
            if self.loader.sources().len() > 1 {
                nesting.external_methods = methods_in_external_macros(graph, &tokens);
            }
            let tree = ItemTree::new(&tokens, &nesting)?;
            let kept = prune::find_kept(&tree, granularity);
            if let Some(refusal) = UsedCrates::new(graph, kept.crates(&tree)).refuse_getrandom() {
                bail!(refusal);
            }
            let calls = PendingCalls::among(graph, &kept.proc_macro_references, round == 0)?;
            if !calls.is_empty() {
                self.progress.set("running procedural macros");
                calls.expand(self.loader, self.compiler.scratch())?;
                continue;
            }
            let file = format::tidy(graph, &nesting, &prune::keep_only(&kept, &tree, &joined)?)?;
            let file = editions::rewrite(graph, &nesting, file)?;
            return Ok(Draft { file, nesting, granularity, has_lint_fixes: false });
        }
        bail!("procedural macros call each other over {MAX_EXPANSION_ROUNDS} deep")
    }

    /// The first draft that compiles, from the `smallest` on. Pruning reads names and not types, so
    /// it can miss what only inference or a macro reaches.
    pub fn first_that_compiles(&mut self, smallest: Draft) -> Result<Draft> {
        let error = match self.compiled(smallest) {
            Err(error) if error.is::<DoesNotCompile>() && self.loader.sources().len() > 1 => error,
            result => return result,
        };
        match self.pruned(Granularity::InferredImpls).and_then(|draft| self.compiled(draft)) {
            Err(error) if error.is::<DoesNotCompile>() => {}
            result => return result,
        }
        let whole = self
            .pruned(Granularity::Crates)
            .and_then(|draft| self.compiled(draft))
            .or(Err(error))?;
        self.progress
            .print("note: the pruned file did not compile, so it keeps whole libraries, less what rustc calls unused".into());
        Ok(whole)
    }

    fn compiled(&self, draft: Draft) -> Result<Draft> {
        let (Self { graph, compiler, .. }, Draft { file, nesting, .. }) = (self, &draft);
        self.progress.set("compiling the pruned file");
        // The compiler remembers its last results, so this asks for what the next step will need.
        let has_libraries = nesting.wrapper_in(&Tokens::of(file)?).is_some();
        let goal = if has_libraries { Goal::Lints } else { Goal::Program };
        // The lints seldom change anything, so the file is compiled meanwhile.
        let (migrated, _) = parallel::join(
            || editions::apply_lints(graph, compiler, nesting, file),
            || compiler.compile(file, goal).is_ok(),
        );
        let migrated = migrated?;
        let has_lint_fixes = migrated.text != file.text;
        let file = check::compile_and_fix(compiler, nesting, migrated, goal)?;
        Ok(Draft { file, has_lint_fixes, ..draft })
    }
}
