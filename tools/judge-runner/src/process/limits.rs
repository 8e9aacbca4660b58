//! What a program may use, and what it did use.

use rustix::process::{Resource, getrlimit, setrlimit};
use std::io;
use std::time::Duration;

/// The most that a program may print, in MiB, unless its problem has a limit of its own.
pub const OUTPUT_CAP_MIB: u64 = 256;
/// A helper may use 2 GiB, or more if the solution may.
const HELPER_MEMORY_KIB: u64 = 2 << 20;

/// What a program may use.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The CPU time of all its processes together.
    pub cpu: Duration,
    /// The time for running and sleeping together. Waiting for a core does not count.
    pub wall: Duration,
    /// The peak resident memory.
    pub memory_kib: u64,
    /// The size of the stack, if that is not the memory limit.
    pub stack_kib: Option<u64>,
    /// The most that the program may print.
    pub output_mib: u64,
    /// Whether `output_mib` also limits each file that the program writes.
    pub caps_files: bool,
}

impl Limits {
    /// The time limit of a problem that states none.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(2);
    /// The memory limit of a problem that states none.
    pub const DEFAULT_MEMORY_MIB: u64 = 256;

    /// Returns the limits for a problem that states this time and memory.
    pub fn for_solution(cpu: Duration, memory_mib: u64) -> Self {
        let wall = 3 * cpu + Duration::from_secs(1);
        Self {
            cpu,
            wall,
            memory_kib: memory_mib << 10,
            stack_kib: None,
            output_mib: OUTPUT_CAP_MIB,
            caps_files: false,
        }
    }

    /// Returns limits with these times and ample memory, for a referee, generator or brute force.
    pub fn for_helper(self, cpu: Duration, wall: Duration) -> Self {
        let memory_kib = self.memory_kib.max(HELPER_MEMORY_KIB);
        Self {
            cpu,
            wall,
            memory_kib,
            stack_kib: None,
            output_mib: self.output_mib.max(OUTPUT_CAP_MIB),
            ..self
        }
    }

    /// Returns the size that the stack may grow to.
    pub(super) fn stack_size_kib(self) -> u64 {
        self.stack_kib.unwrap_or(self.memory_kib)
    }

    /// Sets the stack's size, up to the hard limit, for each program that this process starts or becomes.
    pub fn apply_stack_size(self) -> io::Result<()> {
        let mut limit = getrlimit(Resource::Stack);
        limit.current = Some((self.stack_size_kib() << 10).min(limit.maximum.unwrap_or(u64::MAX)));
        Ok(setrlimit(Resource::Stack, limit)?)
    }

    /// Returns the limits that the kernel is to enforce. The judge watches the others itself.
    pub(super) fn for_kernel(self) -> Vec<(Resource, u64)> {
        let mut limits = vec![
            (Resource::Stack, self.stack_size_kib() << 10),
            (Resource::Core, 0),
            // This ends an endless loop even if the judge itself is killed.
            (Resource::Cpu, self.cpu.as_secs() + 2),
        ];
        if self.caps_files {
            // The extra byte lets the judge see that the program went past the cap.
            limits.push((Resource::Fsize, (self.output_mib << 20) + 1));
        }
        limits
    }
}

/// Returns the largest stack that the system allows, or `None` if it allows any.
pub(super) fn hard_stack_limit_kib() -> Option<u64> {
    getrlimit(Resource::Stack).maximum.map(|bytes| bytes >> 10)
}

/// What a program used.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// The CPU time of all its processes together.
    pub cpu: Duration,
    /// The time from its start to its end, less any time for which the judge was suspended.
    pub wall: Duration,
    /// The peak resident memory.
    pub memory_kib: u64,
}

impl Cost {
    /// Returns the greater of each figure.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory_kib: self.memory_kib.max(other.memory_kib),
        }
    }
}
