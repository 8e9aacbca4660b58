//! Spells out the names that a crate gets from a prelude, where no path shows that it needs them.
//!
//! These are the traits of a later edition than the solution's, and the crates that a macro is given
//! and then puts at the start of a path. Each module imports them by a glob, which gives way to the
//! module's own names as a prelude does. Pruning removes the imports that are not needed.
//!
//! ```text
//! mod prelude_crates { pub use ::union_find; }
//! use crate::prelude_crates::*;
//! ```

use super::own_code::own_code;
use crate::cargo::Edition;
use crate::source::{Edits, Source};
use crate::syntax::{Item, ItemKind, Token, Tokens};
use anyhow::Result;
use std::collections::BTreeSet;

/// The module at a crate's root that holds the crates which its macros are given.
pub const PRELUDE_OF_CRATES: &str = "prelude_crates";
/// The module at a crate's root that holds the prelude's traits of a later edition.
pub const PRELUDE_OF_TRAITS: &str = "prelude_traits";
/// An added import may be unused, and the solution may deny warnings.
const ALLOW_UNUSED: &str = "#[allow(unused_imports)]";

/// A trait that is in the standard prelude from `edition` on.
struct PreludeTrait {
    edition: Edition,
    /// The trait's path from `std`.
    path: &'static str,
    method: &'static str,
}

const PRELUDE_TRAITS: [PreludeTrait; 5] = [
    PreludeTrait { edition: Edition::E2021, path: "convert::TryFrom", method: "try_from" },
    PreludeTrait { edition: Edition::E2021, path: "convert::TryInto", method: "try_into" },
    PreludeTrait { edition: Edition::E2021, path: "iter::FromIterator", method: "from_iter" },
    PreludeTrait { edition: Edition::E2024, path: "future::Future", method: "poll" },
    PreludeTrait { edition: Edition::E2024, path: "future::IntoFuture", method: "into_future" },
];

/// The paths of the traits that `source` may use, and would lose by going `from` one edition `to`
/// another.
pub fn lost_traits(source: &Source, from: Edition, to: Edition) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    if from <= to {
        return Ok(paths);
    }
    let tokens = Tokens::of(source)?;
    for PreludeTrait { edition, path, method } in PRELUDE_TRAITS {
        let name = path.rsplit("::").next().unwrap_or(path);
        let is_lost = to < edition && edition <= from;
        if is_lost && tokens.all().any(|token| token.is_any(&[name, method])) {
            paths.insert(format!("std::{path}"));
        }
    }
    Ok(paths)
}

/// Returns the `source` of a crate with `paths` in scope in all of its modules. `prelude` is the name
/// of the module that is added to hold them.
pub fn import_everywhere(
    source: &Source,
    prelude: &str,
    paths: &BTreeSet<String>,
) -> Result<Source> {
    let tokens = Tokens::of(source)?;
    let glob = |first_item: Token| {
        let visibility = if may_reexport(first_item, paths) { "pub " } else { "" };
        format!("\n{ALLOW_UNUSED}\n{visibility}use crate::{prelude}::*;\n")
    };
    let mut edits = Edits::default();
    for body in own_code(&tokens).filter(|&token| holds_items(token)) {
        edits.insert(body.closing().start(), glob(body.first_child()));
    }
    let mut source = source.edited(edits)?;
    source.push(glob(tokens.first()));
    source.push(format!("{ALLOW_UNUSED}\nmod {prelude} {{\n"));
    for path in paths {
        source.push(format!("    pub use ::{path};\n"));
    }
    source.push("}\n");
    Ok(source)
}

/// Whether `body` is the braces of a module, and not a macro's syntax that only looks like one.
fn holds_items(body: Token) -> bool {
    body.is_module_body()
        && !body.is_in_matcher()
        && (!body.is_in_macro_arguments() || Item::list(body.first_child()).next().is_some())
}

/// Whether a module gives one of `crates` to a macro that writes items. That macro may write
/// `pub use $name;`, which needs a public name.
fn may_reexport(first_item: Token, crates: &BTreeSet<String>) -> bool {
    let calls = Item::list(first_item).filter(|item| item.kind == ItemKind::MacroCall);
    calls.flat_map(Item::tokens).any(|token| crates.contains(token.text()))
}
