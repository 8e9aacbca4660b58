//! Refuses a finished file that compiles, and could still give another answer than cargo's build.

mod positions;
mod targets;

pub use positions::refuse_positions;
pub use targets::refuse_dependencies_of_one_system;
