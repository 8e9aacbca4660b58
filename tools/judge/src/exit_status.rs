//! The judge's exit statuses. Where several apply, the greatest wins.

use judge_runner::Verdict;

pub const SUCCESS: u8 = 0;
/// A solution failed a case, or no submission was written.
pub const FAILURE: u8 = 1;
/// Something could not be judged.
pub const ERROR: u8 = 2;

pub fn of_verdict(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Accepted | Verdict::NotCompared => SUCCESS,
        Verdict::Error => ERROR,
        _ => FAILURE,
    }
}
