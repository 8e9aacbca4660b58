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
