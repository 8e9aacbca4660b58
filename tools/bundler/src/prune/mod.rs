//! Removes the library code that the solution cannot reach, going by names alone.
//!
//! No macro is expanded and no type is inferred here, so every doubt is resolved by keeping code.
//!
//! 1. `tree` splits the file into an [`ItemTree`], whose nodes can be kept or removed.
//! 2. `references` lists the paths and method names in a node, and `scan` adds those of the macros
//!    that the node calls. `names` finds what each path can mean.
//! 3. `generated`, `traits` and `implicit` cover what code can use without naming it.
//! 4. `reach` follows all of this from the solution, and records the result as `Kept`.
//! 5. `cut` edits the text.

mod cut;
mod generated;
mod implicit;
mod kept;
mod names;
mod reach;
mod references;
mod rules;
mod scan;
mod traits;
mod tree;

pub use cut::{keep_only, removals};
pub use generated::bind_generated_names;
pub use kept::{Granularity, ProcMacroReference};
pub use names::{Namespace, Resolution};
pub use reach::find_kept;
pub use scan::Scanner;
pub use tree::{ItemTree, NodeId};

use crate::nest::Nesting;
use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;

/// All the steps at once, for a file that has no procedural macro left to expand.
pub fn prune(nesting: &Nesting, file: &Source, granularity: Granularity) -> Result<Source> {
    let tokens = Tokens::of(file)?;
    let tree = ItemTree::new(&tokens, nesting)?;
    keep_only(&find_kept(&tree, granularity), &tree, file)
}
