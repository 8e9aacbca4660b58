//! Has rustc run procedural macros on a file that holds nothing but their calls.
//!
//! rustc expands macros before it resolves names, so the calls need none of the code around them.

use super::call::{Call, Form};
use super::instrumented;
use super::output::{self, OutputToken};
use crate::command;
use crate::refusal::Refusal;
use crate::resolve::{Crate, CrateGraph};
use crate::source::Source;
use crate::syntax::{Attribute, Item, Token};
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::Path;

/// The name that the macros' crate has in a probe.
const MACRO_CRATE: &str = "probed";

/// One call, rewritten so that it can be compiled alone.
pub struct Probe<'a> {
    pub call: Call<'a>,
    /// The name that the called macro has in its own crate.
    pub macro_name: String,
    pub source: Source,
    /// The bytes of `source` that the user wrote, and that the macro gets as its input.
    pub input: Range<usize>,
}

impl<'a> Probe<'a> {
    pub fn new(call: Call<'a>, macro_name: &str) -> Result<Self> {
        let path = format!("{MACRO_CRATE}::r#{macro_name}");
        let text = call.name.source();
        let (opening, input, closing) = match call.form {
            Form::FunctionLike { arguments } => {
                (format!("{path}!{{"), text.slice(arguments.start() + 1..arguments.end() - 1), "}")
            }
            Form::Attribute { attribute, item } => {
                let rest_of_attribute = &text.text[call.name.end()..attribute.brackets.end()];
                let input = item_as_input(item, |other| other.hash == attribute.hash);
                (format!("#[{path}{rest_of_attribute}"), input, "")
            }
            Form::Derive { item } => {
                refuse_conditional_fields(call.name, item)?;
                let input = item_as_input(item, |attribute| attribute.name().is("derive"));
                (format!("#[derive({path})]"), input, "")
            }
        };
        let mut source =
            Source::generated_at(call.range().first.location(), format!("{opening}\n"));
        let input_bytes = source.text.len()..source.text.len() + input.text.len();
        source.push(input);
        source.push(format!("{closing}\n"));
        Ok(Self { call, macro_name: macro_name.into(), source, input: input_bytes })
    }
}

/// What a macro made of one [`Probe`].
pub struct Expansion {
    pub output: Vec<OutputToken>,
    /// Whether a second run gave the same output. A macro that counts its calls does not.
    pub is_repeatable: bool,
}

/// The expansion of each of `probes`, which are calls from the crate `caller` into `macro_crate`.
pub fn run(
    graph: &CrateGraph,
    macro_crate: &Crate,
    caller: &Crate,
    probes: &[Probe],
    scratch: &Path,
) -> Result<Vec<Expansion>> {
    let temporary = tempfile::tempdir_in(scratch)?;
    let folder = temporary.path();
    let text: String = probes.iter().map(|probe| probe.source.text.as_str()).collect();
    fs::write(folder.join("probe.rs"), text.repeat(2))?;
    let mut extern_flag = OsString::from(format!("--extern={MACRO_CRATE}="));
    extern_flag.push(instrumented::build(graph, macro_crate)?);

    let mut rustc = graph.cargo.rustc();
    rustc.arg(folder.join("probe.rs")).arg("--out-dir").arg(folder);
    // `dep-info` is the cheapest output for which rustc expands macros.
    rustc.args(["--crate-type=lib", "--emit=dep-info", "--edition", &caller.edition().to_string()]);
    rustc.arg(extern_flag).env("BUNDLER_EXPANSIONS", folder);
    instrumented::set_cargo_variables(&mut rustc, caller);
    // The exit status means nothing here. A macro has succeeded if it has recorded its output.
    let stderr = command::output(&mut rustc)?.stderr;

    let output_at = |line: usize, source: &Source| {
        let recording = fs::read_to_string(folder.join(line.to_string())).with_context(|| {
            let package = &macro_crate.package.name;
            let stderr = String::from_utf8_lossy(&stderr);
            format!("a macro of {package} failed, at {}\n{stderr}", source.location(0))
        })?;
        output::parse(&recording, &source.text, line).context("cannot read a macro's output")
    };
    let lines_per_run = text.matches('\n').count();
    let mut expansions = Vec::new();
    let mut line = 1;
    for Probe { source, .. } in probes {
        let output = output_at(line, source)?;
        let is_repeatable =
            output_at(line + lines_per_run, source).is_ok_and(|again| again == output);
        expansions.push(Expansion { output, is_repeatable });
        line += source.text.matches('\n').count();
    }
    Ok(expansions)
}

/// The item without the attributes that `is_dropped` selects. Its `cfg`s are dropped too, so that
/// the macro runs whether or not they hold on this machine.
fn item_as_input<'a>(item: Item<'a>, is_dropped: impl Fn(Attribute<'a>) -> bool) -> Source {
    let source = item.first.source();
    let mut input = Source::default();
    let mut copied_up_to = item.first.start();
    for attribute in item.attributes() {
        if attribute.name().is("cfg") || is_dropped(attribute) {
            input.push_slice(source, copied_up_to..attribute.hash.start());
            let rest = source.text[attribute.brackets.end()..].trim_start();
            copied_up_to = source.text.len() - rest.len();
        }
    }
    input.push_slice(source, copied_up_to..item.last.end());
    input
}

/// A derive sees only the fields whose `cfg`s hold, so its output could be wrong for the site.
fn refuse_conditional_fields(derive: Token, item: Item) -> Result<()> {
    for attribute in item.head.through(item.last).tokens().filter_map(Token::as_attribute) {
        // Loading has turned each condition that is known to be false into `any()`.
        if attribute.name().is("cfg")
            && attribute.arguments().first_child().entry().text() != "any()"
        {
            let what = format!("the derive `{}`", derive.text());
            let refusal = Refusal::at(&derive.location(), &what, "a field depends on the site");
            bail!(refusal.with_edit("put the `cfg` on the whole type"));
        }
    }
    Ok(())
}
