//! Reads the files of one crate, and puts each module and included file in place.

use super::build_scripts::BuildContext;
use super::folders::Folders;
use super::{callers, cfg, environment};
use crate::refusal::Refusal;
use crate::resolve::CrateId;
use crate::source::{Edits, Source};
use crate::syntax::{Item, Substitution, Token, Tokens, byte_string_literal, crates_named_at};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// This limit stops a file that includes itself.
const MAX_FILE_NESTING: usize = 64;
const INCLUDE_MACROS: [&str; 3] = ["include", "include_str", "include_bytes"];

/// What the loader has to do next, because of the code in a crate.
#[derive(Default)]
pub struct Findings {
    /// The inlined dependencies that the code names.
    pub named_crates: BTreeSet<CrateId>,
    /// The words in the arguments of macros that may be names of dependencies.
    pub crate_arguments: Vec<CrateArgument>,
    /// Whether the crate exports a macro that holds a `cfg` or an `env!`.
    pub has_caller_dependent_macro: bool,
}

/// A word that a macro is given, and that is also the name of a dependency.
pub struct CrateArgument {
    pub macro_name: String,
    pub crate_name: String,
}

/// Reads one crate, depth first from its root file.
pub struct CrateReader<'a> {
    context: BuildContext<'a>,
    findings: &'a mut Findings,
    /// How many files are open around the current one.
    depth: usize,
}

impl<'a> CrateReader<'a> {
    /// The whole crate as one text, given the text of its root file.
    pub fn read(
        context: BuildContext<'a>,
        root: Source,
        findings: &'a mut Findings,
    ) -> Result<Source> {
        let folders = Folders::beside(&context.krate.target.src_path);
        Self { context, findings, depth: 0 }.preprocess(root, &folders)
    }

    /// Evaluates the `cfg`s of one file, inlines the files that it still names, and fills in `env!`.
    fn preprocess(&mut self, source: Source, folders: &Folders) -> Result<Source> {
        let tokens = Tokens::of(&source)?;
        let cfg_edits = cfg::evaluate(&tokens, self.context)?;
        for token in tokens.all() {
            self.record_findings(token, &cfg_edits);
        }
        let source = source.edited(cfg_edits)?;
        let source = source.edited(self.inline_files(&Tokens::of(&source)?, folders)?)?;
        source.edited(environment::evaluate(&Tokens::of(&source)?, self.context))
    }

    /// Code that `cfg_edits` remove names no crate, so the linker items of that crate stay out.
    fn record_findings(&mut self, token: Token, cfg_edits: &Edits) {
        if token.exported_macro().is_some_and(callers::may_depend_on_caller) {
            self.findings.has_caller_dependent_macro = true;
        }
        if let Some(name) = lone_macro_argument(token)
            && self.context.krate.dependencies.contains_key(name)
            && !cfg_edits.removes(token.start())
        {
            for called in token.enclosing_calls() {
                let macro_name = called.text().into();
                self.findings
                    .crate_arguments
                    .push(CrateArgument { macro_name, crate_name: name.into() });
            }
        }
        for name in crates_named_at(token) {
            if let Some(dependency) = self.context.krate.dependencies.get(name)
                && !cfg_edits.removes(token.start())
            {
                self.findings.named_crates.extend(dependency.inlined());
            }
        }
    }

    fn inline_files(&mut self, tokens: &Tokens, folders: &Folders) -> Result<Edits> {
        let mut edits = Edits::default();
        for token in tokens.outside_stringify() {
            if edits.last_covers(token.start()) {
                continue;
            }
            if token.is("mod")
                && let Some(module) = Item::with_keyword(token)
                && let Some(path) = module.attribute("path")
            {
                edits.remove(path.bytes());
            }
            if !names_a_file(token) {
                continue;
            }
            if self.depth == MAX_FILE_NESTING {
                let what = format!("files nested over {MAX_FILE_NESTING} deep");
                bail!(Refusal::at(&token.location(), &what, "does one include itself?"));
            }
            if let Some(arguments) = include_arguments(token) {
                let included = self.included(token, arguments, folders)?;
                edits.replace(token.start_of_path().start()..included.end, included.code);
            } else {
                let mut body = Source::from(" {\n");
                body.push(self.module_contents(token, folders)?);
                body.push(Source::generated_at(token.location(), "}"));
                let semicolon = token.rest_of_statement().last.next();
                edits.replace(semicolon.bytes(), body);
            }
        }
        Ok(edits)
    }

    /// The code of the `mod name;` that starts at `keyword`.
    fn module_contents(&mut self, keyword: Token, folders: &Folders) -> Result<Source> {
        let file = folders.module_file(keyword);
        self.context.krate.note_file(&file.path);
        let what = format!("the module `{}`", keyword.next().rest_of_statement().text());
        let refuse = |reason| Refusal::at(&keyword.location(), &what, reason);
        let refusal = if keyword.next().is("$") {
            refuse("a macro chooses its file").with_edit("write the `mod` outside the macro")
        } else if Item::with_keyword(keyword).is_some_and(has_conditional_path) {
            refuse("its path depends on the site")
                .with_edit("declare one module for each path, under its own #[cfg]")
        } else if !file.path.is_file() {
            refuse("its file is missing")
        } else {
            return self.read_nested_file(&file.path, &file.folders);
        };
        Ok(Source::from(refusal.into_compile_error() + ";"))
    }

    /// What takes the place of a call of `include!`, `include_str!` or `include_bytes!`.
    fn included(
        &mut self,
        name: Token,
        arguments: Token,
        folders: &Folders,
    ) -> Result<Substitution> {
        let call = name.start_of_path().through(arguments);
        let path = environment::constant_string(arguments.first_child(), self.context.krate)
            .map(|path| folders.for_includes.join(path))
            .inspect(|path| self.context.krate.note_file(path))
            .filter(|path| path.is_file());
        let expression = match path {
            None => environment::build_time_only(name, call).into_compile_error(),
            Some(path) if name.is("include_str") => format!("{:?}", fs::read_to_string(path)?),
            Some(path) if name.is("include_bytes") => byte_string_literal(&fs::read(path)?),
            Some(path) => {
                let code = self.read_nested_file(&path, &Folders::beside(&path))?;
                return Substitution::new(call, code);
            }
        };
        Ok(Substitution { code: expression.into(), end: arguments.end() })
    }

    fn read_nested_file(&mut self, path: &Path, folders: &Folders) -> Result<Source> {
        let source = self.context.krate.read_file(path)?;
        self.depth += 1;
        let result = self.preprocess(source, folders);
        self.depth -= 1;
        result
    }
}

/// Whether `token` starts `mod name;`, or is the name in a call of an include macro.
fn names_a_file(token: Token) -> bool {
    if !token.is("mod") {
        return include_arguments(token).is_some();
    }
    let name = if token.next().is("$") { token.next().next() } else { token.next() };
    name.name().is_some() && name.next().is(";")
}

/// The text of `token`, if it is a name in a macro's arguments and is no part of a longer path.
fn lone_macro_argument(token: Token<'_>) -> Option<&str> {
    let is_lone = token.is_in_macro_arguments()
        && !token.previous().is_any(&["::", ".", "$"])
        && !token.next().is_any(&["::", "!"]);
    if is_lone { token.name() } else { None }
}

fn include_arguments(name: Token) -> Option<Token> {
    INCLUDE_MACROS.iter().find_map(|include| name.std_macro_arguments(include))
}

/// Whether the module has a `#[cfg_attr(…, path = "…")]` that cargo does not decide.
fn has_conditional_path(module: Item) -> bool {
    let Some(cfg_attr) = module.attribute("cfg_attr") else { return false };
    cfg_attr.arguments().entries().any(|entry| entry.is("path"))
}
