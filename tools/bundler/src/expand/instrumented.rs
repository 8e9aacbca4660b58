//! Builds a copy of a procedural macro crate in which each macro records its output.
//!
//! Only the root file is changed. The compiled copy is cached in `target/bundler-macros/`.

use crate::cargo::Build;
use crate::command;
use crate::load::MacroKind;
use crate::resolve::{Crate, CrateGraph};
use crate::source::{Edits, Source};
use crate::syntax::{Token, Tokens};
use anyhow::{Context, Result};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The module `bundler_recorder`, which is appended to the crate's root file.
const RECORDER: &str = include_str!("recorder.rs.in");

/// The path of the instrumented library for `krate`, which is built unless it is in the cache.
pub fn build(graph: &CrateGraph, krate: &Crate) -> Result<PathBuf> {
    let id = &krate.package.id;
    let root = instrument(&krate.read_root()?)?;
    // Only cargo knows whether the user has changed one of a local crate's files.
    let original = if krate.is_local() { Some(build_original(graph, krate)?) } else { None };
    let built = original.as_ref().and_then(|build| build.library(id)?.filenames.first());
    let built_at = built.map(|file| fs::metadata(file)?.modified()).transpose()?;
    // The key covers everything that the instrumented library depends on.
    let key = judge_files::digest((
        id,
        &krate.features,
        &krate.linked_packages,
        &graph.rustc_version,
        &root,
        built_at,
    ));
    let folder = graph.target_folder.join("bundler-macros");
    let library = folder.join(format!("{DLL_PREFIX}{}-{key}{DLL_SUFFIX}", krate.target.name));
    if library.exists() {
        return Ok(library);
    }
    let original = match original {
        Some(build) => build,
        None => build_original(graph, krate)?,
    };
    let temporary = tempfile::tempdir()?;
    let compiled = compile(graph, krate, &root, &original, temporary.path())?;
    // The library is renamed into place, so that another bundler never loads half of it.
    judge_files::replace(&library, fs::read(compiled)?)?;
    Ok(library)
}

/// Sets those of cargo's environment variables for `krate` that macros are known to read.
pub fn set_cargo_variables(rustc: &mut Command, krate: &Crate) {
    let package = &krate.package;
    rustc.env("CARGO_MANIFEST_DIR", krate.folder());
    rustc.env("CARGO_CRATE_NAME", krate.target.name.replace('-', "_"));
    rustc.env("CARGO_PKG_NAME", &package.name);
    rustc.env("CARGO_PKG_VERSION", &package.version);
    // A version can go on after its three numbers, as in `1.2.3-beta+build`.
    let numbers = package.version.split(['.', '-', '+']);
    for (part, number) in ["MAJOR", "MINOR", "PATCH"].into_iter().zip(numbers) {
        rustc.env(format!("CARGO_PKG_VERSION_{part}"), number);
    }
}

/// The text of the crate's root file, with the body of each macro passed to the recorder.
fn instrument(root: &Source) -> Result<String> {
    let mut edits = Edits::default();
    for attribute in Tokens::of(root)?.all().filter_map(Token::as_attribute) {
        if MacroKind::declared_by(attribute).is_some()
            && let Some(body) = attribute.hash.find_onwards("{")
        {
            // Inside a closure, a `return` in the body leads to the recorder too.
            edits.insert(body.start(), "{ crate::bundler_recorder::run(move || ");
            edits.insert(body.end(), ") }");
        }
    }
    Ok(root.edited(edits)?.text + RECORDER)
}

/// Has cargo build the unchanged crate, for the sake of its dependencies and its build script.
fn build_original(graph: &CrateGraph, krate: &Crate) -> Result<Build> {
    // Cargo optimises a package that it is asked for by name, which would be wasted here.
    let specification = format!("{}@{}", krate.package.name, krate.package.version);
    let unoptimised = format!("--config=profile.release.package.'{specification}'.opt-level=0");
    graph.cargo.build_libraries(&[&krate.package.id], &[unoptimised])
}

/// Compiles the crate with `root` in place of its root file. Returns the library's path in `folder`.
fn compile(
    graph: &CrateGraph,
    krate: &Crate,
    root: &str,
    original: &Build,
    folder: &Path,
) -> Result<PathBuf> {
    let id = &krate.package.id;
    let artifact = original.library(id).context("cargo did not build a macro's crate")?;
    let root_file = folder.join("lib.rs");
    let library = folder.join("instrumented");
    fs::write(&root_file, root)?;

    // With the root on stdin, rustc finds the crate's other files in the folder where it runs. rustup
    // could choose another toolchain there, so the solution's own rustc is started by its path.
    let sysroot = command::stdout(graph.cargo.rustc().arg("--print=sysroot"))?;
    let mut rustc = Command::new(Path::new(sysroot.trim()).join("bin/rustc"));
    rustc.current_dir(krate.target.src_path.with_file_name("")).stdin(File::open(root_file)?);
    rustc.args(["-", "--crate-type=proc-macro", "--extern=proc_macro", "--cap-lints=allow"]);
    rustc.args(["--crate-name", &krate.target.name, "--edition", &krate.edition().to_string()]);
    for feature in &artifact.features {
        rustc.arg(format!("--cfg=feature={feature:?}"));
    }
    rustc.args(original.extern_flags(&krate.linked_packages)).arg("-o").arg(&library);
    set_cargo_variables(&mut rustc, krate);
    if let Some(script) = original.script(id) {
        for cfg in &script.cfgs {
            rustc.arg(format!("--cfg={cfg}"));
        }
        rustc.envs(script.env.clone()).env("OUT_DIR", &script.out_dir);
    }
    command::stdout(&mut rustc)
        .with_context(|| format!("cannot build the macros of {}", krate.package.name))?;
    Ok(library)
}
