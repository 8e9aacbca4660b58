//! Runs the steps of bundling in their order.

use crate::cargo::Cargo;
use crate::check::{self, DoesNotCompile};
use crate::dead_code::remove_dead_code;
use crate::draft::Drafter;
use crate::load::Loader;
use crate::nest::Nesting;
use crate::options::Options;
use crate::prune::Granularity;
use crate::refusal::Refusal;
use crate::remedies::UsedCrates;
use crate::resolve::{Crate, CrateGraph};
use crate::reuse::{self, CutStore};
use crate::rustc::{Compiler, FILE_NAME, Goal};
use crate::source::Source;
use crate::syntax::Tokens;
use crate::{editions, format, parallel, target_dependencies, warnings};
use anyhow::{Error, Result, anyhow};
use judge_shared::{BundleSummary, Origins, Progress};
use std::time::Duration;

/// A usual solution is bundled before any progress is shown.
const PROGRESS_DELAY: Duration = Duration::from_secs(2);

/// Returns the package that `options` name as the text of one file. Notes go to stderr, and
/// `summary` is filled in also after a failure.
///
/// # Errors
///
/// Fails if the package does not compile, needs code that cannot be inlined, or is too large.
pub fn bundle(options: &Options, summary: &mut BundleSummary) -> Result<String> {
    let progress = Progress::start(PROGRESS_DELAY);
    progress.set("asking cargo for the dependencies");
    let cargo = Cargo::for_package(&options.package, &options.workspace)?;
    let graph = CrateGraph::resolve(
        cargo,
        options.bin.as_deref(),
        &options.settings,
        &mut summary.warnings,
    )?;
    let mut loader = Loader::new(&graph);
    // The main thread's stack is too small for deeply nested code.
    let ((), result) =
        parallel::join(|| (), || bundle_graph(&graph, &mut loader, options, summary, &progress));
    summary.files = graph.crates.iter().flat_map(Crate::files).collect();
    result.map_err(|error| {
        progress.set("looking for the cause of an error");
        explain(error, &graph, &UsedCrates::new(&graph, loader.named_crates()))
    })
}

/// The most helpful form of `error`.
fn explain(error: Error, graph: &CrateGraph, used: &UsedCrates) -> Error {
    if let Some(refusal) = error.downcast_ref::<Refusal>() {
        let remedy = refusal.package.as_ref().and_then(|package| used.remedy_for(package));
        return remedy.map(|remedy| refusal.with_remedy(&remedy).into()).unwrap_or(error);
    }
    // If the package itself is broken, cargo's message is better: it names the user's own files.
    if let Some(error) = graph.cargo.compile_error(&graph.solution().target.name) {
        return error;
    }
    let package = error.downcast_ref::<DoesNotCompile>().and_then(|error| error.package.as_ref());
    let Some(package) = package else { return error };
    let advice =
        editions::advice_on_error_in(graph, package).into_iter().chain(used.remedy_for(package));
    anyhow!(advice.fold(error.to_string(), |message, line| format!("{message}\n{line}")))
}

fn bundle_graph(
    graph: &CrateGraph,
    loader: &mut Loader,
    options: &Options,
    summary: &mut BundleSummary,
    progress: &Progress,
) -> Result<String> {
    let compiler =
        &Compiler::new(graph, options.compile_to.as_deref(), options.check_rust_version)?;
    progress.set("reading the libraries");
    loader.load()?;
    let (file, nesting) = smallest_file(Drafter { graph, compiler, loader, progress })?;
    progress.set("building the file");
    let file = check::compile_and_fix(compiler, &nesting, file, Goal::Program)?;
    let tokens = Tokens::of(&file)?;
    target_dependencies::refuse_dependencies_of_one_system(graph, &nesting, &tokens)?;
    warnings::check(graph, compiler, &tokens, summary)?;
    let path = compiler.scratch().join(FILE_NAME);
    summary.origins =
        Origins { file: path.to_string_lossy().into(), lines: file.location_of_each_line() };
    Ok(file.text)
}

/// The file with as little of the libraries as the site's limit calls for.
fn smallest_file(mut drafter: Drafter) -> Result<(Source, Nesting)> {
    let Drafter { graph, progress, .. } = drafter;
    let store = CutStore::new(graph, drafter.loader.sources());
    let last_cut = store.read();
    let mut draft =
        drafter.pruned(last_cut.as_ref().map_or(Granularity::Items, |last| last.granularity))?;
    if let Some(last_cut) = last_cut {
        progress.set("trying the last bundle's libraries");
        if let Ok(file) = reuse::with_last_cut(&drafter, &draft, last_cut) {
            return Ok((file, draft.nesting));
        }
    }
    if draft.granularity != Granularity::Items {
        draft = drafter.pruned(Granularity::Items)?;
    }
    let draft = drafter.first_that_compiles(draft)?;
    let cut = remove_dead_code(&drafter, &draft)?;
    let file = format::fit(graph, &draft.nesting, cut.clone())?;
    store.write(&draft, &cut)?;
    Ok((file, draft.nesting))
}
