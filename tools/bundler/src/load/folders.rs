//! rustc's rules for finding the file of a module or of an `include!`.

use crate::syntax::{Item, Token};
use std::path::{Path, PathBuf};

/// The folders in which one file's code looks for other files.
#[derive(Clone)]
pub struct Folders {
    /// Where the path in an `include!` starts.
    pub for_includes: PathBuf,
    /// Where the file of `mod name;` is.
    for_modules: PathBuf,
    /// Where the path in a `#[path]` attribute starts.
    for_path_attributes: PathBuf,
}

/// The file of a module, which may not exist, and the folders for the code in that file.
pub struct ModuleFile {
    pub path: PathBuf,
    pub folders: Folders,
}

impl Folders {
    /// The folders for a crate's root, a `mod.rs`, or a file that is named by its path.
    pub fn beside(file: &Path) -> Self {
        let folder = file.with_file_name("");
        Self {
            for_includes: folder.clone(),
            for_modules: folder.clone(),
            for_path_attributes: folder,
        }
    }

    /// The file of the `mod name;` that starts at `keyword`.
    pub fn module_file(&self, keyword: Token) -> ModuleFile {
        let folders = self.inside_inline_modules(keyword);
        let module = Item::with_keyword(keyword);
        if let Some(path) = module.and_then(|module| folders.path_attribute(module)) {
            return ModuleFile { folders: Self::beside(&path), path };
        }
        let name = keyword.next().word().unwrap_or_default();
        let for_modules = folders.for_modules.join(name);
        let mut path = folders.for_modules.join(format!("{name}.rs"));
        if !path.is_file() {
            path = for_modules.join("mod.rs");
        }
        ModuleFile { folders: Self { for_modules, ..Self::beside(&path) }, path }
    }

    /// The folders that apply at `token`. Each `mod name { … }` around it adds a folder.
    fn inside_inline_modules(&self, token: Token) -> Self {
        let mut modules = Vec::new();
        for group in token.ancestors() {
            let keyword = group.previous().previous();
            if keyword.is("mod") {
                modules.extend(Item::with_keyword(keyword));
            }
        }
        let mut folders = self.clone();
        for module in modules.into_iter().rev() {
            folders.for_modules = match folders.path_attribute(module) {
                Some(folder) => folder,
                None => folders.for_modules.join(module.name().unwrap_or_default()),
            };
            folders.for_path_attributes = folders.for_modules.clone();
        }
        folders
    }

    fn path_attribute(&self, module: Item) -> Option<PathBuf> {
        let equals = module.attribute("path")?.arguments();
        Some(self.for_path_attributes.join(equals.next().string_value()?))
    }
}
