//! Replaces a library's `#[macro_export]` with imports.
//!
//! The attribute would put the macro at the root of the whole file, among the user's names. Moving
//! the definition would change which calls can see it. So the definition stays where it is, and a
//! chain of imports carries the macro to the root of its library:
//!
//! ```text
//! mod inner {
//!     macro_rules! name { … }
//!     pub mod exported_name { pub use name; }
//! }
//! pub use inner::exported_name;
//! pub use exported_name::name;
//! ```

use crate::source::Edits;
use crate::syntax::{Item, ItemKind};

/// `use warn;` is ambiguous with the built-in attribute, so a macro with one of these names is
/// defined under another name.
const BUILT_IN_ATTRIBUTES: [&str; 12] = [
    "allow", "cold", "deny", "doc", "expect", "feature", "ignore", "inline", "link", "path",
    "repr", "warn",
];

/// The module that re-exports the macro `name`. In a module of its own, `use name;` cannot also
/// import a function of that name.
pub fn export_module_name(name: &str) -> String {
    format!("exported_{name}")
}

/// Exports `definition` from the library whose module has the path `root`. A macro that is defined
/// inside a function or another macro has no path, and is left as it is.
pub fn export_by_imports(definition: Item, root: &str, edits: &mut Edits) {
    let Some(modules) = enclosing_modules(definition) else { return };
    let Some(attribute) = definition.attribute("macro_export") else { return };
    let Some(name_token) = definition.name_token() else { return };
    let Some(export_module) = name_token.name().map(export_module_name) else { return };
    let name = name_token.text();
    edits.remove(attribute.bytes());

    // Each import needs the `cfg`s of everything that it leads through.
    let mut cfgs = definition.cfg_attributes();
    let mut end = definition.last.end();
    let mut import = format!("pub use {name};");
    if BUILT_IN_ATTRIBUTES.contains(&name) {
        edits.replace(name_token.bytes(), format!("{name}_"));
        // The library's own calls still use the original name.
        let forwarder = format!(
            "macro_rules! {name} {{ ($($all:tt)*) => {{ {root}::{name}! {{ $($all)* }} }}; }}"
        );
        edits.insert(end, format!("\n{cfgs}{forwarder}"));
        import = format!("pub use {name}_ as {name};");
    }
    edits.insert(end, format!("\n{cfgs}pub mod {export_module} {{ {import} }}"));
    for module in modules {
        cfgs += &module.cfg_attributes();
        cfgs += &inner_cfgs_as_outer(module);
        end = module.last.end();
        let module_name = module.keyword.next().text();
        edits.insert(end, format!("\n{cfgs}pub use {module_name}::{export_module};"));
    }
    edits.insert(end, format!("\n{cfgs}pub use {export_module}::{name};"));
}

/// The modules around an item, from the innermost outwards. `None` if it is inside anything else.
fn enclosing_modules(item: Item) -> Option<Vec<Item>> {
    let mut modules = Vec::new();
    for body in item.keyword.ancestors() {
        let keyword = body.previous().previous();
        modules.push(Item::with_keyword(keyword).filter(|outer| outer.kind == ItemKind::Module)?);
    }
    Some(modules)
}

/// The module's `#![cfg]` attributes, as text to put before another item.
fn inner_cfgs_as_outer(module: Item) -> String {
    let cfgs = module.last.inner_attributes().filter(|attribute| attribute.name().is("cfg"));
    cfgs.map(|cfg| format!("#[{}] ", cfg.name().entry().text())).collect()
}
