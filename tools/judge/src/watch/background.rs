//! A judge that the watch has started, and can end at any point.

use anyhow::{Context, Result};
use judge_runner::process::ProcessGroup;
use std::process::Command;
use std::time::{Duration, Instant};

/// A cancelled judge has this long to end its solutions, which are in groups of their own.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// Dropping this ends the judge.
pub struct Background {
    group: ProcessGroup,
}

impl Background {
    pub fn start(command: Command) -> Result<Self> {
        Ok(Self { group: ProcessGroup::spawn(command).context("cannot run the judge")? })
    }

    pub fn has_ended(&self) -> bool {
        self.group.leader_has_exited().unwrap_or(true)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if self.has_ended() {
            return;
        }
        self.group.ask_to_end();
        let start = Instant::now();
        while !self.has_ended() && start.elapsed() < GRACE_PERIOD {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
