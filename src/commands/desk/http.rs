//! The desk's door: who may ask, and what each path gives.

use std::collections::HashMap;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Desk;
use crate::support::error::{Context, Error, Result};

/// The most that one request may send: an order, a gradebook, or work that came by email.
const LARGEST: u64 = 64 << 20;
const CONNECTIONS: usize = 256;
const IDLE: Duration = Duration::from_secs(600);

pub(super) type Query = HashMap<String, String>;

/// Listens on loopback, and gives the address.
pub(super) fn serve(desk: &Arc<Desk>, port: Option<u16>) -> Result<String> {
    let taken = |cause| {
        Error::input(format!("cannot listen on port {}: {cause}", port.unwrap_or(0)))
            .help("give --port another number, or leave it out for a free one")
    };
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).and_then(|probe| probe.local_addr());
    let (address, serving) = (free.map_err(taken)?, Arc::clone(desk));
    let server = Server::new(move |request| {
        let answer = catch_unwind(AssertUnwindSafe(|| answer(&serving, request)));
        answer.unwrap_or_else(|_| {
            text(StatusCode::INTERNAL_SERVER_ERROR, "framegrade has a bug; its terminal says more.")
        })
    });
    server
        .bind(address)
        .with_max_concurrent_connections(CONNECTIONS)
        .with_global_timeout(IDLE)
        .spawn()
        .map_err(taken)?;
    Ok(format!("http://{address}/{}/", desk.token))
}

/// Whether the request was sent to loopback by name, and by one of our own pages if by any. An SSH tunnel may have
/// any port.
fn is_local(request: &Request<Body>) -> bool {
    let Some(host) = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let own_origin = match request.headers().get(header::ORIGIN) {
        Some(origin) => *origin == format!("http://{host}"),
        None => request.method() == Method::GET,
    };
    ["127.0.0.1", "localhost", "[::1]"].contains(&name) && own_origin
}

fn answer(desk: &Desk, request: &mut Request<Body>) -> Response<Body> {
    let whole = request.uri().path().trim_start_matches('/').to_owned();
    let (token, path) = whole.split_once('/').unwrap_or((&whole, ""));
    // Hashes are compared in constant time.
    if !is_local(request) || blake3::hash(token.as_bytes()) != blake3::hash(desk.token.as_bytes()) {
        return text(
            StatusCode::FORBIDDEN,
            "Open the whole address that `framegrade desk` printed. It is new at each start.",
        );
    }
    if !whole.contains('/') {
        let mut moved = text(StatusCode::TEMPORARY_REDIRECT, "The address ends in a slash.");
        moved.headers_mut().extend(format!("/{token}/").parse().map(|root| (header::LOCATION, root)));
        return moved;
    }
    let query: Query = form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes()).into_owned().collect();
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let found = match *request.method() {
        Method::GET => get(desk, &path, &query).unwrap_or_else(|error| Some(text(status(&error), &error.to_string()))),
        Method::POST => match post(desk, &path, &query, request.body_mut()) {
            Ok(value) => value.map(|value| reply(StatusCode::OK, "application/json", value.to_string())),
            Err(error) => Some(reply(status(&error), "application/json", json!({"error": plain(&error)}).to_string())),
        },
        _ => Some(text(StatusCode::METHOD_NOT_ALLOWED, "The desk answers GET and POST.")),
    };
    found.unwrap_or_else(|| text(StatusCode::NOT_FOUND, "The desk has no such page."))
}

/// No path of a request ever becomes that of a file.
fn get(desk: &Desk, path: &str, query: &Query) -> Result<Option<Response<Body>>> {
    if let Some(name) = path.strip_prefix("download/") {
        let mut file = desk.download(name)?.map(|bytes| reply(StatusCode::OK, "application/octet-stream", bytes));
        let attachment = header::HeaderValue::from_static("attachment");
        file.iter_mut()
            .for_each(|file| drop(file.headers_mut().insert(header::CONTENT_DISPOSITION, attachment.clone())));
        return Ok(file);
    }
    Ok(desk.page(path, query)?.map(|page| reply(StatusCode::OK, "text/html; charset=utf-8", page)))
}

fn post(desk: &Desk, path: &str, query: &Query, body: &mut Body) -> Result<Option<Value>> {
    let mut bytes = Vec::new();
    body.take(LARGEST + 1).read_to_end(&mut bytes).doing("read the request")?;
    if bytes.len() as u64 > LARGEST {
        return Err(Error::input(format!("this is larger than {} MB", LARGEST >> 20))
            .help("check that it is the file you meant"));
    }
    Ok(Some(match path {
        "act" => desk.act(&parse(&bytes)?)?,
        "regrade" => desk.grade_again()?,
        "keep-answers" => desk.keep_answers()?,
        "play" => desk.plays.ask(&desk.view(), parse(&bytes)?)?,
        "export" => desk.export(query, &bytes)?,
        "upload" => desk.upload(query, &bytes)?,
        _ => return Ok(None),
    }))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| Error::input(format!("the desk cannot read this request: {cause}")))
}

fn status(error: &Error) -> StatusCode {
    if error.exit_code() == 2 { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::INTERNAL_SERVER_ERROR }
}

/// An error for someone at a form, who has no file before them: its message and its help, without the quoted line.
fn plain(error: &Error) -> String {
    let (message, help) = (error.message(), error.next_step().unwrap_or(""));
    let first = message.lines().next().unwrap_or("");
    let sentences =
        [super::describe::after_place(first).unwrap_or(message), help].into_iter().filter(|text| !text.is_empty());
    sentences.map(super::describe::sentence).collect::<Vec<_>>().join(" ")
}

fn text(status: StatusCode, message: &str) -> Response<Body> {
    reply(status, "text/plain; charset=utf-8", format!("{message}\n"))
}

fn reply(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, header::HeaderValue::from_static(value))));
    response
}
