//! Checks that each HTTP request is authorised, and routes it by its path.

use std::collections::HashMap;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::mask::NameMask;
use super::request::ActionRequest;
use super::server::{self, Request, Response};
use super::{Desk, claims, hand, words};
use crate::support::error::{Context, Error, Result};

/// The most bytes in a request's body, which may be an action, a gradebook or a student's uploaded work.
const LARGEST: u64 = 64 << 20;
/// A browser has this cookie while it hides names. It comes with every request, also for a page in the history.
const HIDES_NAMES: &str = "framegrade-hides-names=1";

pub(super) type Query = HashMap<String, String>;

/// Listens on loopback, and gives the address.
pub(super) fn serve(desk: &Arc<Desk>, port: Option<u16>) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).map_err(|cause| {
        Error::input(format!("cannot listen on port {}: {cause}", port.unwrap_or(0)))
            .help("give --port another number, or leave it out for a free one")
    })?;
    let (address, serving) = (listener.local_addr().doing("listen")?, Arc::clone(desk));
    let guarded = move |request: &mut Request| {
        let answer = catch_unwind(AssertUnwindSafe(|| answer(&serving, request)));
        answer.unwrap_or_else(|_| text(500, "framegrade has a bug; its terminal says more."))
    };
    server::spawn(listener, guarded).doing("start a thread")?;
    Ok(format!("http://{address}/{}/", desk.token))
}

/// Whether the request's `Host` names loopback, and its `Origin` is the desk itself. Only a GET may lack an `Origin`.
/// The port is not checked, since an SSH tunnel may use any.
fn is_local(request: &Request) -> bool {
    let Some(host) = request.header("host") else { return false };
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(&*host, |(name, _)| name);
    let own_origin = match request.header("origin") {
        Some(origin) => origin == format!("http://{host}"),
        None => request.method == "GET",
    };
    ["127.0.0.1", "localhost", "[::1]"].contains(&name) && own_origin
}

fn answer(desk: &Desk, request: &mut Request) -> Response {
    let (whole, query) = request.target.split_once('?').unwrap_or((request.target, ""));
    let whole = whole.trim_start_matches('/');
    let (token, path) = whole.split_once('/').unwrap_or((whole, ""));
    // Hashes are compared in constant time.
    if !is_local(request) || blake3::hash(token.as_bytes()) != blake3::hash(desk.token.as_bytes()) {
        return text(403, "Open the whole address that `framegrade desk` printed. It is new at each start.");
    }
    if !whole.contains('/') {
        let mut moved = text(307, "The address ends in a slash.");
        moved.headers.push(("Location", format!("/{}/", desk.token)));
        return moved;
    }
    let query: Query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let has_cookie = request.header("cookie").is_some_and(|all| all.split(';').any(|one| one.trim() == HIDES_NAMES));
    let asks_to_hide = has_cookie || query.get("blind").is_some_and(|blind| blind == "1");
    // The cookie may come from the desk of another lab. Names are hidden only if this lab has an item that is graded by
    // hand.
    let blind = asks_to_hide && hand::items(&desk.view().scored.results).next().is_some();
    let said = |error: &Error| match blind {
        true => NameMask::of_class(&desk.view().scored.results).over(&words::error(error)),
        false => words::error(error),
    };
    let found = match request.method {
        "GET" => get(desk, &path, &query, blind).unwrap_or_else(|error| Some(text(status(&error), &said(&error)))),
        "POST" => match post(desk, &path, &query, request, blind) {
            Ok(value) => value.map(|value| reply(200, "application/json", value.to_string())),
            Err(error) => Some(reply(status(&error), "application/json", json!({"error": said(&error)}).to_string())),
        },
        _ => Some(text(405, "The desk answers GET and POST.")),
    };
    found.unwrap_or_else(|| text(404, "The desk has no such page."))
}

/// Answers a GET. The request's path is never used as a path in the file system.
fn get(desk: &Desk, path: &str, query: &Query, blind: bool) -> Result<Option<Response>> {
    if let Some(name) = path.strip_prefix("download/") {
        let mut file = desk.download(name)?.map(|bytes| reply(200, "application/octet-stream", bytes));
        file.iter_mut().for_each(|file| file.headers.push(("Content-Disposition", "attachment".into())));
        return Ok(file);
    }
    Ok(desk.page(path, query, blind)?.map(|page| reply(200, "text/html; charset=utf-8", page)))
}

fn post(desk: &Desk, path: &str, query: &Query, request: &mut Request, blind: bool) -> Result<Option<Value>> {
    if request.body.limit() > LARGEST {
        return Err(Error::input(format!("this is larger than {} MB", LARGEST >> 20))
            .help("check that it is the file you meant"));
    }
    let mut bytes = Vec::new();
    request.body.read_to_end(&mut bytes).doing("read the request")?;
    if request.body.limit() > 0 {
        return Err(Error::input("the request was cut short").help("try again"));
    }
    Ok(Some(match path {
        "act" => {
            let action: ActionRequest = parse(&bytes)?;
            desk.act(&ActionRequest { blind: blind || action.blind, ..action })?
        }
        "regrade" => desk.grade_again()?,
        "claim" => claims::renew(&desk.view(), &parse(&bytes)?, blind),
        "play" => desk.plays.ask(&desk.view(), parse(&bytes)?, blind)?,
        "export" => desk.export(query, &bytes)?,
        "upload" => desk.upload(query, &bytes)?,
        _ => return Ok(None),
    }))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| Error::input(format!("the desk cannot read this request: {cause}")))
}

fn status(error: &Error) -> u16 {
    if error.exit_code() == 2 { 422 } else { 500 }
}

fn text(status: u16, message: &str) -> Response {
    reply(status, "text/plain; charset=utf-8", format!("{message}\n"))
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Response {
    let headers = [
        ("Content-Type", kind),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
        ("Referrer-Policy", "same-origin"),
    ];
    Response { status, headers: headers.map(|(name, value)| (name, value.into())).into(), body: body.into() }
}
