//! Reads from Linux's `/proc` what a process group has used so far, and what it is doing now.
//!
//! On other systems a running group seems to use nothing and to be asleep, and only the figures at
//! its exit count.

use super::limits::Cost;
use crate::sys;
use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

/// The kernel's functions in which a thread waits to read or write a pipe.
const PIPE_FUNCTIONS: [&str; 3] = ["pipe_read", "pipe_write", "pipe_wait"];
/// The kernel's functions in which an event loop waits. It is presumed to wait for its input.
const EVENT_LOOP_FUNCTIONS: [&str; 2] = ["ep_poll", "epoll_wait"];

/// What a thread is doing. A group's activity is the greatest of its threads'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Asleep,
    /// It is waiting for room in its stdout.
    Writing,
    /// It is waiting for its stdin.
    Reading,
    /// It is on a core, or is waiting for a core or for the disk.
    Busy,
}

/// Converts the kernel's figures for a process that has ended. They include no wall time.
pub fn at_exit(usage: &libc::rusage) -> Cost {
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    // macOS counts bytes, and Linux KiB.
    let units_per_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Cost {
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        wall: Duration::ZERO,
        memory_kib: usage.ru_maxrss as u64 / units_per_kib,
    }
}

/// Returns whether this system tells what a running group is doing.
pub fn is_activity_known() -> bool {
    static HAS_PROC: LazyLock<bool> = LazyLock::new(|| {
        numbered_entries("/proc").into_iter().any(|process| is_busy(process).is_some())
    });
    *HAS_PROC
}

pub fn sample_group(group: i32) -> (Cost, Activity) {
    let mut members = numbered_entries("/proc");
    members.retain(|&process| process == group || sys::group_of(process) == group);
    let mut usage = Cost::default();
    let mut activity = Activity::Asleep;
    for &process in &members {
        usage.cpu += cpu_time(process).unwrap_or_default();
        // Forked processes share pages. `Pss` counts each of those once, but is slow to read.
        let memory_kib = match members.len() {
            1 => memory_field(process, "status", "VmRSS:"),
            _ => memory_field(process, "smaps_rollup", "Pss:"),
        };
        usage.memory_kib += memory_kib.unwrap_or_default();
        for thread in numbered_entries(&format!("/proc/{process}/task")) {
            activity = activity.max(thread_activity(thread).unwrap_or(Activity::Asleep));
        }
    }
    (usage, activity)
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn read_proc_file(process: i32, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{process}/{file}")).ok()?).into())
}

/// Returns the file `stat` from its third field on. The second is a name, which may hold anything.
fn stat_from_state(process: i32) -> Option<String> {
    Some(read_proc_file(process, "stat")?.rsplit_once(") ")?.1.into())
}

/// Returns `None` if the thread has ended.
fn thread_activity(thread: i32) -> Option<Activity> {
    if is_busy(thread)? {
        return Some(Activity::Busy);
    }
    if let Some(activity) = wait_on_stream(thread) {
        return Some(activity);
    }
    // The state is read again, since the thread may have woken up meanwhile.
    Some(if is_busy(thread)? { Activity::Busy } else { Activity::Asleep })
}

fn is_busy(thread: i32) -> Option<bool> {
    Some(stat_from_state(thread)?.starts_with(['R', 'D']))
}

/// Returns whether the thread waits for its stdin or for its stdout, if it does either.
fn wait_on_stream(thread: i32) -> Option<Activity> {
    let function = read_proc_file(thread, "wchan")?;
    let is_among = |names: &[&str]| names.iter().any(|name| function.contains(name));
    if !is_among(&PIPE_FUNCTIONS) {
        return is_among(&EVENT_LOOP_FUNCTIONS).then_some(Activity::Reading);
    }
    // This file has the system call's number, and then the descriptor. It may be unreadable.
    let call = read_proc_file(thread, "syscall").unwrap_or_default();
    match call.split(' ').nth(1) {
        Some("0x0") => Some(Activity::Reading),
        Some("0x1") => Some(Activity::Writing),
        Some(_) => None,
        None if function.contains("write") => Some(Activity::Writing),
        None => Some(Activity::Reading),
    }
}

/// Sums fields 14 to 17 of `stat`: the process's own time, and that of the children it has reaped.
fn cpu_time(process: i32) -> Option<Duration> {
    let stat = stat_from_state(process)?;
    let fields = stat.split(' ').skip(11).take(4);
    let ticks: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
    Some(Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32)
}

/// Returns the KiB on the line of a `/proc` file that starts with `label`.
fn memory_field(process: i32, file: &str, label: &str) -> Option<u64> {
    let text = read_proc_file(process, file)?;
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    value.split_whitespace().next()?.parse().ok()
}
