//! The compilers that a file is given to: cargo's own rustc, the site's, and clippy.

use crate::cargo::{Build, PackageId};
use crate::command;
use crate::resolve::CrateGraph;
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, OnceLock};

/// Gives each compiler's command, with the flags that link the external crates that a file names.
///
/// The external crates are built once, for the first version of the file. A later version names no
/// further crates, so the same flags serve for it.
pub struct Toolchain<'a> {
    graph: &'a CrateGraph,
    own_flags: Mutex<Option<Vec<String>>>,
    /// The site's rustc, and its flags once known. The flags are `None` if it cannot build the
    /// external crates.
    of_site: Option<(PathBuf, OnceLock<Option<Vec<String>>>)>,
    /// The site's version of Rust, if that is to be checked and differs from cargo's version.
    pub other_version: Option<&'a str>,
}

impl<'a> Toolchain<'a> {
    pub fn new(graph: &'a CrateGraph, checks_rust_version: bool) -> Self {
        let own = graph.rustc_version.lines().find_map(|line| line.strip_prefix("release: "));
        let own_release = own.filter(|own| !own.contains('-')).map(release_of);
        let on_site =
            graph.solution().package.rust_version.as_deref().filter(|_| checks_rust_version);
        let other_version = on_site.filter(|&version| Some(release_of(version)) != own_release);
        let of_site = other_version.and_then(|version| installed_rustc(graph, version));
        let of_site = of_site.map(|path| (path, OnceLock::new()));
        Self { graph, own_flags: Mutex::new(None), of_site, other_version }
    }

    pub fn own_rustc(&self, file: &Source) -> Result<Command> {
        self.with_own_flags(self.graph.cargo.rustc(), file)
    }

    pub fn sites_rustc(&self, file: &Source) -> Option<Command> {
        let (path, flags) = self.of_site.as_ref()?;
        let target = self.graph.target_folder.join("sites-rust");
        let build = |packages: &[&PackageId]| {
            self.graph.cargo.build_libraries_with(packages, path, &target)
        };
        let mut rustc = self.graph.cargo.program(path);
        rustc.args(flags.get_or_init(|| self.extern_flags(file, &build).ok()).as_ref()?);
        Some(rustc)
    }

    pub fn with_own_flags(&self, mut compiler: Command, file: &Source) -> Result<Command> {
        let mut flags = self.own_flags.lock().expect("no holder panics");
        if flags.is_none() {
            *flags =
                Some(self.extern_flags(file, &|packages| {
                    self.graph.cargo.build_libraries(packages, &[])
                })?);
        }
        compiler.args(flags.iter().flatten());
        Ok(compiler)
    }

    fn extern_flags(
        &self,
        file: &Source,
        build: &dyn Fn(&[&PackageId]) -> Result<Build>,
    ) -> Result<Vec<String>> {
        let named = self.graph.external_crates_named_in(&Tokens::of(file)?);
        if named.is_empty() {
            return Ok(Vec::new());
        }
        Ok(build(&Vec::from_iter(named.values()))?.extern_flags(&named))
    }
}

/// The path of this version's rustc, if rustup has it already. Nothing is downloaded.
fn installed_rustc(graph: &CrateGraph, version: &str) -> Option<PathBuf> {
    let rustup =
        |arguments: &[&str]| command::stdout(graph.cargo.program("rustup").args(arguments)).ok();
    let toolchains = rustup(&["toolchain", "list"])?;
    let mut names = toolchains.lines().filter_map(|line| line.split_whitespace().next());
    let name = names.rfind(|name| release_of(name) == release_of(version))?;
    Some(rustup(&["which", "--toolchain", name, "rustc"])?.trim_end().into())
}

/// The first two numbers of a name such as `1.75.0-x86_64-unknown-linux-gnu`.
fn release_of(name: &str) -> Vec<&str> {
    name.split(['.', '-']).take(2).collect()
}
