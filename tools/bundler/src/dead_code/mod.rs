//! Removes the library code that pruning by name had to keep, by asking rustc what is used.
//!
//! There are two passes, and `schedule` decides which the file needs. `lints` removes what
//! rustc's lints call unused. `instances` removes the functions and impls that the compiled program
//! does not contain.
//!
//! Each pass lists `candidate`s with the help of the `index` and of `functions`. The `remover` takes
//! them out and compiles the result. It spares what `untested_cfg` finds in code that rustc does not
//! see here, and `restore` puts back what the errors name. So a pass goes from a file that compiles
//! to a smaller file that compiles, and if it cannot, the larger file stands.

mod candidate;
mod functions;
mod index;
mod instances;
mod lints;
mod llvm_ir;
mod remover;
mod restore;
mod schedule;
mod untested_cfg;

pub use schedule::remove_dead_code;
pub use untested_cfg::untested_code;
