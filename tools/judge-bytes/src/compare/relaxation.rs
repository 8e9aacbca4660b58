//! Finds the smallest change of settings under which a wrong answer would be accepted.

use super::comparison::{Comparison, Mode};
use std::io::{self, Read, Seek};

/// The tolerances that may be suggested. A greater error is a wrong answer, and not rounding.
const TOLERANCES: [f64; 7] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3];

/// A number with at most this relative error passes under `absolute-tolerance`, and under every
/// tolerance that the judge suggests.
pub const LEAST_RELATIVE_ERROR: f64 = TOLERANCES[0];

/// The settings that would have to change for two outputs to match.
#[derive(Clone, Copy)]
pub struct Relaxation {
    /// The mode to switch to. It is `None` if the current mode will do, or a tolerance implies it.
    pub mode: Option<Mode>,
    /// Whether letter case would have to be ignored.
    pub ignore_case: bool,
    /// The tolerance to switch to, or `None` if the current one will do.
    pub tolerance: Option<f64>,
}

impl Relaxation {
    /// Returns the strictest relaxation that accepts all that either of the two accepts.
    pub fn with(self, other: Self) -> Self {
        let tolerance =
            if self.tolerance > other.tolerance { self.tolerance } else { other.tolerance };
        let mode =
            if self.mode == Some(Mode::Tokens) { self.mode } else { other.mode.or(self.mode) };
        Self {
            mode: mode.filter(|_| tolerance.is_none()),
            ignore_case: self.ignore_case || other.ignore_case,
            tolerance,
        }
    }

    /// Finds the settings that accept two outputs which differ under `current`. Returns `None` if
    /// no setting would help.
    pub fn find(
        current: Comparison,
        expected: &mut (impl Read + Seek),
        actual: &mut (impl Read + Seek),
    ) -> io::Result<Option<Self>> {
        let mut accepts = |comparison: Comparison| -> io::Result<bool> {
            expected.rewind()?;
            actual.rewind()?;
            Ok(comparison.first_difference(expected, actual)?.is_none())
        };
        let relative = current.relative_tolerance.or(current.tolerance);
        let with_errors = |absolute: f64, relative_error: f64| Comparison {
            mode: Mode::Tokens,
            ignore_case: true,
            tolerance: Some(current.tolerance.unwrap_or(0.0).max(absolute)),
            relative_tolerance: Some(relative.unwrap_or(0.0).max(relative_error)),
            tolerates_integers: false,
        };
        // The loosest comparison comes first, since most wrong answers fail even that. Its relative error
        // stays small, since 500 for 500.5 is a wrong number and not a matter of last digits.
        if !accepts(with_errors(TOLERANCES[TOLERANCES.len() - 1], LEAST_RELATIVE_ERROR))? {
            return Ok(None);
        }
        // Each setting is then tightened as far as the outputs still match.
        let mut needed = Comparison { mode: Mode::Tokens, ignore_case: true, ..current };
        let mut tolerance = None;
        for error in TOLERANCES.into_iter().filter(|&error| Some(error) > relative) {
            if accepts(needed)? {
                break;
            }
            (needed, tolerance) = (with_errors(error, error), Some(error));
        }
        needed.ignore_case =
            current.ignore_case || !accepts(Comparison { ignore_case: false, ..needed })?;
        for mode in [current.mode, Mode::Lines] {
            if needed.tolerance.is_none() && accepts(Comparison { mode, ..needed })? {
                needed.mode = mode;
                break;
            }
        }
        let needs_other_mode = needed.mode != current.mode && needed.tolerance.is_none();
        Ok(Some(Self {
            mode: needs_other_mode.then_some(needed.mode),
            ignore_case: needed.ignore_case && !current.ignore_case,
            tolerance,
        }))
    }
}
