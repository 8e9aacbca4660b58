//! Finds a message's problem in the workspace, or else a name for a new one.

use super::message::Message;
use super::samples;
use crate::address::{Address, Identity, index_in_title};
use crate::scaffold::TakenNames;
use anyhow::{Result, bail};
use judge_project::{Problem, Workspace};

const LONGEST_NAME: usize = 40;

/// The problem that a message is imported into.
pub struct Destination {
    pub name: String,
    pub is_new: bool,
}

/// Why a problem of the workspace is taken for the message's. The surest reason is the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    SameAddress,
    /// The problem has the same page under another title, and a sample in common.
    Translation,
    /// The problem has no address, but has the name that the message would get.
    SameName,
}

pub fn destination(workspace: &Workspace, message: &Message) -> Result<Destination> {
    let page = Page::of(message);
    let mut candidates = Vec::new();
    for problem in Problem::all(workspace) {
        if let Some(evidence) = page.evidence_for(&problem) {
            candidates.push((evidence, problem.name));
        }
    }
    Ok(match candidates.into_iter().min() {
        Some((_, name)) => Destination { name, is_new: false },
        None => Destination { name: free_name_like(&page.name, workspace)?, is_new: true },
    })
}

/// A message, with what follows from its address.
struct Page<'a> {
    message: &'a Message,
    address: Address,
    identity: Identity,
    /// The name that a new problem gets, if that is free.
    name: String,
}

impl<'a> Page<'a> {
    fn of(message: &'a Message) -> Self {
        let address = Address::parse(&message.url);
        let identity = address.identity(&message.title);
        let name = match name_from_code(&identity) {
            Some(name) => name.into(),
            None => name_from_title(&address, &message.title),
        };
        Self { message, address, identity, name }
    }

    fn evidence_for(&self, problem: &Problem) -> Option<Evidence> {
        let Some(url) = problem.metadata_string("url") else {
            // The problem was made by hand, or its manifest is half edited. A name from a title
            // proves little, unless the site is the same too, or the manifest cannot be read.
            let has_same_site = problem
                .metadata_string("site")
                .is_some_and(|site| self.address.site() == Some(&site));
            let is_same = problem.name == self.name
                && problem.folder.join("Cargo.toml").exists()
                && (name_from_code(&self.identity).is_some()
                    || has_same_site
                    || problem.manifest().is_err());
            return is_same.then_some(Evidence::SameName);
        };
        let address = Address::parse(&url);
        let title = problem.metadata_string("title").unwrap_or_default();
        if address.identity(&title) != self.identity {
            return None;
        }
        if matches!(self.identity, Identity::Code { .. }) || title == self.message.title {
            return Some(Evidence::SameAddress);
        }
        // Another title is a translation, or else another problem on a page of several.
        let may_be_translation = match (index_in_title(&title), index_in_title(&self.message.title))
        {
            (Some(stored), Some(sent)) => stored == sent,
            _ => address.language != self.address.language,
        };
        let is_same =
            may_be_translation && samples::may_belong(&self.message.samples, &problem.testdata());
        is_same.then_some(Evidence::Translation)
    }
}

/// Returns `base`, or the first of `base-2`, `base-3` and so on that is free.
fn free_name_like(base: &str, workspace: &Workspace) -> Result<String> {
    let taken = TakenNames::of(workspace);
    // Each member takes at most one such name, and a few more may be reserved.
    for number in 1..=workspace.member_folders().len() + 10 {
        let name = if number == 1 { base.into() } else { format!("{base}-{number}") };
        if taken.check(&name).is_ok() {
            return Ok(name);
        }
    }
    bail!("no free name like {base}")
}

/// Returns the name that the site's own code gives, such as `cf1999a`, if a crate can have it.
fn name_from_code(identity: &Identity) -> Option<&str> {
    let Identity::Code { crate_name: Some(name), .. } = identity else { return None };
    let is_plain =
        name.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    let is_usable = is_plain && name.len() <= LONGEST_NAME && name.starts_with(char::is_alphabetic);
    is_usable.then_some(name)
}

/// Joins the site with the title or, if that has no Latin letter, with the end of the address.
fn name_from_title(address: &Address, title: &str) -> String {
    let has_latin = title.contains(|character: char| character.is_ascii_alphabetic());
    let detail = if has_latin { title } else { address.path.last().map_or("", String::as_str) };
    let text = format!("{} {detail}", address.site().unwrap_or("problem")).to_ascii_lowercase();
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
    name.trim_end_matches('-').into()
}
