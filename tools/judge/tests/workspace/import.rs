//! `make import`, with messages as the Competitive Companion extension posts them.

use crate::Copy;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// A running `judge import` or `judge watch`, and the lines that it prints.
pub struct Listener {
    child: Child,
    lines: Receiver<String>,
    port: u16,
}

pub fn message(name: &str, url: &str, samples: &[(&str, &str)]) -> Value {
    let tests: Vec<_> =
        samples.iter().map(|(input, output)| json!({"input": input, "output": output})).collect();
    json!({
        "name": name, "group": "A contest", "url": url, "interactive": false, "memoryLimit": 512, "timeLimit": 1500,
        "tests": tests, "testType": "single", "batch": {"id": "b", "size": 1},
    })
}

impl Listener {
    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn start(copy: &Copy) -> Self {
        Self::of(copy, "import")
    }

    pub fn of(copy: &Copy, subcommand: &str) -> Self {
        let mut command = copy.command(&format!("exec scripts/judge {subcommand} --port 0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut listener = Self { child, lines, port: 0 };
        let greeting = listener.read_until("listening on 127.0.0.1:");
        let (_, rest) = greeting.split_once("127.0.0.1:").unwrap();
        listener.port = rest.split(' ').next().unwrap().parse().unwrap();
        listener
    }

    /// Its next lines, up to one that has `part`.
    #[track_caller]
    pub fn read_until(&mut self, part: &str) -> String {
        let mut text = String::new();
        while !text.contains(part) {
            let line = self.lines.recv_timeout(Duration::from_secs(300));
            assert!(line.is_ok(), "no {part:?} in\n{text}");
            text += &(line.unwrap() + "\n");
        }
        text
    }

    /// Returns the signal that it died of.
    pub fn interrupt(mut self, copy: &Copy) -> Option<i32> {
        copy.run(&format!("kill -INT {}", self.child.id()), 0, &[]);
        self.child.wait().unwrap().signal()
    }

    fn send(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, host: &str, kind: &str, body: &str) -> u16 {
        let length = body.len();
        self.send(&format!("POST / HTTP/1.1\r\nHost: {host}:{}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n{body}", self.port))
    }

    /// Returns the problem's name.
    pub fn import(&mut self, message: &Value) -> String {
        self.news(message).split('/').nth(1).unwrap().into()
    }

    pub fn news(&mut self, message: &Value) -> String {
        assert_eq!(
            self.post("localhost", "application/json; charset=utf-8", &message.to_string()),
            200
        );
        let line = self.read_until("\n");
        assert!(!line.trim_end().contains(char::is_control), "{line:?}");
        line
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn names_follow_the_address() {
    let copy = Copy::new();
    let mut listener = Listener::start(&copy);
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
        assert_eq!(listener.import(&message(title, url, &[])), name);
    }
}

#[test]
fn a_second_click_adds_what_is_new_and_overwrites_nothing() {
    let copy = Copy::new();
    let mut listener = Listener::start(&copy);
    let page = message(
        "A",
        "https://atcoder.jp/contests/abc1/tasks/abc1_a",
        &[("1\n", "2\n"), ("3\n", "4\n")],
    );
    listener.import(&page);
    assert!(
        copy.read("crates/abc1a/Cargo.toml")
            .contains("time-limit = 1.5 # imported as 1.5\nmemory-limit = 512 # imported as 512\n")
    );
    assert_eq!(copy.read("testdata/abc1a/sample-2.out"), "4\n");
    copy.write("crates/abc1a/src/main.rs", "// mine");
    copy.write("testdata/abc1a/sample-1.in", "\u{feff}1\r\n");
    let contents = || copy.run("grep -r '' crates/abc1a testdata/abc1a | sort", 0, &["// mine"]);
    let before = contents();
    listener.import(&page);
    assert_eq!(contents(), before);

    let mut page = page;
    page["tests"] = json!([{"input": "3", "output": "5"}, {"input": "6", "output": "7"}]);
    for added in ["samples added: 1", "samples added: 0"] {
        let news = listener.news(&page);
        assert!(news.contains(added) && news.contains("abc1a/sample-2.page;"), "{news}");
    }
    let files =
        ["2.out", "2.page", "3.in"].map(|end| copy.read(&format!("testdata/abc1a/sample-{end}")));
    assert_eq!(files, ["4\n", "5", "6"]);
}

#[test]
fn a_click_completes_a_killed_import_and_a_crate_keeps_its_name() {
    let copy = Copy::with(&["cf9211"]);
    let url = "https://codeforces.com/contest/92/problem/11";
    copy.append("crates/cf9211/Cargo.toml", &format!("url = '{url}'"));
    copy.run("rm -r crates/cf9211/src testdata/cf9211/*", 0, &[]);
    copy.write("testdata/cf9211/sample-1.out", "2");
    let mut page = message("11", url, &[("1", "2"), ("3", "4")]);
    page["memoryLimit"] = 1.into();
    assert!(Listener::start(&copy).news(&page).contains("warning: the memory limit is 1 MiB"));
    assert!(copy.has("crates/cf9211/src/main.rs"));
    assert_eq!(copy.run("cat testdata/cf9211/*", 0, &[]), "1234");
}

#[test]
fn a_site_gets_what_its_table_says_and_the_table_is_optional() {
    let copy = Copy::new();
    let mut listener = Listener::start(&copy);
    let mut manifest_for = |url: &str| -> toml_edit::DocumentMut {
        let name = listener.import(&message("A", url, &[]));
        copy.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap()
    };
    copy.write(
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
    copy.run("rm template/sites.toml", 0, &[]);
    assert!(!manifest_for("https://open.kattis.com/problems/b").to_string().contains("max-bytes"));
}

#[test]
fn titles_and_addresses_stay_text() {
    let copy = Copy::new();
    let title = "../x\"\n[lib]\r\ncompile_error!(\"\"); */ \u{202e}\x1b[2J\x7f\0";
    copy.use_bare_template();
    let name = Listener::start(&copy).import(&message(
        title,
        &format!("https://a.b/{title}"),
        &[("1 7", "7")],
    ));
    copy.run(&format!("cargo build --release -p {name}"), 0, &[]);
    let manifest: toml_edit::DocumentMut =
        copy.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap();
    assert_eq!(manifest["package"]["metadata"]["judge"]["title"].as_str(), Some(title));
}

#[test]
fn bad_requests_are_refused_and_it_keeps_listening() {
    let copy = Copy::new();
    let mut listener = Listener::start(&copy);
    let _idle = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
    let page = message("A", "https://projecteuler.net/problem=2", &[]);
    assert_eq!(listener.post("localhost", "text/plain", &page.to_string()), 415);
    assert_eq!(listener.post("rebound.example", "application/json", &page.to_string()), 403);
    for body in ["{", "[]", r#"{"name": 1}"#] {
        assert_eq!(listener.post("localhost", "application/json", body), 400);
    }
    assert_eq!(listener.post("localhost", "application/json", &" ".repeat(17 << 20)), 413);
    assert_eq!(listener.send("POST / HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 99999999999999\r\n\r\n"), 413);
    assert_eq!(listener.send("GET / HTTP/1.1\r\n\r\n"), 405);
    assert_eq!(listener.send("hello\r\n\r\n"), 400);
    assert!(!copy.has("crates/pe2"));
    copy.run(
        &format!("make import ARGS='--port {}'", listener.port),
        2,
        &["cannot listen on port"],
    );
    assert_eq!(listener.import(&page), "pe2");
}

#[test]
fn a_no_break_space_becomes_a_blank_and_a_garbled_sample_is_named() {
    let copy = Copy::new();
    copy.use_bare_template();
    let mut listener = Listener::start(&copy);
    let url = "https://codeforces.com/contest/1/problem/A";
    listener.import(&message("A", url, &[("1\u{a0}2\n&nbsp;\na&nbsp;\n", "3\n\u{a0}\n4\n")]));
    assert_eq!(copy.read("testdata/cf1a/sample-1.in"), "1 2\n\na&nbsp;\n");
    assert_eq!(copy.read("testdata/cf1a/sample-1.out"), "3\n\n4\n");
    copy.write("testdata/cf1a/own-1.in", "mine");
    let news = listener.news(&message("A", url, &[("corrected\n", "3\n")]));
    assert!(news.ends_with("rm testdata/cf1a/sample-1.in testdata/cf1a/sample-1.out)\n"), "{news}");
}

#[test]
fn a_second_click_corrects_the_limits_that_the_user_has_not_changed() {
    let copy = Copy::new();
    copy.use_bare_template();
    let mut listener = Listener::start(&copy);
    let mut page = message("A", "https://codeforces.com/contest/1/problem/A", &[("1", "2")]);
    listener.import(&page);
    copy.replace("crates/cf1a/Cargo.toml", "memory-limit = 512", "memory-limit = 100");
    for (time, written) in [(3000, "time-limit = 3.0"), (500, "time-limit = 0.5")] {
        (page["timeLimit"], page["memoryLimit"]) = (time.into(), 64.into());
        let news = listener.news(&page);
        assert!(
            news.contains(written) && news.contains("memory-limit = 64, and yours is kept"),
            "{news}"
        );
        let manifest = copy.read("crates/cf1a/Cargo.toml");
        assert!(
            manifest.contains(written) && manifest.contains("memory-limit = 100"),
            "{manifest}"
        );
    }
}

#[test]
fn a_site_with_no_entry_gets_edition_2021_and_lines() {
    let copy = Copy::new();
    let mut listener = Listener::start(&copy);
    for (url, edition, verdict) in [
        ("https://judge.example.org/1", "edition = \"2021\"", "WA "),
        ("http://10.0.0.1/2", "edition = \"2021\"", "WA "),
        ("https://dmoj.ca/problem/a", "edition = \"2021\"", "WA "),
        ("https://codeforces.com/contest/1/problem/A", "edition.workspace", "AC "),
    ] {
        let name = listener.import(&message("Tree", url, &[("2", " *\n***\n")]));
        assert!(copy.read(&format!("crates/{name}/Cargo.toml")).contains(edition), "{url}");
        let line = format!("scripts/judge test {name} -c \"echo '* ***'\"");
        copy.run(&line, i32::from(verdict == "WA "), &[verdict]);
    }
}
