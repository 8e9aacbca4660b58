//! Serves the one kind of HTTP request that the extension sends: a JSON POST of bounded size.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const BODY_CAP_MIB: u64 = 16;
const HEAD_CAP_BYTES: u64 = 64 << 10;
const READ_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a request was not served.
pub struct Refusal {
    status: u16,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: u16, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::new(400, format!("incomplete request: {error}"))
    }
}

/// Returns the request's body, or `None` if the connection was never used.
pub fn read_json_post(mut stream: &TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut reader = BufReader::new(stream).take(HEAD_CAP_BYTES);
    // The head ends with an empty line.
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head).is_ok_and(|length| length > "\r\n".len()) {}
    if head.is_empty() {
        return Ok(None);
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Err(Refusal::new(400, "not an HTTP request"));
    }
    let length = accepted_body_length(&request)?;
    if header(&request, "expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = vec![0; length as usize];
    reader.into_inner().read_exact(&mut body)?;
    Ok(Some(body))
}

fn accepted_body_length(request: &httparse::Request) -> Result<u64, Refusal> {
    if request.method != Some("POST") {
        return Err(Refusal::new(405, "only POST is served"));
    }
    // Any web page can post a form to this port, but a form cannot have this type.
    if header(request, "content-type").as_deref() != Some("application/json") {
        return Err(Refusal::new(415, "expected application/json"));
    }
    // A web page can post JSON to its own host name, and could make that name lead to this machine.
    if !matches!(header(request, "host").as_deref(), None | Some("localhost" | "127.0.0.1")) {
        return Err(Refusal::new(403, "not addressed to localhost"));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        None => Err(Refusal::new(411, "expected a Content-Length")),
        Some(length) if length <= BODY_CAP_MIB << 20 => Ok(length),
        Some(_) => Err(Refusal::new(413, format!("the message is over {BODY_CAP_MIB} MiB"))),
    }
}

/// Returns a header's value in lower case, without any port or parameter.
fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    let value = str::from_utf8(header.value).ok()?.split([':', ';']).next()?;
    Some(value.trim().to_ascii_lowercase())
}

/// Errors are ignored, since the sender may be gone by now.
pub fn respond(mut stream: &TcpStream, refusal: Option<Refusal>) {
    let (status, body) = match refusal {
        Some(Refusal { status, reason }) => (format!("{status} Refused"), reason + "\n"),
        None => ("200 OK".into(), String::new()),
    };
    let headers =
        format!("Content-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", body.len());
    _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes());
    // Closing with a body unread would reset the connection, and the sender would lose the answer.
    _ = stream.shutdown(Shutdown::Write);
    _ = io::copy(&mut stream.take((16 * BODY_CAP_MIB) << 20), &mut io::sink());
}
