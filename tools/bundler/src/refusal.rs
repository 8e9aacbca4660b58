//! The error for a package that cannot be bundled for a known reason.

use crate::source::Location;
use std::fmt;

/// The start of every message about code that cannot be inlined.
pub const CANNOT_INLINE: &str = "cannot inline ";

/// An error whose cause is known, and which is shown as it is. After any other error the bundler
/// asks cargo whether the package compiles at all, and prefers cargo's message.
#[derive(Debug)]
pub struct Refusal {
    problem: String,
    /// A change to the code that avoids the problem. Only the code's owner can make the change.
    edit: Option<String>,
    /// The name of the package that holds the code.
    pub package: Option<String>,
}

impl Refusal {
    /// A refusal that is about no one place in the code.
    pub fn new(message: String) -> Self {
        Self { problem: message, edit: None, package: None }
    }

    /// Says that `what` cannot be inlined, where it is, and why.
    pub fn at(location: &Location, what: &str, reason: &str) -> Self {
        let problem = format!("{CANNOT_INLINE}{what}, at {location}: {reason}");
        Self { problem, edit: None, package: Some(location.package().into()) }
    }

    /// Adds the change to the code that avoids the problem.
    pub fn with_edit(self, edit: &str) -> Self {
        Self { edit: Some(edit.into()), ..self }
    }

    /// Puts `remedy` in place of the edit, for code that the user cannot change.
    pub fn with_remedy(&self, remedy: &str) -> Self {
        Self::new(format!("{}\n{remedy}", self.problem))
    }

    /// A `compile_error!` with this message, to put in place of the offending code. The bundle is
    /// then refused only if pruning and `cfg` leave that code in.
    pub fn into_compile_error(self) -> String {
        let message = format!("{}\n{}", self.problem, self.edit.unwrap_or_default());
        format!("compile_error!({message:?})")
    }

    /// The reverse of [`Self::into_compile_error`], for an error at `location`. Returns `None` for
    /// any other error's `message`.
    pub fn from_compile_error(message: &str, location: &Location) -> Option<Self> {
        let (problem, edit) =
            message.rsplit_once('\n').filter(|_| message.starts_with(CANNOT_INLINE))?;
        let edit = (!edit.is_empty()).then(|| edit.into());
        Some(Self { problem: problem.into(), edit, package: Some(location.package().into()) })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.edit {
            Some(edit) => write!(formatter, "{}; {edit}", self.problem),
            None => formatter.write_str(&self.problem),
        }
    }
}

impl std::error::Error for Refusal {}
