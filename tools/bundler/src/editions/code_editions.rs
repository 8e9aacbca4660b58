//! Tells which edition a token was written in.

use crate::cargo::Edition;
use crate::nest::Library;
use crate::resolve::{CrateGraph, SOLUTION};
use crate::syntax::Token;

/// The editions of one version of the file.
pub struct CodeEditions<'a> {
    pub graph: &'a CrateGraph,
    pub libraries: &'a [Library<'a>],
}

impl CodeEditions<'_> {
    /// The edition in which the whole file is compiled.
    pub fn of_file(&self) -> Edition {
        self.graph.solution().edition()
    }

    /// The edition of the procedural macro that wrote the token, or else of the token's crate.
    pub fn of(&self, token: Token) -> Edition {
        token.location().edition_of_macro.unwrap_or_else(|| {
            let library = self.libraries.iter().find(|library| library.contains(token.start()));
            self.graph.crates[library.map_or(SOLUTION, |library| library.id)].edition()
        })
    }

    /// Whether the changes of `edition` apply to the token and not to the file, or the reverse.
    pub fn differ_at(&self, token: Token, edition: Edition) -> bool {
        (self.of(token) < edition) != (self.of_file() < edition)
    }
}
