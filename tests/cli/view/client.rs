//! Starts `phalanx view`, and talks to it as its page does. The benchmark uses this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

/// Only what has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Server {
    pub process: Child,
    /// `127.0.0.1:PORT`, as it printed it.
    pub host: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

pub struct Page(pub WebSocket<TcpStream>);

pub struct Frame {
    pub bytes: Vec<u8>,
    pub header: Value,
}

impl Server {
    /// `command` is `phalanx view`. It is left paused.
    pub fn start(mut command: Command) -> Self {
        let process = command.args(["--no-open", "--threads", "1"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { process, host: String::new() };
        let line = BufReader::new(server.process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix('/')).expect(&line);
        server.host = format!("127.0.0.1:{port}");
        server.ask(json!({ "play": false }));
        server
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// `target` is a method and a path. Each of `headers` is a line without its end.
    pub fn send(&self, target: &str, headers: &[&str], body: &[u8]) -> Answer {
        let mut stream = self.connect();
        let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
        let head = format!("{target} HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        // A server that refuses need not read the rest.
        stream.write_all(&[head.as_bytes(), body].concat()).ok();
        Answer::read(BufReader::new(stream))
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Answer {
        self.send(&format!("POST {path}"), &[&format!("Host: {}", self.host)], body)
    }

    /// Makes a request that must succeed, and gives the status.
    pub fn ask(&self, request: Value) -> Value {
        serde_json::from_slice(&self.post("/request", request.to_string().as_bytes()).success()).unwrap()
    }

    pub fn open_page(&self) -> Page {
        Page(tungstenite::client(format!("ws://{}/frames", self.host), self.connect()).unwrap().0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Answer {
    fn read(mut reader: impl BufRead) -> Self {
        let lines = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = Vec::new();
        reader.take(length.unwrap_or(0)).read_to_end(&mut body).unwrap();
        Self { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn success(self) -> Vec<u8> {
        assert_eq!(self.status, 200, "{}", self.text());
        self.body
    }
}

impl Page {
    pub fn want(&mut self, look: &Value) {
        self.0.send(Message::text(look.to_string())).unwrap();
    }

    pub fn frame(&mut self) -> Frame {
        let Message::Binary(bytes) = self.0.read().unwrap() else { panic!("the server sent no frame") };
        let (rest, length) = bytes.split_last_chunk().unwrap();
        let header = &rest[rest.len() - u32::from_le_bytes(*length) as usize..];
        Frame { header: serde_json::from_slice(header).unwrap(), bytes: bytes.into() }
    }

    pub fn look(&mut self, look: &Value) -> Frame {
        self.want(look);
        self.frame()
    }
}

impl Frame {
    pub fn part(&self, name: &str) -> &[u8] {
        let [start, end]: [usize; 2] = serde_json::from_value(self.header["parts"][name].clone()).unwrap();
        &self.bytes[start..end]
    }

    pub fn agents_in_view(&self) -> usize {
        const RECORD: usize = 13;
        self.part("agents").len() / RECORD
    }
}
