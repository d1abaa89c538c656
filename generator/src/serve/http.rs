//! Answers requests from the site in memory. A request's path is only ever a key into it, never a path on disk.

use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::net::TcpListener;
use std::ops::Range;
use std::time::Duration;

use http_body_util::{Either, Full, channel::Channel};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::sync::watch::Receiver;
use warpbook_site::html::{encode, escape};
use warpbook_site::site::Content;

use super::Edition;
use super::files::{self, Wanted};

type Body = Either<Full<Bytes>, Channel<Bytes>>;
type Response = hyper::Response<Body>;

/// How long to wait before trying again, when a source file is being replaced or sockets have run out.
const PAUSE: Duration = Duration::from_millis(50);

/// Answers on `listener` from a thread of its own.
pub(super) fn spawn(listener: TcpListener, editions: Receiver<Edition>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, editions)))?;
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, editions: Receiver<Edition>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let editions = editions.clone();
        let service = service_fn(move |request| {
            let editions = editions.clone();
            async move { Ok::<_, Infallible>(answer(&request, editions).await) }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(request: &Request<Incoming>, editions: Receiver<Edition>) -> Response {
    if !request.headers().get(header::HOST).is_none_or(is_local) {
        return respond(StatusCode::FORBIDDEN, "text/plain", "The preview answers only to localhost.\n");
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return respond(StatusCode::METHOD_NOT_ALLOWED, "text/plain", "The preview answers only GET and HEAD.\n");
    }
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy();
    match path.strip_prefix('/').unwrap_or(&path) {
        "_warpbook/events" => events(editions),
        "_warpbook/reload.js" => respond(StatusCode::OK, "text/javascript", include_str!("reload.js")),
        "_warpbook/reload.css" => respond(StatusCode::OK, "text/css", include_str!("reload.css")),
        path => {
            let edition = editions.borrow().clone();
            // No answer has a validator, so none can meet the condition of an `If-Range`.
            let range =
                request.headers().get(header::RANGE).filter(|_| !request.headers().contains_key(header::IF_RANGE));
            from_site(&edition, path, range.and_then(|range| range.to_str().ok())).await
        }
    }
}

/// Another site could point a name of its own at this machine, and so read the book from a visitor's browser.
fn is_local(host: &HeaderValue) -> bool {
    let host = host.to_str().unwrap_or_default().to_ascii_lowercase();
    let name = host.split(':').next().unwrap_or_default();
    matches!(name, "localhost" | "127.0.0.1") || name.ends_with(".localhost") || host.starts_with("[::1]")
}

async fn from_site(edition: &Edition, path: &str, range: Option<&str>) -> Response {
    let notice = |status, text: &str| {
        let page = format!("<!doctype html>\n<html lang=\"en\"><title>warpbook</title><pre>{}</pre>", escape(text));
        respond(status, "text/html", with_reload(page.as_bytes(), edition))
    };
    let Some(site) = &edition.site else { return notice(StatusCode::INTERNAL_SERVER_ERROR, &edition.errors) };
    let name = if path.is_empty() || path.ends_with('/') { &format!("{path}index.html") } else { path };
    let (status, name, content) = match (site.files.get(name), site.files.get("404.html")) {
        (Some(content), _) => (StatusCode::OK, name, content),
        _ if site.files.contains_key(&format!("{name}/index.html")) => return redirect(&format!("/{}/", encode(name))),
        (None, Some(content)) => (StatusCode::NOT_FOUND, "404.html", content),
        (None, None) => return notice(StatusCode::NOT_FOUND, "There is no such page."),
    };
    let kind = mime_guess::from_path(name).first_raw().unwrap_or("application/octet-stream");
    let attempt = || match kind {
        "text/html" => Ok(respond(status, kind, with_reload(&content.read()?, edition))),
        _ => file(content, kind, range),
    };
    if let Ok(response) = attempt() {
        return response;
    }
    tokio::time::sleep(PAUSE).await;
    attempt().unwrap_or_else(|error| notice(StatusCode::SERVICE_UNAVAILABLE, &format!("Cannot read {name}: {error}")))
}

/// A file that is not a page, or the part of it that the header `range` asks for.
fn file(content: &Content, kind: &str, range: Option<&str>) -> io::Result<Response> {
    match content {
        Content::Bytes(bytes) => Ok(ranged(kind, range, bytes.len() as u64, |part| {
            Either::Left(Full::new(Bytes::copy_from_slice(&bytes[part.start as usize..part.end as usize])))
        })),
        Content::Copy(path) => {
            let file = File::open(path)?;
            Ok(ranged(kind, range, file.metadata()?.len(), |part| Either::Right(files::stream(file, part))))
        }
    }
}

fn ranged(kind: &str, range: Option<&str>, length: u64, body: impl FnOnce(Range<u64>) -> Body) -> Response {
    let (status, stated, part) = match Wanted::of(range, length) {
        Wanted::Whole => (StatusCode::OK, None, 0..length),
        Wanted::Part(part) => (StatusCode::PARTIAL_CONTENT, Some(format!("{}-{}", part.start, part.end - 1)), part),
        Wanted::Nothing => (StatusCode::RANGE_NOT_SATISFIABLE, Some("*".to_owned()), 0..0),
    };
    let stated = stated.and_then(|stated| HeaderValue::from_str(&format!("bytes {stated}/{length}")).ok());
    let mut response = respond(status, kind, "");
    response.headers_mut().insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
    response.headers_mut().insert(header::CONTENT_LENGTH, (part.end - part.start).into());
    response.headers_mut().extend(stated.map(|stated| (header::CONTENT_RANGE, stated)));
    response.map(|_| body(part))
}

/// A page with the script that reloads it. Browsers accept a script after the end of the document.
fn with_reload(page: &[u8], edition: &Edition) -> Vec<u8> {
    let script = format!("<script src=\"/_warpbook/reload.js\" data-version=\"{}\"></script>\n", edition.version);
    let (before, after) = page.split_at(memchr::memmem::rfind(page, b"</body>").unwrap_or(page.len()));
    [before, script.as_bytes(), after].concat()
}

/// A stream of server-sent events: the present edition, then each new one.
fn events(mut editions: Receiver<Edition>) -> Response {
    let (mut sender, body) = Channel::new(1);
    tokio::spawn(async move {
        loop {
            let Edition { version, errors, .. } = editions.borrow_and_update().clone();
            let event = serde_json::json!({ "version": version.to_string(), "errors": errors });
            let sent = sender.send_data(format!("retry: 500\ndata: {event}\n\n").into()).await;
            if sent.is_err() || editions.changed().await.is_err() {
                return;
            }
        }
    });
    respond(StatusCode::OK, "text/event-stream", "").map(|_| Either::Right(body))
}

fn redirect(location: &str) -> Response {
    let mut response = respond(StatusCode::FOUND, "text/plain", "");
    response.headers_mut().extend(HeaderValue::from_str(location).map(|value| (header::LOCATION, value)));
    response
}

fn respond(status: StatusCode, kind: &str, body: impl Into<Bytes>) -> Response {
    let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
    hyper::Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{kind}{charset}"))
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(Either::Left(Full::new(body.into())))
        .expect("the headers are plain ASCII")
}
