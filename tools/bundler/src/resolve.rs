//! Finds the crates that make up one binary, with the versions and features that cargo chose.

use crate::cargo::{Cargo, Edition, Features, Metadata, Node, Package, PackageId, Target};
use crate::graph::reachable;
use crate::parallel;
use crate::settings::{KeptCrate, Settings};
use crate::source::Source;
use crate::syntax::{Tokens, crates_named_at};
use anyhow::{Context, Result, bail, ensure};
use judge_shared::solution_among;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// An index into [`CrateGraph::crates`].
pub type CrateId = usize;
/// The binary that is being bundled.
pub const SOLUTION: CrateId = 0;

/// The solution and the libraries that it depends on, directly or not.
pub struct CrateGraph {
    pub cargo: Cargo,
    pub settings: Settings,
    /// The solution, and every library that may be inlined.
    pub crates: Vec<Crate>,
    /// The libraries that `--keep` leaves to the site, by their names in code.
    pub external_crates: BTreeMap<String, PackageId>,
    /// For each external crate, its own library and the libraries whose macros it may re-export.
    pub external_sources: HashMap<PackageId, Vec<Target>>,
    /// A warning for each external crate of which the site has another version, with the crate's
    /// name in code.
    pub version_mismatches: BTreeMap<String, String>,
    /// What `rustc -vV` prints.
    pub rustc_version: String,
    pub target_folder: PathBuf,
}

/// The solution or one of its libraries.
pub struct Crate {
    pub package: Package,
    pub target: Target,
    pub features: BTreeSet<String>,
    /// The crate's dependencies, by the names that its code uses. A procedural macro crate has none
    /// here, because its own code is never inlined.
    pub dependencies: BTreeMap<String, Dependency>,
    /// The packages that rustc needs to compile this crate, by the names that its code uses.
    pub linked_packages: BTreeMap<String, PackageId>,
    /// The files that have been read or looked for, if the crate is local.
    files: Mutex<BTreeSet<PathBuf>>,
}

/// Where the bundle gets a dependency from.
#[derive(Clone, PartialEq)]
pub enum Dependency {
    /// The dependency's source is copied into the bundle.
    Inlined(CrateId),
    /// The site supplies the dependency, under this name.
    External(String),
}

impl Dependency {
    /// The crate, unless it is external.
    pub fn inlined(&self) -> Option<CrateId> {
        match self {
            Self::Inlined(id) => Some(*id),
            Self::External(_) => None,
        }
    }
}

impl Crate {
    pub fn edition(&self) -> Edition {
        self.target.edition
    }

    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("")
    }

    /// Reads the crate's root file, such as `lib.rs`.
    pub fn read_root(&self) -> Result<Source> {
        self.read_file(&self.target.src_path)
    }

    /// Reads one of the crate's files. Messages call it `package/src/name.rs`, which keeps the
    /// user's own folders out of the bundle.
    pub fn read_file(&self, path: &Path) -> Result<Source> {
        self.note_file(path);
        let relative = match path.strip_prefix(self.folder()) {
            Ok(inside_package) => inside_package,
            Err(_) => path.file_name().map_or(path, Path::new),
        };
        Source::read(path, &format!("{}/{}", self.package.name, relative.display()))
    }

    /// Notes that the bundle depends on this file, or on its absence.
    pub fn note_file(&self, path: &Path) {
        if self.is_local() {
            self.files.lock().expect("no holder panics").insert(path.into());
        }
    }

    /// The files that were given to [`Self::note_file`].
    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.files.lock().expect("no holder panics").clone()
    }

    /// Whether the crate is named by path, and so is the user's to edit.
    pub fn is_local(&self) -> bool {
        self.package.source.is_none()
    }

    /// `getrandom`, which seeds `rand`, is never inlined: its code differs with each operating system.
    pub fn is_getrandom(&self) -> bool {
        self.package.name == "getrandom" && !self.is_local()
    }
}

impl CrateGraph {
    /// Asks cargo for the graph of the binary `bin`, or else of the package's default binary.
    /// `flags` override the settings in the package's manifest.
    pub fn resolve(
        cargo: Cargo,
        bin: Option<&str>,
        flags: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        // The two cargo commands run side by side, since each takes a noticeable time.
        let metadata = || -> Result<_> {
            let rustc_version = cargo.rustc_version()?;
            Ok((cargo.metadata(&rustc_version)?, rustc_version))
        };
        let (answers, features) = parallel::join(metadata, || cargo.features());
        let (metadata, rustc_version) = answers?;
        let package = selected_package(&metadata, cargo.member.as_deref())?;
        for KeptCrate { name, .. } in flags.kept_crates() {
            if !metadata.packages.iter().any(|package| is_named(package, &name)) {
                warnings.push(format!("--keep {name:?} names no crate that cargo knows here"));
            }
        }
        let settings = flags.with_defaults_from(package)?;
        let mut builder = GraphBuilder {
            packages: metadata.packages.iter().map(|package| (&package.id, package)).collect(),
            nodes: metadata.resolve.nodes.iter().map(|node| (&node.id, node)).collect(),
            // This error is reported last, because the metadata explains a misspelt package better.
            features: features?,
            kept_crates: settings.kept_crates(),
            ..GraphBuilder::default()
        };
        builder.add_crate(package, selected_binary(package, bin)?);
        let external = builder.external_crates.values();
        let external_sources =
            external.map(|id| (id.clone(), builder.libraries_behind(id))).collect();
        Ok(Self {
            external_sources,
            cargo,
            settings,
            crates: builder.crates,
            external_crates: builder.external_crates,
            version_mismatches: builder.version_mismatches,
            rustc_version,
            target_folder: metadata.target_directory.clone(),
        })
    }

    pub fn solution(&self) -> &Crate {
        &self.crates[SOLUTION]
    }

    /// The [`Self::external_crates`] that `tokens` name.
    pub fn external_crates_named_in(&self, tokens: &Tokens) -> BTreeMap<String, PackageId> {
        let names: HashSet<&str> = tokens.all().flat_map(crates_named_at).collect();
        let mut named = self.external_crates.clone();
        named.retain(|name, _| names.contains(name.as_str()));
        named
    }
}

/// Walks cargo's graph depth first from the solution, and numbers the crates as it meets them.
#[derive(Default)]
struct GraphBuilder<'a> {
    packages: HashMap<&'a PackageId, &'a Package>,
    nodes: HashMap<&'a PackageId, &'a Node>,
    features: Features,
    kept_crates: Vec<KeptCrate>,
    library_ids: HashMap<&'a PackageId, CrateId>,
    crates: Vec<Crate>,
    external_crates: BTreeMap<String, PackageId>,
    version_mismatches: BTreeMap<String, String>,
}

impl<'a> GraphBuilder<'a> {
    fn add_crate(&mut self, package: &'a Package, target: &Target) -> CrateId {
        let id = self.crates.len();
        let node = self.nodes[&package.id];
        let mut linked_packages = BTreeMap::new();
        for edge in node.deps.iter().filter(|edge| edge.is_normal()) {
            linked_packages.insert(edge.name.clone(), edge.pkg.clone());
        }
        // A binary can use the library of its own package without declaring it.
        if id == SOLUTION
            && let Some(library) = library_of(package)
        {
            linked_packages.insert(library.name.clone(), package.id.clone());
        }
        self.crates.push(Crate {
            package: package.clone(),
            target: target.clone(),
            features: self.features_of(package).unwrap_or(&node.features).clone(),
            dependencies: BTreeMap::new(),
            linked_packages: linked_packages.clone(),
            files: Mutex::default(),
        });
        if target.is_proc_macro() {
            return id;
        }
        for (name, package_id) in linked_packages {
            if let Some(dependency) = self.add_dependency(self.packages[&package_id]) {
                self.crates[id].dependencies.insert(name, dependency);
            }
        }
        id
    }

    /// Returns `None` for an optional dependency that only another member of the workspace enables.
    fn add_dependency(&mut self, package: &'a Package) -> Option<Dependency> {
        let library = library_of(package)?;
        if !library.is_proc_macro() && self.features_of(package).is_none() {
            return None;
        }
        if let Some(kept) = self.kept_crates.iter().find(|kept| is_named(package, &kept.name)) {
            if let Some(on_site) = kept.version.clone().filter(|known| *known != package.version) {
                let warning = format!(
                    "the file was checked with {} {}, and the site has {on_site}",
                    package.name, package.version
                );
                self.version_mismatches.insert(warning, library.name.clone());
            }
            self.external_crates.entry(library.name.clone()).or_insert(package.id.clone());
            return Some(Dependency::External(library.name.clone()));
        }
        if !self.library_ids.contains_key(&package.id) {
            let id = self.add_crate(package, library);
            self.library_ids.insert(&package.id, id);
        }
        Some(Dependency::Inlined(self.library_ids[&package.id]))
    }

    /// The package's library and all that it depends on, apart from what procedural macros use.
    fn libraries_behind(&self, id: &PackageId) -> Vec<Target> {
        let library = |id: &PackageId| library_of(self.packages[id]);
        let dependencies_of = |id: &PackageId| {
            let is_inner = library(id).is_some_and(Target::is_proc_macro);
            self.nodes[id]
                .deps
                .iter()
                .filter(move |edge| edge.is_normal() && !is_inner)
                .map(|edge| &edge.pkg)
        };
        reachable([id], dependencies_of).into_iter().filter_map(library).cloned().collect()
    }

    /// Returns `None` for a procedural macro crate, and for a package that the solution does not use.
    fn features_of(&self, package: &Package) -> Option<&BTreeSet<String>> {
        self.features.get(&format!("{} v{}", package.name, package.version))
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_library())
}

/// Whether `name`, spelt with `_` for `-`, is the name of the package or of its library.
fn is_named(package: &Package, name: &str) -> bool {
    package.name.replace('-', "_") == name
        || library_of(package).is_some_and(|library| library.name == name)
}

/// The member of the workspace that is called `name`, or else the package where cargo ran.
fn selected_package<'a>(metadata: &'a Metadata, name: Option<&str>) -> Result<&'a Package> {
    let mut programs = Vec::new();
    for package in &metadata.packages {
        if !metadata.workspace_members.contains(&package.id) {
            continue;
        }
        let is_selected = match name {
            Some(name) => package.name == name,
            None => metadata.resolve.root.as_ref() == Some(&package.id),
        };
        if is_selected {
            return Ok(package);
        }
        if package.targets.iter().any(Target::is_binary) {
            programs.push(package.name.as_str());
        }
    }
    let choices = programs.join(", ");
    match name {
        Some(name) => bail!("no package is named {name:?}; choose from: {choices}"),
        None => bail!("this is a workspace, not a package; choose from: {choices}"),
    }
}

fn selected_binary<'a>(package: &'a Package, chosen: Option<&str>) -> Result<&'a Target> {
    let binaries = || package.targets.iter().filter(|target| target.is_binary());
    let names: Vec<&str> = binaries().map(|target| target.name.as_str()).collect();
    ensure!(!names.is_empty(), "{} has no binary to bundle", package.name);
    let name = chosen.or(solution_among(&names, package.default_run.as_deref(), &package.name));
    binaries()
        .find(|target| Some(target.name.as_str()) == name)
        .with_context(|| format!("choose a binary with --bin: {}", names.join(", ")))
}
