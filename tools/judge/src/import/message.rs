//! Reads what the extension sends for one problem.

use super::comparison::keys_shown_by;
use super::limits::marked;
use super::samples::Sample;
use crate::scaffold::{Key, ProblemDetails, SolutionKind};
use crate::sites::{Facts, Site};
use crate::values::{Mebibytes, Seconds};
use judge_runner::{FileName, NamedFiles};
use serde::Deserialize;

/// This is what a Rust program holds when it reaches `main`, rounded up.
const STARTING_MIB: u64 = 2;

/// One problem, as Competitive Companion describes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    #[serde(rename = "name")]
    pub title: String,
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    /// The limit is in megabytes, by which the sites mean MiB.
    memory_limit: Option<f64>,
    /// The limit is in milliseconds.
    time_limit: Option<f64>,
    input: Option<Channel>,
    output: Option<Channel>,
    #[serde(rename = "tests")]
    pub samples: Vec<Sample>,
    /// The problems of one click share the batch's `id`. Its `size` is their number.
    #[serde(default)]
    batch: serde_json::Value,
}

/// Where the input or the output is: a stream, a file, or a pattern for a file's name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    #[serde(default, rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Message {
    pub fn details(&self, site: Site) -> ProblemDetails {
        let mut metadata =
            vec![("title", self.title.as_str().into()), ("url", self.url.as_str().into())];
        metadata.extend(self.limits(&site.facts));
        let [input, output] = self.file_names().map(|name| name?.parse::<FileName>().ok());
        for (key, name) in [("input-file", &input), ("output-file", &output)] {
            if let Some(name) = name {
                metadata.push((key, name.as_str().into()));
            }
        }
        metadata.extend(self.comparison_keys(&site.facts));
        if self.interactive {
            metadata.extend([("interactive", true.into()), ("skip", true.into())]);
        }
        let header = [&self.title, &self.url].map(|line| line.trim().to_owned());
        ProblemDetails {
            header: header.into_iter().filter(|line| !line.is_empty()).collect(),
            metadata,
            kind: SolutionKind::new(self.interactive, NamedFiles { input, output }, &site.facts),
            site,
        }
    }

    /// Some pages state no limits, or impossible ones. The defaults apply then.
    pub fn limits(&self, site: &Facts) -> Vec<Key> {
        // A page that asks for one number has no limits, and the extension sends defaults of its own.
        if site.no_input {
            return Vec::new();
        }
        let time = self.time_limit().map(|Seconds(time)| time.into());
        let memory = self.memory_limit().map(|Mebibytes(memory)| (memory as i64).into());
        [("time-limit", time), ("memory-limit", memory)]
            .into_iter()
            .filter_map(|(key, value)| Some((key, marked(value?))))
            .collect()
    }

    /// Returns the comparison keys that the samples call for.
    pub fn comparison_keys(&self, site: &Facts) -> Vec<Key> {
        let samples = if self.interactive { &[] } else { &self.samples[..] };
        keys_shown_by(samples, site)
    }

    pub fn batch_id(&self) -> String {
        self.batch["id"].to_string()
    }

    pub fn batch_size(&self) -> usize {
        self.batch["size"].as_u64().unwrap_or(1) as usize
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(Mebibytes(memory @ ..=STARTING_MIB)) = self.memory_limit() {
            warnings.push(format!(
                "the memory limit is {memory} MiB, and a Rust program needs about {STARTING_MIB} to start"
            ));
        }
        for name in self.file_names().into_iter().flatten() {
            if name.parse::<FileName>().is_err() {
                warnings.push(format!("`{name}` is not a plain file name, and was left out"));
            }
        }
        warnings
    }

    fn time_limit(&self) -> Option<Seconds> {
        Seconds::new(self.time_limit?.floor() / 1000.0)
    }

    fn memory_limit(&self) -> Option<Mebibytes> {
        Mebibytes::new(self.memory_limit?.ceil() as u64)
    }

    /// Returns the names of the input file and of the output file, as the page gives them.
    fn file_names(&self) -> [Option<&str>; 2] {
        // On Hacker Cup the contestant downloads the input and uploads the output, under any names.
        let is_run_at_home = self.input.as_ref().is_some_and(|input| input.kind == "regex");
        [&self.input, &self.output].map(|channel| match channel {
            Some(channel) if channel.kind == "file" && !self.interactive && !is_run_at_home => {
                channel.file_name.as_deref().map(str::trim)
            }
            _ => None,
        })
    }
}
