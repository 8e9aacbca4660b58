//! The ways in which solutions are compiled.

use toml_edit::Key;

/// A cargo profile for solutions.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Builds as the sites do.
    Release,
    /// Adds overflow checks, debug assertions and line numbers. It has a folder of its own, so that
    /// switching between the two rebuilds nothing.
    Checked,
    /// Adds overflow checks and line numbers to the local crates alone. It shares the folder of
    /// `Release`, so that no published crate and no procedural macro is built again.
    OverflowChecks,
}

impl Profile {
    pub fn for_debug_flag(debug: bool) -> Self {
        if debug { Self::Checked } else { Self::Release }
    }

    pub(super) fn folder_name(self) -> &'static str {
        if self == Self::Checked { "checked" } else { "release" }
    }

    pub(super) fn cargo_flags(self) -> &'static [&'static str] {
        match self {
            Self::Release | Self::OverflowChecks => &["--release"],
            Self::Checked => &[
                "--profile=checked",
                "--config=profile.checked.inherits='release'",
                "--config=profile.checked.overflow-checks=true",
                "--config=profile.checked.debug-assertions=true",
                "--config=profile.checked.debug='line-tables-only'",
            ],
        }
    }

    /// Returns the further flags that give one local package overflow checks.
    pub(super) fn flags_for_checks_in(package: &str) -> [String; 2] {
        let key = Key::new(package);
        ["overflow-checks=true", "debug='line-tables-only'"]
            .map(|setting| format!("--config=profile.release.package.{key}.{setting}"))
    }
}
