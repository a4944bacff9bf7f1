//! The page's files, its requests over HTTP, and its frames over a WebSocket.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use axum::extract::{DefaultBodyLimit, Multipart, Path, Request as HttpRequest, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tokio::sync::{Mutex, Semaphore};
use tokio::time::{Instant, sleep_until};

use super::engine::Link;
use super::files::{self, File};
use super::frame::Seen;
use super::request::{self, Look, Request};
use super::sandbox::Download;
use super::settings;
use crate::failure::{Failure, Result};
use crate::picture::colours;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/viewer/page");

const MAX_LOOK_BYTES: usize = 4 << 10;
const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_UPLOAD_BYTES: usize = 256 << 20;
const MAX_UPLOAD_FILES: usize = 64;
const MAX_PAGES: usize = 16;

/// What a page whose view stays still is sent at most. It takes 50,000 agents in view to reach that at 30 ticks a second.
/// Those move less than a pixel in a tick, and the page glides over the ticks that it misses.
const BYTES_PER_SECOND: f32 = 20e6;
const LONGEST_REST: Duration = Duration::from_millis(250);

/// The page can load nothing from elsewhere, run no script that is not a file of its own, and lie in no other's frame.
const POLICY: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
struct Server {
    link: Link,
    port: u16,
    pages: Arc<Semaphore>,
    /// One upload at a time is held in memory.
    upload: Arc<Mutex<()>>,
}

/// An answer that is not 200, with a message for the user as its text.
type Refusal = (StatusCode, String);

/// Serves on a thread of its own.
pub fn start(listener: TcpListener, link: Link) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let server = Server { link, port, pages: Arc::new(Semaphore::new(MAX_PAGES)), upload: Arc::default() };
    let router = Router::new()
        .route("/frames", get(upgrade))
        .route("/catalogue", get(catalogue))
        .route("/request", post(handle).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES)))
        .route("/open", post(open).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES)))
        .route("/compare", post(open).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES)))
        .route("/save/{what}", post(save))
        .fallback(get(page))
        .layer(middleware::from_fn_with_state(server.clone(), guard))
        .with_state(server);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Small frames must not wait for more to send.
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));
    let serve = move || runtime.block_on(axum::serve(listener, router).into_future());
    std::thread::Builder::new().name("server".into()).spawn(serve).map(drop)
}

/// Keeps out other sites' pages, which a browser lets reach the loopback address, also under a name of their own.
async fn guard(State(server): State<Server>, request: HttpRequest, next: Next) -> Response {
    let mut response = match foreign_header(request.headers(), server.port) {
        Some(name) => (StatusCode::FORBIDDEN, format!("the {name} is not this viewer's own")).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(POLICY.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn foreign_header(headers: &HeaderMap, port: u16) -> Option<&'static str> {
    let is_own = |authority: &str| {
        let (name, given) = authority.split_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let all = |name| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
    if !headers.contains_key(header::HOST) || !all(header::HOST).all(is_own) {
        return Some("Host");
    }
    // Browsers name the origin of every POST and WebSocket. Other programs need not.
    (!all(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_own))).then_some("Origin")
}

async fn page(uri: Uri) -> Result<Response, Refusal> {
    let path = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let file = PAGE.get_file(path).ok_or((StatusCode::NOT_FOUND, "there is no such page".to_owned()))?;
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}

/// What never changes.
async fn catalogue() -> Response {
    as_json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "examples": files::examples(),
        "settings": settings::declarations(phalanx::AgentDef::SETTINGS),
        "team_colours": colours::TEAMS,
        "upload_limit": MAX_UPLOAD_BYTES,
    }))
}

async fn handle(State(server): State<Server>, body: Result<Bytes, BytesRejection>) -> Result<Response, Refusal> {
    let body = body.map_err(|error| unreadable(error.status(), error.body_text(), MAX_REQUEST_BYTES))?;
    let request: Request = request::parse(&body).map_err(refuse)?;
    let is_change = !matches!(request, Request::Status | Request::Survey);
    server.link.run(is_change, move |sandbox| sandbox.handle(&request)).await.map(as_json).map_err(refuse)
}

async fn open(State(server): State<Server>, uri: Uri, form: Multipart) -> Result<Response, Refusal> {
    let _turn = server.upload.lock().await;
    let files = receive(form).await?;
    let status = server.link.run(true, move |sandbox| {
        if uri.path() == "/compare" { sandbox.compare(files) } else { sandbox.open(files::sent(files)?) }?;
        Ok(sandbox.status())
    });
    status.await.map(as_json).map_err(refuse)
}

async fn receive(mut form: Multipart) -> Result<Vec<File>, Refusal> {
    let broken = |error: MultipartError| unreadable(error.status(), error.body_text(), MAX_UPLOAD_BYTES);
    let mut files = Vec::new();
    while let Some(field) = form.next_field().await.map_err(broken)? {
        if files.len() == MAX_UPLOAD_FILES {
            return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("the limit is {MAX_UPLOAD_FILES} files at a time")));
        }
        let name = field.file_name().unwrap_or("the file").to_owned();
        files.push(File { name, bytes: field.bytes().await.map_err(broken)?.into() });
    }
    Ok(files)
}

async fn save(State(server): State<Server>, Path(what): Path<Download>) -> Result<Vec<u8>, Refusal> {
    server.link.run(false, move |sandbox| sandbox.download(what)).await.map_err(refuse)
}

async fn upgrade(State(server): State<Server>, socket: WebSocketUpgrade) -> Response {
    let socket = socket.max_message_size(MAX_LOOK_BYTES).max_frame_size(MAX_LOOK_BYTES);
    socket.on_upgrade(|mut socket| async move {
        // A page can read why its socket was closed, but not why it was never opened.
        let outcome = match server.pages.try_acquire() {
            Ok(_place) => stream_frames(&mut socket, server.link).await,
            Err(_) => Err(Failure::BadInput(format!("the limit is {MAX_PAGES} open pages"))),
        };
        if let Err(failure) = outcome {
            // A reason holds at most 123 bytes.
            let reason: String = failure.into_message().chars().filter(char::is_ascii).take(120).collect();
            let farewell = CloseFrame { code: close_code::POLICY, reason: reason.into() };
            socket.send(Message::Close(Some(farewell))).await.ok();
        }
    })
}

/// Answers each look with one frame. A page that does not read holds up this task alone, with one frame in hand.
async fn stream_frames(socket: &mut WebSocket, mut link: Link) -> Result<()> {
    let greeting = link.run(true, |sandbox| {
        sandbox.greet();
        Ok(())
    });
    greeting.await?;
    let (mut look, mut seen) = (Look::default(), Seen::default());
    let (mut is_wanted, mut rest_end) = (false, Instant::now());
    loop {
        let news = async {
            sleep_until(rest_end).await;
            link.changes.changed().await
        };
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => {
                    let before = std::mem::replace(&mut look, Look::parse(text.as_bytes())?);
                    is_wanted = true;
                    if look == before {
                        continue;
                    }
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                Some(Ok(Message::Binary(_))) => return Err(Failure::BadInput("a look must be text".into())),
                Some(Err(error)) => return Err(Failure::BadInput(error.to_string())),
                Some(Ok(Message::Close(_))) | None => return Ok(()),
            },
            _ = news, if is_wanted => {}
        }
        is_wanted = false;
        link.changes.mark_unchanged();
        let start = Instant::now();
        let frame;
        (frame, seen) = link.frame(look.clone(), seen).await?;
        rest_end = start + Duration::from_secs_f32(frame.len() as f32 / BYTES_PER_SECOND).min(LONGEST_REST);
        if socket.send(frame.into()).await.is_err() {
            return Ok(());
        }
    }
}

fn as_json(value: Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}

fn refuse(failure: Failure) -> Refusal {
    let is_input = matches!(failure, Failure::BadInput(_));
    (if is_input { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR }, failure.into_message())
}

fn unreadable(status: StatusCode, cause: String, limit: usize) -> Refusal {
    let too_long = format!("what was sent is longer than the limit of {} MiB", limit >> 20);
    (status, if status == StatusCode::PAYLOAD_TOO_LARGE { too_long } else { cause })
}
