//! Finds installed programs.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Looks for `name` in `PATH`, unless it is a path already.
pub fn find_program(name: &OsStr) -> Option<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return Some(name.into());
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}
