//! Says in one line what has been taken from a problem package.

use crate::task::Task;
use judge_runner::cases::Format;
use judge_runner::process::OUTPUT_CAP_MIB;
use judge_runner::{Check, CommandLine, Protocol};

/// Returns `None` if the task has no package, or no rules.
pub fn summary(task: &Task) -> Option<String> {
    let (package, rules) = (&task.package, &task.plan.as_ref().ok()?.rules);
    let format = match package.format? {
        Format::Kattis => "Kattis",
        Format::Polygon => "Polygon",
        Format::LibraryChecker => "Library Checker",
    };
    let (time, memory) = (rules.limits.cpu, rules.limits.memory_kib >> 10);
    let mut parts = vec![match package.time {
        None => format!("no time limit, so {time:?} is used"),
        Some(own) if own != time => format!("{own:?} (but {time:?} is set)"),
        Some(_) => format!("{time:?}"),
    }];
    parts.extend(package.memory_mib.map(|own| match own == memory {
        true => format!("{own} MiB"),
        false => format!("{own} MiB (but {memory} is set)"),
    }));
    parts.extend(
        (rules.limits.output_mib != OUTPUT_CAP_MIB)
            .then(|| format!("{} MiB of output", rules.limits.output_mib)),
    );
    let whose = |command: &CommandLine| match command.first_word_as_file() {
        Some(file) if package.has(&file) => "its",
        _ => "your",
    };
    match &rules.protocol {
        Protocol::Batch(files) => {
            parts.extend(
                [&files.input, &files.output]
                    .into_iter()
                    .flatten()
                    .map(|name| name.as_str().into()),
            );
        }
        Protocol::Dialogue(interactor) => parts.push(format!("{} interactor", whose(interactor))),
        Protocol::TwoRuns(runs) => {
            parts.push(format!("two runs with {} interactor", whose(&runs.interactor)))
        }
        Protocol::Passes(validator) => {
            parts.push(
                if validator.is_interactive {
                    "its interactive validator"
                } else {
                    "its validator"
                }
                .into(),
            );
            parts.extend(
                (validator.most_passes > 1)
                    .then(|| format!("up to {} runs", validator.most_passes)),
            );
        }
    }
    match &rules.check {
        Check::Checker(checker) => parts.push(format!("{} checker", whose(checker))),
        Check::Validator(_) => parts.push("its validator".into()),
        Check::DefaultValidator(_) => parts.push("the default validator".into()),
        Check::Comparison(_) | Check::AnyAnswer(_) | Check::Nothing if package.check.is_some() => {
            parts.push("its checker is not used".into())
        }
        Check::Comparison(_) | Check::AnyAnswer(_) | Check::Nothing => {}
    }
    parts.extend(rules.goal.and(package.goal).map(|_| "scores".into()));
    let points =
        if package.has_group_points { "; the points of its groups are not added up" } else { "" };
    Some(format!("{}: from the {format} package: {}{points}", task.name, parts.join(", ")))
}
