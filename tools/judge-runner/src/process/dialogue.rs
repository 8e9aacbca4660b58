//! Runs a solution and its interactor, and finds out which of them failed first.
//!
//! When one side fails, the other usually fails too, as its input ends. So the judge stands between
//! them and forwards all output, and closes a side's stdin only after it has noted why.

use super::command_line::CommandLine;
use super::fault::Fault;
use super::limits::Limits;
use super::party::Party;
use super::pipes;
use super::running::{Run, SAMPLE_INTERVAL};
use super::usage::{self, Activity};
use anyhow::{Context, Result};
use judge_bytes::Captured;
use judge_bytes::{Side, Transcript};
use std::io;
use std::time::Duration;

/// This many idle samples in a row are a standstill. One is not enough, since the judge itself may
/// hold the output that a side is waiting for.
const STANDSTILL_SAMPLES: u32 = 2;
/// Where the system does not tell whether an interactor is busy, it gets about a second to think.
const STANDSTILL_SAMPLES_IN_DOUBT: u32 = 100;
/// No output is forwarded during a sample, so a lively dialogue is sampled less often.
const SAMPLE_INTERVAL_IN_TRAFFIC: Duration = Duration::from_millis(60);

/// A finished dialogue.
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// The side to blame. Any fault of the other side is only a consequence.
    pub first_to_fail: Option<Side>,
    pub transcript: Captured,
    pub solution_output: Captured,
}

pub fn run_dialogue(
    solution: &CommandLine,
    solution_limits: Limits,
    interactor: &CommandLine,
    interactor_limits: Limits,
) -> Result<Dialogue> {
    let (interactor_stdin, to_interactor) = io::pipe()?;
    let (solution_stdin, to_solution) = io::pipe()?;
    let interactor = Party::start(
        Side::Interactor,
        interactor,
        interactor_limits,
        interactor_stdin,
        to_solution,
    )
    .context("the interactor is broken")?;
    let solution =
        Party::start(Side::Solution, solution, solution_limits, solution_stdin, to_interactor)?;
    let mut relay = Relay {
        solution,
        interactor,
        transcript: Transcript::default(),
        phase: Phase::Talking,
        last_speaker: None,
        has_traffic_since_sample: false,
        idle_samples: 0,
        were_both_reading: false,
    };
    while !relay.is_decided() {
        relay.forward_output()?;
        relay.check_parties()?;
    }
    relay.finish()
}

/// A dialogue in progress.
struct Relay {
    solution: Party,
    interactor: Party,
    transcript: Transcript,
    phase: Phase,
    last_speaker: Option<Side>,
    has_traffic_since_sample: bool,
    /// How many samples in a row have found no traffic, and neither side busy.
    idle_samples: u32,
    /// Whether both sides waited to read at the last sample of the solution.
    were_both_reading: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// No side is blamed yet. The interactor may still reject what the solution has said, even if
    /// the solution has since crashed.
    Talking,
    /// The solution has failed, and the interactor found no fault in what it said before.
    /// The interactor runs on until the next standstill, so that its message can be shown.
    SolutionFailedFirst,
}

impl Relay {
    fn is_decided(&self) -> bool {
        // A deadlock ends the dialogue at once, since the interactor would only go on to complain
        // that its input has ended.
        self.solution.has_ended() && self.interactor.has_ended()
            || self.interactor.fault().is_some()
            || self.is_deadlock()
            || self.phase == Phase::SolutionFailedFirst && self.is_at_standstill()
    }

    fn is_deadlock(&self) -> bool {
        self.were_both_reading && matches!(self.solution.fault(), Some(Fault::WallTime(_)))
    }

    fn is_at_standstill(&self) -> bool {
        let may_be_thinking = self.phase == Phase::Talking
            && self.last_speaker == Some(Side::Solution)
            && !self.interactor.has_ended()
            && !usage::is_activity_known();
        self.idle_samples
            >= if may_be_thinking { STANDSTILL_SAMPLES_IN_DOUBT } else { STANDSTILL_SAMPLES }
    }

    /// Waits until a pipe is ready or a sample is due, and serves the pipes that are ready.
    fn forward_output(&mut self) -> Result<()> {
        let timeout = self.solution.next_timeout().min(self.interactor.next_timeout());
        let interests = [
            self.solution.output_interest(),
            self.solution.stderr_interest(),
            self.interactor.output_interest(),
            self.interactor.stderr_interest(),
        ];
        let ready = pipes::wait(interests, timeout)?;
        let parties = [&mut self.solution, &mut self.interactor];
        for (party, &[can_forward, has_stderr]) in parties.into_iter().zip(ready.as_chunks().0) {
            // The order between two pipes is unknown. Stderr is read first, since a debug note
            // usually comes before the line that it explains.
            if has_stderr {
                party.read_stderr(&mut self.transcript)?;
            }
            if can_forward {
                party.forward_output(&mut self.transcript)?;
                self.has_traffic_since_sample = true;
                if !party.has_closed_stdout() {
                    self.last_speaker = Some(party.side);
                }
            }
        }
        Ok(())
    }

    /// Enforces the limits, and tells a side when the other has no more to say.
    fn check_parties(&mut self) -> Result<()> {
        let interval = match self.has_traffic_since_sample {
            true => SAMPLE_INTERVAL_IN_TRAFFIC,
            false => SAMPLE_INTERVAL,
        };
        let is_sample_due = self.solution.time_since_sample() >= interval
            || self.interactor.time_since_sample() >= interval;
        if is_sample_due {
            self.sample()?;
        }
        for party in [&mut self.solution, &mut self.interactor] {
            if is_sample_due || party.has_closed_stdout() {
                party.end_if_over(&mut self.transcript)?;
            }
            // After a clean exit there is no blame to assign, so the other side may know at once.
            if party.has_ended() && party.fault().is_none() && party.has_closed_stdout() {
                party.close_peer_stdin();
            }
        }
        // The solution may see the end of its input at once, since a fault of the interactor is
        // blamed before any that this causes.
        if self.interactor.has_closed_stdout() {
            self.interactor.close_peer_stdin();
        }
        if self.phase == Phase::Talking && self.is_at_standstill() {
            self.resolve_standstill();
        }
        Ok(())
    }

    /// Passes on the end of each side's output, and blames a solution that has failed. Both are
    /// safe at a standstill, when each side has dealt with all that it was sent.
    fn resolve_standstill(&mut self) {
        for party in [&mut self.solution, &mut self.interactor] {
            if party.has_ended() || party.has_closed_stdout() {
                party.close_peer_stdin();
            }
        }
        if self.solution.fault().is_some() && !self.interactor.has_ended() {
            self.phase = Phase::SolutionFailedFirst;
            self.idle_samples = 0;
        }
    }

    /// Measures both sides, and charges any wait to the side that is being waited for.
    fn sample(&mut self) -> Result<()> {
        use Activity::{Asleep, Busy, Reading, Writing};
        let mut solution = self.solution.sample()?;
        let interactor = self.interactor.sample()?;
        if !usage::is_activity_known() && self.last_speaker != Some(Side::Interactor) {
            // It is the interactor's turn, so the solution is presumed to wait for it.
            solution = solution.map(|_| Reading);
        }
        let had_traffic = std::mem::take(&mut self.has_traffic_since_sample);
        let is_idle = !had_traffic && solution != Some(Busy) && interactor != Some(Busy);
        self.idle_samples = if is_idle { self.idle_samples + 1 } else { 0 };
        if solution.is_some() {
            self.were_both_reading = solution == Some(Reading) && interactor == Some(Reading);
        }
        match (solution, interactor) {
            (Some(Busy), _) | (_, Some(Busy)) => {}
            // Both sides wait on output that the judge is forwarding.
            (Some(Reading | Writing), Some(Reading | Writing)) if had_traffic => {}
            (None, _) | (Some(Reading | Writing), Some(Asleep)) => self.interactor.charge_sleep(),
            (Some(_), _) => self.solution.charge_sleep(),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Dialogue> {
        let solution_failed_by_itself = self.solution.fault().is_some();
        let is_deadlock = self.is_deadlock();
        // Without `/proc`, the interactor is charged for waits on its turn. If it runs out of time
        // that way, a hung solution is far likelier than a sleeping interactor.
        let has_hung = !usage::is_activity_known()
            && !self.solution.has_ended()
            && matches!(self.interactor.fault(), Some(Fault::WallTime(_)));
        let mut solution = self.solution.finish(&mut self.transcript)?;
        let interactor = self.interactor.finish(&mut self.transcript)?;
        if is_deadlock && let Some(Fault::WallTime(limit)) = solution.fault {
            solution.fault = Some(Fault::Deadlock(limit));
        }
        if has_hung && !matches!(solution.fault, Some(Fault::CpuTime(_))) {
            solution.fault = interactor.fault;
        }
        let first_to_fail = match (solution.fault, interactor.fault) {
            (None, None) => None,
            _ if has_hung => Some(Side::Solution),
            (Some(_), None) | (Some(Fault::Deadlock(_)), _) => Some(Side::Solution),
            (Some(_), Some(_)) if self.phase == Phase::SolutionFailedFirst => Some(Side::Solution),
            // The judge sees a broken limit late, so it may have come before the interactor's fault.
            (Some(Fault::Memory { .. } | Fault::CpuTime(_)), _) => Some(Side::Solution),
            (_, Some(fault)) if solution_failed_by_itself && fault.is_over_limit() => {
                Some(Side::Solution)
            }
            (_, Some(_)) => Some(Side::Interactor),
        };
        let (transcript, solution_output) = self.transcript.finish();
        Ok(Dialogue { solution, interactor, first_to_fail, transcript, solution_output })
    }
}
