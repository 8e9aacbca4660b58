//! Creates problems and their examples from the files in the workspace's `template/`.

mod example;
mod manifest;
mod names;
mod problem;
mod solution;

pub use example::{create_example, is_example_untouched};
pub use manifest::{Key, error_value, keys_for, set_keys, stop_skipping};
pub use names::TakenNames;
pub use problem::{ProblemDetails, complete_problem, create_problem, trial_problem};
pub use solution::{SolutionKind, is_solution_untouched};
