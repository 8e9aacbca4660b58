//! Reports the problems that the browser extension sends.

use super::{Report, words};
use crate::import::{Event, Imported};
use anyhow::Result;
use judge_files::shell_path;

impl Report {
    pub fn importing(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Listening(address, taken_port) => {
                if let Some(port) = taken_port {
                    self.line(&format!(
                        "another program has port {port}, so the extension's next port is used"
                    ))?;
                }
                self.line(&format!(
                    "listening on {address} for Competitive Companion; Ctrl-C ends"
                ))?;
            }
            Event::Imported(imported) => self.line(&summary(imported))?,
            Event::Refused(reason) => self.note(&format!("refused: {reason}")),
        }
        Ok(())
    }
}

fn summary(imported: &Imported) -> String {
    let Imported { name, message, source, samples, limits, .. } = imported;
    let kind = if message.interactive { "dialogues" } else { "samples" };
    let mut notes = vec![format!("{kind} added: {}", samples.added)];
    if !imported.comparison.is_empty() {
        notes.push(format!("the samples call for {}", words::keys(&imported.comparison)));
    }
    if !limits.taken.is_empty() {
        notes.push(format!("the page's limits give {}", words::keys(&limits.taken)));
    }
    if !limits.passed_over.is_empty() {
        notes.push(format!(
            "the page has {}, but your own value stays",
            words::keys(&limits.passed_over)
        ));
    }
    for path in &samples.conflicts {
        notes.push(format!(
            "the page's expected output differs from yours, and is saved as {}",
            shell_path(path)
        ));
    }
    if !samples.leftovers.is_empty() {
        let files = Vec::from_iter(samples.leftovers.iter().map(|path| shell_path(path))).join(" ");
        notes.push(format!(
            "warning: a saved sample is no longer on the page; to remove it: rm {files}"
        ));
    }
    if imported.lacks_interactor {
        notes
            .push(format!("interactive, so `make test` skips it until `make interactor P={name}`"));
    }
    if let Some(template) = imported.missing_template {
        notes.push(format!(
            "there is no template/{template}, so the solution starts from template/main.rs"
        ));
    }
    notes.extend(message.warnings().iter().map(|warning| format!("warning: {warning}")));
    let verb = if imported.new_folder.is_some() { "created" } else { "kept" };
    format!("{verb} {}: {} ({})", shell_path(source), message.title, notes.join("; "))
}
