//! Records where each crate is in the joined text, and which names it could use as a crate.

use crate::resolve::{CrateGraph, CrateId, Dependency, SOLUTION};
use crate::source::Source;
use crate::syntax::{Item, ItemKind, Tokens};
use std::collections::{BTreeMap, BTreeSet};

/// A bare `crate` in an exported macro means the crate that calls the macro. It is rewritten to this
/// name, which every crate's prelude binds to that crate itself.
pub const CALLING_CRATE: &str = "calling_crate";

/// The modules that the crates have become.
#[derive(Default)]
pub struct Nesting {
    /// The name of the module that holds all libraries, so that none collides with the user's names.
    pub wrapper: String,
    /// Every loaded crate, including the solution.
    pub crates: BTreeMap<CrateId, NestedCrate>,
    /// By crate name, the text of the `extern crate` items that libraries need at the root of the
    /// file. The text is empty where the solution has such an item itself.
    pub root_extern_crates: BTreeMap<String, String>,
    /// The methods that macros from outside the file may call.
    pub external_methods: BTreeSet<String>,
}

/// One crate in the joined text.
#[derive(Default)]
pub struct NestedCrate {
    /// The name of the crate's module in the wrapper. The solution has an empty name.
    pub module: String,
    /// The extern prelude: the crates that all of this crate's modules could name without an import.
    pub prelude: BTreeMap<String, Dependency>,
    pub macro_use_crates: Vec<MacroUseCrate>,
    /// Whether the crate's module holds only placeholders for procedural macros.
    pub is_proc_macro: bool,
}

/// A `#[macro_use] extern crate`, which lets all modules of a crate call another crate's macros.
pub struct MacroUseCrate {
    pub krate: CrateId,
    /// The macros that `#[macro_use(a, b)]` lists. `None` stands for all macros.
    pub only: Option<Vec<String>>,
}

/// The module of one library, in a particular version of the text.
#[derive(Clone, Copy)]
pub struct Library<'a> {
    pub id: CrateId,
    pub module: Item<'a>,
}

impl Library<'_> {
    pub fn contains(&self, byte: usize) -> bool {
        self.module.bytes().contains(&byte)
    }
}

impl MacroUseCrate {
    /// Whether the macro `name` comes into scope, if the crate has such a macro.
    pub fn includes(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(|listed| listed == name))
    }
}

impl Nesting {
    /// Chooses a distinct name for the wrapper and for each loaded crate.
    pub(super) fn new(graph: &CrateGraph, sources: &BTreeMap<CrateId, Source>) -> Self {
        let mut wrapper = String::from("libs");
        while sources[&SOLUTION].text.contains(&wrapper) {
            wrapper.push('_');
        }
        let mut crates = BTreeMap::new();
        let mut taken = BTreeSet::new();
        for &id in sources.keys() {
            let krate = &graph.crates[id];
            let mut module = if id == SOLUTION { String::new() } else { krate.target.name.clone() };
            // Two versions of one package have the same name.
            while !taken.insert(module.clone()) {
                module.push('_');
            }
            let mut prelude = krate.dependencies.clone();
            prelude.retain(|_, entry| entry.inlined().is_none_or(|id| sources.contains_key(&id)));
            prelude.insert(CALLING_CRATE.into(), Dependency::Inlined(id));
            let is_proc_macro = krate.target.is_proc_macro();
            crates.insert(id, NestedCrate { module, prelude, is_proc_macro, ..Default::default() });
        }
        Self { wrapper, crates, ..Self::default() }
    }

    /// The layout of a solution that has no libraries.
    #[cfg(test)]
    pub fn of_solution_alone() -> Self {
        let crates = BTreeMap::from([(SOLUTION, NestedCrate::default())]);
        Self { wrapper: "libs".into(), crates, ..Self::default() }
    }

    /// The path by which any module of the joined text can name a crate.
    pub fn path_to(&self, dependency: &Dependency) -> String {
        match dependency {
            Dependency::Inlined(SOLUTION) => "crate".into(),
            Dependency::Inlined(id) => {
                format!("crate::{}::{}", self.wrapper, self.crates[id].module)
            }
            Dependency::External(name) => format!("::{name}"),
        }
    }

    /// Whether an item at the root of the file is the wrapper.
    pub fn is_wrapper(&self, item: Item) -> bool {
        item.kind == ItemKind::Module && item.name() == Some(&self.wrapper)
    }

    /// The wrapper module. `None` once pruning has found that the solution needs no library.
    pub fn wrapper_in<'a>(&self, tokens: &'a Tokens) -> Option<Item<'a>> {
        Item::list(tokens.first()).find(|item| self.is_wrapper(*item))
    }

    /// The libraries that are left in the text.
    pub fn libraries_in<'a>(&self, tokens: &'a Tokens) -> Vec<Library<'a>> {
        let Some(wrapper) = self.wrapper_in(tokens) else { return Vec::new() };
        let library = |module| Some(Library { id: self.crate_of(module)?, module });
        wrapper.members().filter_map(library).collect()
    }

    /// The crate that a module directly inside the wrapper stands for.
    pub fn crate_of(&self, module: Item) -> Option<CrateId> {
        let name = module.name()?;
        self.crates.iter().find(|(_, nested)| nested.module == name).map(|(&id, _)| id)
    }
}

/// What follows `use` to import `path` under `name`: `path` alone, or `path as name`.
pub fn import_as(path: String, name: &str) -> String {
    if path.ends_with(&format!("::{name}")) { path } else { format!("{path} as {name}") }
}
