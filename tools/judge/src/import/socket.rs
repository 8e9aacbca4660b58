//! Chooses the port to listen on.

use anyhow::{Context, Result, bail};
use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

/// Competitive Companion posts each message to all of these.
const PORTS: [u16; 7] = [10043, 10045, 27121, 1327, 4244, 6174, 10042];

/// A port that only this machine can reach.
pub struct Socket {
    pub listener: TcpListener,
    /// The port that would have been the first choice, if another program has it.
    pub taken_port: Option<u16>,
    /// A second listener finds the workspace's folder locked, and so knows of this one.
    _lock: File,
}

impl Socket {
    /// `root` is the folder of the workspace that problems are imported into.
    pub fn bind(chosen_port: Option<u16>, root: &Path) -> Result<Self> {
        Self::bind_among(chosen_port, &PORTS, root)
    }

    fn bind_among(chosen_port: Option<u16>, ports: &[u16], root: &Path) -> Result<Self> {
        let lock = File::open(root)?;
        let is_second = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match chosen_port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None if is_second => bail!("another `make watch` or `make import` is running in this workspace"),
            None => ports.iter().find_map(|&port| bind(port).ok()).with_context(|| {
                format!("other programs have all the ports that Competitive Companion posts to: {ports:?}")
            })?,
        };
        let is_first_choice = chosen_port.is_some() || listener.local_addr()?.port() == ports[0];
        Ok(Self { listener, taken_port: (!is_first_choice).then_some(ports[0]), _lock: lock })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Folder, assert_has};

    #[test]
    fn the_next_free_port_is_taken_unless_this_workspace_has_a_listener() {
        let (folder, other_folder) = (Folder::with(&[]), Folder::with(&[]));
        let other = Socket::bind(Some(0), &other_folder.root).unwrap();
        let taken = other.listener.local_addr().unwrap().port();
        let error = |port, ports: &[u16]| {
            Socket::bind_among(port, ports, &folder.root).err().unwrap().to_string()
        };
        let first = Socket::bind_among(None, &[taken, 0], &folder.root).unwrap();
        assert_eq!(first.taken_port, Some(taken));
        assert_has(&error(None, &[0]), "another `make watch`");
        assert_has(&error(Some(taken), &[0]), "cannot listen on port");
    }
}
