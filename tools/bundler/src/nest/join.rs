//! Writes the solution and its libraries as one text.

use super::nesting::Nesting;
use super::{extern_crates, paths};
use crate::resolve::{CrateGraph, CrateId, SOLUTION};
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;
use std::collections::BTreeMap;

const WRAPPER_COMMENT: &str = "// Library code, cut down to what the solution can reach.";
/// The wrapper's attribute. Like cargo, the bundle shows no warnings about dependencies.
pub const NO_WARNINGS: &str = "#[allow(unused, warnings)]";

/// The joined text of all `sources`, and where each crate is in it.
pub fn join_crates(
    graph: &CrateGraph,
    sources: &BTreeMap<CrateId, Source>,
) -> Result<(Source, Nesting)> {
    let mut nesting = Nesting::new(graph, sources);
    let mut file = Source::default();
    for (&id, source) in sources {
        let tokens = Tokens::of(source)?;
        // An `extern crate` adds to the prelude of the code above it too, so these come first.
        let mut edits = extern_crates::rewrite(&mut nesting, id, &tokens);
        paths::rewrite(graph, &nesting, id, &tokens, &mut edits);
        let code = source.edited(edits)?;
        if id == SOLUTION {
            file.push(code);
            file.push(format!("\n{WRAPPER_COMMENT}\n{NO_WARNINGS}\nmod {} {{\n", nesting.wrapper));
        } else {
            file.push(format!("pub mod {} {{\n", nesting.crates[&id].module));
            file.push(code);
            file.push("}\n");
        }
    }
    file.push("}\n");
    Ok((file, nesting))
}
