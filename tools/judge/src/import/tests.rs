//! What a click leaves in the workspace, and what the report says of it.

use super::{Event, import};
use crate::report::tests::screen_of;
use crate::task::{Request, Task};
use crate::testing::{Folder, assert_has, verdicts_of_cat};
use judge_project::{Problem, Snapshot};
use serde_json::{Value, json};
use toml_edit::DocumentMut;

const CODEFORCES: &str = "https://codeforces.com/contest/1/problem/A";

fn page(title: &str, url: &str, samples: &[(&str, &str)]) -> Value {
    let tests = Vec::from_iter(
        samples.iter().map(|(input, output)| json!({"input": input, "output": output})),
    );
    json!({"name": title, "url": url, "memoryLimit": 512, "timeLimit": 1500, "tests": tests})
}

/// Returns what is printed.
fn click(folder: &Folder, page: &Value) -> String {
    let imported =
        import(&folder.workspace(), serde_json::from_value(page.clone()).unwrap()).unwrap();
    screen_of(folder, |report| report.importing(Event::Imported(&imported)))
}

fn name_after_click(folder: &Folder, page: &Value) -> String {
    click(folder, page).split('/').nth(1).unwrap().into()
}

/// Imports a page with one sample, and returns the verdict on a solution that prints `actual` for it.
fn verdict_after_click(url: &str, expected: &str, actual: &str) -> String {
    let folder = Folder::with_problems(&[]);
    let name = name_after_click(&folder, &page("A", url, &[("1", expected)]));
    folder.write(&format!("testdata/{name}/sample-1.in"), actual);
    let (workspace, request) = (folder.workspace(), Request::default());
    let solution = Problem::named(&workspace, &name).unwrap().main_solution();
    verdicts_of_cat(&Task::of(solution, &request).unwrap())
}

#[test]
fn names_follow_the_address() {
    let folder = Folder::with_problems(&[]);
    for (title, url, name) in [
        ("B1", "https://codeforces.com/contest/1999/problem/B1", "cf1999b1"),
        ("B1", "https://m1.codeforces.com/problemset/problem/1999/B1?locale=ru", "cf1999b1"),
        ("C", "https://codeforces.com/gym/100001/problem/C", "cf100001c"),
        ("A", "https://atcoder.jp/contests/abc300/tasks/abc300_a", "abc300a"),
        ("Problem 1", "https://projecteuler.net/problem=1", "pe1"),
        ("B. Two", "https://codeforc.es/contest/1/problems", "cf1b"),
        ("11", "https://codeforces.com/contest/92/problem/11", "cf92-11"),
        ("1", "https://codeforces.com/problemsets/acmsguru/problem/99999/100", "acmsguru100"),
        ("Sum", "https://a.org/1?lang=en", "a-sum"),
        ("Suma", "https://a.org/1?lang=es", "a-sum"),
        ("Product", "https://a.org/1?lang=en", "a-product"),
        ("Hello World!", "https://open.kattis.com/problems/hello", "kattis-hello-world"),
        ("Hello World!", "https://open.kattis.com/problems/hello2", "kattis-hello-world-2"),
        ("Hello World!", "https://open.kattis.com/problems/hello2", "kattis-hello-world-2"),
        ("数列", "https://www.luogu.com.cn/problem/P1001", "luogu-p1001"),
        ("Первая", "", "problem"),
        ("Вторая", "", "problem-2"),
    ] {
        assert_eq!(name_after_click(&folder, &page(title, url, &[])), name);
    }
}

#[test]
fn a_second_click_adds_what_is_new_and_overwrites_nothing() {
    let folder = Folder::with_problems(&[]);
    let url = "https://atcoder.jp/contests/abc1/tasks/abc1_a";
    let first = page("A", url, &[("1\n", "2\n"), ("3\n", "4\n")]);
    click(&folder, &first);
    let limits = "time-limit = 1.5 # imported as 1.5\nmemory-limit = 512 # imported as 512\n";
    assert_has(&folder.read("crates/abc1a/Cargo.toml"), limits);
    assert_eq!(folder.read("testdata/abc1a/sample-2.out"), "4\n");
    folder.write("crates/abc1a/src/main.rs", "// mine");
    folder.write("testdata/abc1a/sample-1.in", "\u{feff}1\r\n");
    let files = || ["crates", "testdata"].map(|name| Snapshot::of(&folder.root.join(name)).files);
    let before = files();
    click(&folder, &first);
    assert!(files() == before);

    for added in ["samples added: 1", "samples added: 0"] {
        let news = click(&folder, &page("A", url, &[("3", "5"), ("6", "7")]));
        assert!(news.contains(added) && news.contains("abc1a/sample-2.page;"), "{news}");
    }
    let files =
        ["2.out", "2.page", "3.in"].map(|end| folder.read(&format!("testdata/abc1a/sample-{end}")));
    assert_eq!(files, ["4\n", "5", "6"]);
}

#[test]
fn a_click_completes_a_killed_import_and_a_crate_keeps_its_name() {
    let folder = Folder::with_problems(&["cf9211"]);
    let url = "https://codeforces.com/contest/92/problem/11";
    folder.append("crates/cf9211/Cargo.toml", &format!("url = '{url}'"));
    std::fs::remove_dir_all(folder.root.join("crates/cf9211/src")).unwrap();
    folder.write("testdata/cf9211/sample-1.out", "2");
    let mut page = page("11", url, &[("1", "2"), ("3", "4")]);
    page["memoryLimit"] = 1.into();
    assert_has(&click(&folder, &page), "warning: the memory limit is 1 MiB");
    assert_has(&folder.read("crates/cf9211/src/main.rs"), "fn main");
    let cases = Snapshot::of(&folder.root.join("testdata")).files.into_keys();
    assert_eq!(String::from_iter(cases.map(|file| std::fs::read_to_string(file).unwrap())), "1234");
}

#[test]
fn a_site_gets_what_its_table_says_and_the_table_is_optional() {
    let folder = Folder::with_problems(&[]);
    let manifest_for = |url: &str| -> DocumentMut {
        let name = name_after_click(&folder, &page("A", url, &[]));
        folder.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap()
    };
    folder.write(
        "template/sites.toml",
        "\u{feff}[kattis.package]\r\nedition = '2021'\r\nmetadata.judge.ignore-case = true\r\n\
         metadata.bundle = { keep = ['either'], max-bytes = 7 }\r\n",
    );
    let package = &manifest_for("https://open.kattis.com/problems/a")["package"];
    assert_eq!(package["edition"].as_str(), Some("2021"));
    assert_eq!(package["metadata"]["judge"]["ignore-case"].as_bool(), Some(true));
    assert_eq!(package["metadata"]["judge"]["memory-limit"].as_integer(), Some(512));
    assert_eq!(package["metadata"]["bundle"]["keep"][0].as_str(), Some("either"));
    assert_eq!(package["metadata"]["bundle"]["max-bytes"].as_integer(), Some(7));
    assert!(!manifest_for("https://kattis.example.com/a").to_string().contains("max-bytes"));
    judge_files::remove(&folder.root.join("template/sites.toml")).unwrap();
    assert!(!manifest_for("https://open.kattis.com/problems/b").to_string().contains("max-bytes"));
}

#[test]
fn a_no_break_space_becomes_a_blank_and_a_garbled_sample_is_named() {
    let folder = Folder::with_problems(&[]);
    click(&folder, &page("A", CODEFORCES, &[("1\u{a0}2\n&nbsp;\na&nbsp;\n", "3\n\u{a0}\n4\n")]));
    assert_eq!(folder.read("testdata/cf1a/sample-1.in"), "1 2\n\na&nbsp;\n");
    assert_eq!(folder.read("testdata/cf1a/sample-1.out"), "3\n\n4\n");
    folder.write("testdata/cf1a/own-1.in", "mine");
    let news = click(&folder, &page("A", CODEFORCES, &[("corrected\n", "3\n")]));
    assert!(news.ends_with("rm testdata/cf1a/sample-1.in testdata/cf1a/sample-1.out)\n"), "{news}");
}

#[test]
fn a_second_click_corrects_the_limits_that_the_user_has_not_changed() {
    let folder = Folder::with_problems(&[]);
    let mut page = page("A", CODEFORCES, &[("1", "2")]);
    click(&folder, &page);
    let manifest = "crates/cf1a/Cargo.toml";
    folder
        .write(manifest, folder.read(manifest).replace("memory-limit = 512", "memory-limit = 100"));
    std::fs::remove_dir_all(folder.root.join("target")).unwrap();
    for (time, written) in [(3000, "time-limit = 3.0"), (500, "time-limit = 0.5")] {
        (page["timeLimit"], page["memoryLimit"]) = (time.into(), 64.into());
        let news = click(&folder, &page);
        assert!(
            news.contains(written) && news.contains("memory-limit = 64, but your own value stays"),
            "{news}"
        );
        assert_has(&folder.read(manifest), written);
        assert_has(&folder.read(manifest), "memory-limit = 100");
    }
}

#[test]
fn a_site_with_no_entry_gets_edition_2021_and_lines() {
    for (url, edition, verdict) in [
        ("https://judge.example.org/1", "edition = \"2021\"", "WA"),
        ("http://10.0.0.1/2", "edition = \"2021\"", "WA"),
        ("https://dmoj.ca/problem/a", "edition = \"2021\"", "WA"),
        (CODEFORCES, "edition.workspace", "AC"),
    ] {
        let folder = Folder::with_problems(&[]);
        let name = name_after_click(&folder, &page("Tree", url, &[]));
        assert_has(&folder.read(&format!("crates/{name}/Cargo.toml")), edition);
        assert_eq!(verdict_after_click(url, "*\n***\n", "* ***"), verdict, "{url}");
    }
}

#[test]
fn the_import_allows_what_the_samples_show() {
    let news = click(&Folder::with_problems(&[]), &page("A", CODEFORCES, &[("1", "YES\nNO")]));
    assert_has(&news, "the samples call for ignore-case = true");
    assert_eq!(verdict_after_click(CODEFORCES, "YES\nNO", "Yes\nno"), "AC");
}

#[test]
fn a_comparison_is_loosened_only_as_far_as_the_samples_and_the_site_prove() {
    let (atcoder, cses) =
        ("https://atcoder.jp/contests/a/tasks/abc1_a", "https://cses.fi/problemset/task/1");
    for (url, expected, actual, verdict) in [
        (CODEFORCES, "100000.5000", "100000", "WA"),
        (CODEFORCES, "100000.5000", "100000.50009", "AC"),
        (CODEFORCES, "100000.5000", "100000.5002", "WA"),
        (CODEFORCES, "1000000000000.5000", "1000000000100.0", "AC"),
        (CODEFORCES, "1.25", "1.251", "WA"),
        (CODEFORCES, "1.5 -0.12345", "1.50 -0.123455", "AC"),
        (CODEFORCES, "0.333333333333", "0.3333333339", "AC"),
        (CODEFORCES, "0.333333333333", "0.333333336", "WA"),
        (CODEFORCES, "10.0.1234 2.0", "10.0.1234 2.00", "WA"),
        (atcoder, "1.5000", "1.5", "AC"),
        ("https://open.kattis.com/problems/a", "1.5000", "1.5", "AC"),
        (cses, "1.5000", "1.5", "WA"),
        ("https://www.luogu.com.cn/problem/P1", "1.5000", "1.5", "WA"),
        ("https://judge.example.org/1", "1.5000", "1.5", "WA"),
        (CODEFORCES, "YES\n1 2", "Yes\n1 2", "WA"),
        (CODEFORCES, "fooBar\nFooBar", "foobar\nfoobar", "WA"),
        (atcoder, "Yes\nNo", "YES\nNO", "WA"),
        (cses, "Yes\nYES\n7", "yes\nyes\n7", "AC"),
        (cses, "Alice\nALICE", "alice\nalice", "WA"),
        (CODEFORCES, " *\n***", "*\n***", "WA"),
        (CODEFORCES, " *\n***", " * \n***\n", "AC"),
        ("https://open.kattis.com/problems/a", " 1.5000\n11.5000", "1.5000\n11.5000", "WA"),
    ] {
        assert_eq!(
            verdict_after_click(url, expected, actual),
            verdict,
            "{url} {expected:?} {actual:?}"
        );
    }
    let about_case = page("A", cses, &[("yes", "yes\nYES")]);
    assert!(!click(&Folder::with_problems(&[]), &about_case).contains("ignore-case"));
}

#[test]
fn a_click_completes_a_problem_that_was_started_by_hand_and_changes_nothing_of_the_users() {
    let folder = Folder::with_problems(&["cf1a", "kattis-hello"]);
    folder.append(
        "crates/cf1a/Cargo.toml",
        "compare = 'tokens'\ntime-limit = 9 # mine\nstack-limit = 7",
    );
    let news = click(&folder, &page("A", CODEFORCES, &[("1", " *\n***")]));
    assert!(news.starts_with("kept crates/cf1a/") && news.contains("samples added: 1"), "{news}");
    let manifest = folder.read("crates/cf1a/Cargo.toml");
    for line in [
        "time-limit = 9 # mine",
        "stack-limit = 7",
        "compare = \"lines\"",
        "memory-limit = 512",
        CODEFORCES,
        "os = \"windows\"",
    ] {
        assert_has(&manifest, line);
    }
    assert_eq!(folder.read("crates/cf1a/src/main.rs"), "fn main() { solved() }");

    folder.append("crates/kattis-hello/Cargo.toml", "site = 'kattis'");
    assert_eq!(
        name_after_click(&folder, &page("Hello", "https://open.kattis.com/problems/hi", &[])),
        "kattis-hello"
    );
}

#[test]
fn a_problem_of_project_euler_has_a_minute_and_one_empty_case() {
    let folder = Folder::with_problems(&[]);
    click(&folder, &page("Squares", "https://projecteuler.net/problem=6", &[]));
    assert_has(&folder.read("crates/pe6/Cargo.toml"), "time-limit = 60\n");
    assert_eq!(folder.read("testdata/pe6/own-1.in"), "");
}
