//! Measures time, less the time for which the judge was suspended, as by Ctrl-Z.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A longer gap between two readings of the clock is a pause, and counts only as this long.
const LONGEST_GAP: Duration = Duration::from_millis(200);

/// Measures wall time, and leaves out pauses.
///
/// No signal tells a process that it is being stopped, so a pause shows only as a long gap between
/// two readings. All stopwatches share one clock, which is read every few milliseconds while any
/// program runs. A caller may therefore wait for a long run without reading its own stopwatch.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    start: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { start: read_shared_clock() }
    }

    pub fn elapsed(&self) -> Duration {
        read_shared_clock() - self.start
    }
}

fn read_shared_clock() -> Duration {
    static CLOCK: Mutex<Clock> = Mutex::new(Clock::NEW);
    CLOCK.lock().unwrap_or_else(PoisonError::into_inner).advance_to(Instant::now())
}

struct Clock {
    last_reading: Option<Instant>,
    total: Duration,
}

impl Clock {
    const NEW: Self = Self { last_reading: None, total: Duration::ZERO };

    fn advance_to(&mut self, now: Instant) -> Duration {
        if let Some(last_reading) = self.last_reading.replace(now) {
            self.total += LONGEST_GAP.min(now - last_reading);
        }
        self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_gaps_count_in_full_and_a_pause_hardly_at_all() {
        let mut clock = Clock::NEW;
        let start = Instant::now();
        let totals = [0, 10, 160, 60_160, 60_170]
            .map(|offset| clock.advance_to(start + Duration::from_millis(offset)).as_millis());
        assert_eq!(totals, [0, 10, 160, 360, 370]);
    }
}
