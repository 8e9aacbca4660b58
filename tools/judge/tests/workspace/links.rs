//! Every link in the manual leads to a file of the repository, and to a heading in that file.

use std::fs;
use std::path::Path;

/// Returns the lines that are not in a code block.
fn prose(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).flat_map(str::lines).map(String::from).collect()
}

/// GitHub keeps a heading's letters, digits, `_` and `-`, and turns its spaces into `-`.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|character: char| !character.is_alphanumeric() && !"_-".contains(character), "")
}

#[test]
fn every_link_and_anchor_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "testdata/README.md"].map(|name| root.join(name));
    let mut links = 0;
    for page in docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain(others) {
        for rest in prose(&page).join("\n").split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: no file for {link}", page.display());
            let is_heading = |line: &String| line.starts_with('#') && anchor_of(line) == anchor;
            let is_found = anchor.is_empty() || prose(&target).iter().any(is_heading);
            assert!(is_found, "{}: no heading for {link}", page.display());
            links += 1;
        }
    }
    assert!(links > 50, "only {links} links were found");
}
