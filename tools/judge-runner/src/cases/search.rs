//! Finds the cases in a folder, in the layouts in which sites publish them.
//!
//! A folder with `NAME.in` files of its own is taken alone, since people park cases in subfolders.
//! Any other is searched to any depth.

use super::listing::Listing;
use super::{Case, Format};
use anyhow::{Result, bail};
use judge_bytes::scan::natural_key;
use judge_files::shell_path;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The folders of a package whose files only look like cases.
const OTHERS_IN_PACKAGE: &str = "attachments files gen generators input_validators out output_validator \
    output_validators statement-sections statements submissions";
/// New cases go in this subfolder when a `NAME.in` at the top would hide the cases in subfolders.
const OWN_CASES: &str = "own";
/// The search for parked cases ends after this many folders, since its result is only a hint.
const FOLDERS_LISTED_FOR_HINT: usize = 2000;

/// What a folder holds.
#[derive(Default)]
pub struct Found {
    /// The cases, in natural order.
    pub cases: Vec<Case>,
    /// The files that look like a part of a case, but are not.
    pub near_misses: Vec<PathBuf>,
    /// The subfolders whose cases are left out, since the folder has its own or is a package.
    pub parked: Vec<PathBuf>,
    /// An archive, which may hold cases.
    pub archive: Option<PathBuf>,
    /// Whether there are `.txt` files, which would be inputs if the problem had a score.
    pub has_text_files: bool,
    /// The packages that the cases are in.
    pub packages: Vec<(Format, PathBuf)>,
    /// Where a new `NAME.in` can go without hiding the other cases.
    pub folder_for_new_cases: PathBuf,
}

/// Searches `folder`. A missing one has no cases.
pub fn find(folder: &Path, is_scored: bool) -> Result<Found> {
    let mut search = Search::new(folder, is_scored, usize::MAX);
    let listing = Listing::of(folder)?;
    search.found.folder_for_new_cases = folder.into();
    search.found.packages.extend(Format::around(folder));
    let format = Format::of(folder);
    if !listing.has_plain_case() && format.is_none() {
        require_one_layout(&listing, is_scored)?;
    }
    if let Some(format) = format {
        if !listing.has_plain_case() {
            search.found.folder_for_new_cases = folder.join(OWN_CASES);
        }
        search.add_package(format, listing, "")?;
    } else if listing.has_plain_case() || is_scored && listing.has_text_input() {
        search.add_files(&listing, "");
        let Found { parked, near_misses, .. } = look_into_subfolders(&listing, is_scored);
        search.found.parked = parked;
        search.found.near_misses.extend(near_misses);
    } else {
        let root = search.tests_of(listing);
        search.add_tree(&root, "")?;
        if !search.found.cases.is_empty() {
            search.found.folder_for_new_cases = root.folder.join(OWN_CASES);
        }
    }
    let mut found = search.found;
    found.cases.sort_by_cached_key(|case| natural_key(&case.name));
    found.near_misses.sort_by_cached_key(|path| natural_key(&path.to_string_lossy()));
    Ok(found)
}

/// Finds the subfolders that have cases, and the near misses in the others.
fn look_into_subfolders(listing: &Listing, is_scored: bool) -> Found {
    let mut search = Search::new(&listing.folder, is_scored, FOLDERS_LISTED_FOR_HINT);
    let mut found = Found::default();
    for name in &listing.folders {
        // An error is ignored, and the cases that were found before it still count.
        _ = search.add_subfolder(listing, name, "");
        let inner = std::mem::take(&mut search.found);
        if inner.cases.is_empty() {
            found.near_misses.extend(inner.near_misses);
        } else {
            found.parked.push(listing.folder.join(name));
        }
    }
    found
}

fn kattis_data(package: &Listing) -> Option<Listing> {
    package.subfolder("data").filter(Listing::has_kattis_groups)
}

fn polygon_tests(package: &Listing) -> Option<Listing> {
    package.subfolder("tests").filter(Listing::has_polygon_case)
}

/// Fails if the folder can be read in two ways, which may well hold the same tests twice.
fn require_one_layout(listing: &Listing, is_scored: bool) -> Result<()> {
    let has_in_folder =
        listing.subfolder("in").is_some_and(|inner| !inner.inputs(is_scored).is_empty());
    let layouts = [
        (has_in_folder, "in/"),
        (listing.has_kattis_groups(), "sample/ or secret/"),
        (kattis_data(listing).is_some(), "data/"),
        (polygon_tests(listing).is_some(), "tests/"),
        (listing.has_polygon_case(), "files such as 01 and 01.a"),
        (is_scored && listing.has_text_input(), "its .txt files"),
    ];
    let mut present = layouts.iter().filter(|(is_present, _)| *is_present);
    if let (Some((_, first)), Some((_, second))) = (present.next(), present.next()) {
        bail!(
            "the cases of {} may be in {first} or in {second}, so neither is judged; \
             move one away, or name a subfolder with -d",
            shell_path(&listing.folder)
        );
    }
    Ok(())
}

/// A search in progress.
struct Search {
    found: Found,
    is_scored: bool,
    folders_left: usize,
    /// The real paths of the folders that are being searched. A link to one of them, or to a folder
    /// above, is a loop.
    open_folders: Vec<PathBuf>,
    /// The folders that have been reached since the outermost link, while one is being followed.
    /// A subtask may link to another's folder, but links among links must not multiply the work.
    behind_link: Option<HashSet<PathBuf>>,
}

impl Search {
    fn new(root: &Path, is_scored: bool, folders_left: usize) -> Self {
        let open_folders = Vec::from_iter(root.canonicalize());
        Self { found: Found::default(), is_scored, folders_left, open_folders, behind_link: None }
    }

    /// Adds a package's tests, and the user's own cases beside them.
    fn add_package(&mut self, format: Format, mut package: Listing, prefix: &str) -> Result<()> {
        self.found.packages.push((format, package.folder.clone()));
        let was_scored = std::mem::take(&mut self.is_scored);
        if package.has_plain_case() {
            self.add_files(&package, prefix);
        }
        if let Some(own) = package.subfolder(OWN_CASES) {
            self.add_tree(&own, &format!("{prefix}{OWN_CASES}/"))?;
        }
        self.add_tree(&Listing::of(&package.folder.join(format.tests_folder()))?, prefix)?;
        self.is_scored = was_scored;
        package.folders.retain(|name| name != OWN_CASES);
        self.note_parked(package, format.tests_folder().as_ref());
        Ok(())
    }

    /// Returns the folder of tests if `package` is a package that lacks its rules file, and
    /// otherwise `package` itself.
    fn tests_of(&mut self, package: Listing) -> Listing {
        let Some(tests) = kattis_data(&package).or_else(|| polygon_tests(&package)) else {
            return package;
        };
        self.note_parked(package, &tests.folder);
        tests
    }

    fn note_parked(&mut self, mut package: Listing, tests: &Path) {
        package.folders.retain(|name| {
            !tests.ends_with(name)
                && !OTHERS_IN_PACKAGE.split_whitespace().any(|other| other == name)
        });
        // Only the main search, which has no limit on folders, starts a search for parked cases.
        if self.folders_left > FOLDERS_LISTED_FOR_HINT {
            self.found.parked.extend(look_into_subfolders(&package, false).parked);
        }
    }

    /// `prefix` is the folder's path from the root of the search, with a slash at its end.
    fn add_tree(&mut self, listing: &Listing, prefix: &str) -> Result<()> {
        self.add_files(listing, prefix);
        for name in &listing.folders {
            self.add_subfolder(listing, name, prefix)?;
        }
        Ok(())
    }

    fn add_subfolder(&mut self, parent: &Listing, name: &str, prefix: &str) -> Result<()> {
        let folder = parent.folder.join(name);
        let Ok(real_path) = folder.canonicalize() else { return Ok(()) };
        if parent.has_look_alikes_in(name, prefix.is_empty())
            || self.folders_left == 0
            || self.open_folders.iter().any(|open| open.starts_with(&real_path))
            || self.behind_link.as_mut().is_some_and(|seen| !seen.insert(real_path.clone()))
        {
            return Ok(());
        }
        self.folders_left -= 1;
        let mut listing = Listing::of(&folder)?;
        let format = Format::of(&folder);
        if !listing.has_plain_case() && format.is_none() {
            require_one_layout(&listing, self.is_scored)?;
            listing = self.tests_of(listing);
        }
        let is_outermost_link = self.behind_link.is_none() && folder.is_symlink();
        if is_outermost_link {
            self.behind_link = Some(HashSet::new());
        }
        self.open_folders.push(real_path);
        let prefix = if name == "in" { prefix.into() } else { format!("{prefix}{name}/") };
        let result = match format {
            Some(format) => self.add_package(format, listing, &prefix),
            None => self.add_tree(&listing, &prefix),
        };
        self.open_folders.pop();
        if is_outermost_link {
            self.behind_link = None;
        }
        result
    }

    fn add_files(&mut self, listing: &Listing, prefix: &str) {
        for case in listing.inputs(self.is_scored) {
            self.found.cases.push(Case { name: format!("{prefix}{}", case.name), ..case });
        }
        self.found.near_misses.extend(listing.near_misses(self.is_scored));
        if !self.is_scored {
            self.found.near_misses.extend(listing.answers_without_input());
        }
        self.found.archive = self.found.archive.take().or_else(|| listing.archive());
        self.found.has_text_files |= listing.has_text_input();
    }
}
