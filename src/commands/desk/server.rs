//! As much of HTTP as a browser needs: one request on each connection, and a thread for each.
//!
//! A browser sends the cookies of every server on this machine, whatever its port, so a request's headers can be far
//! larger than the few kilobytes that server libraries allow.

use std::io::{self, BufRead, BufReader, Read, Take, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

const LARGEST_HEAD: u64 = 1 << 20;
const MOST_HEADERS: usize = 128;
const MOST_CONNECTIONS: usize = 256;
/// How long a connection may stay silent.
const IDLE: Duration = Duration::from_secs(60);

pub(super) struct Request<'a> {
    pub method: &'a str,
    /// The path and the query.
    pub target: &'a str,
    headers: &'a [httparse::Header<'a>],
    /// Its limit is the length that the request states.
    pub body: Take<&'a mut dyn Read>,
}

pub(super) struct Response {
    pub status: u16,
    /// No value holds anything that a request sent.
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl<'a> Request<'a> {
    /// The value of a header. Another server's cookie need not be UTF-8.
    pub fn header(&self, name: &str) -> Option<std::borrow::Cow<'a, str>> {
        let found = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value))
    }
}

/// Answers all who connect to `listener`, in the background.
pub(super) fn spawn(
    listener: TcpListener,
    answer: impl Fn(&mut Request) -> Response + Send + Sync + 'static,
) -> io::Result<()> {
    let answer = Arc::new(answer);
    let accept = move || {
        // Each connection holds one reference to `answer`.
        for stream in listener.incoming().flatten().filter(|_| Arc::strong_count(&answer) <= MOST_CONNECTIONS) {
            let answer = Arc::clone(&answer);
            // A connection that fails is closed, and the page then says that the desk does not answer.
            drop(thread::Builder::new().spawn(move || converse(&stream, &*answer)));
        }
    };
    thread::Builder::new().spawn(accept).map(drop)
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(&mut Request) -> Response) -> io::Result<()> {
    stream.set_read_timeout(Some(IDLE))?;
    stream.set_write_timeout(Some(IDLE))?;
    let (mut reader, mut head) = (BufReader::new(stream), Vec::new());
    let mut limited = reader.by_ref().take(LARGEST_HEAD);
    while !head.ends_with(b"\r\n\r\n") && limited.read_until(b'\n', &mut head)? > 0 {}
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    let Response { status, headers, body } = match (parsed.parse(&head), parsed.method.zip(parsed.path)) {
        (Ok(httparse::Status::Complete(_)), Some((method, target))) => {
            let body: &mut dyn Read = &mut reader;
            let mut request = Request { method, target, headers: parsed.headers, body: body.take(0) };
            request.body.set_limit(request.header("content-length").and_then(|text| text.parse().ok()).unwrap_or(0));
            let response = answer(&mut request);
            // Closing a connection with unread data would reset it, and the browser would lose the answer.
            io::copy(&mut request.body, &mut io::sink())?;
            response
        }
        _ => Response { status: 400, headers: Vec::new(), body: Vec::new() },
    };
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {status} \r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), &body].concat())?;
    stream.shutdown(Shutdown::Write)
}
