//! An HTTP server that notes what is posted to it, and answers as it is told.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use serde_json::Value;

#[derive(Debug)]
pub struct Post {
    /// With its query.
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
    pub json: Value,
}

#[derive(Default)]
struct State {
    posts: Vec<Post>,
    /// None leaves the connection open and unanswered.
    answers: VecDeque<Option<String>>,
    unanswered: Vec<TcpStream>,
}

pub struct Receiver {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, state) = (listener.local_addr().unwrap(), Arc::default());
        let served = Arc::downgrade(&state);
        thread::spawn(move || {
            while let (Ok((stream, _)), Some(state)) = (listener.accept(), served.upgrade()) {
                serve(stream, &state).ok();
            }
        });
        Self { address, state }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address)
    }

    /// For the next post, in place of 200.
    pub fn answer(&self, status: u16, headers: &[&str], body: &str) {
        self.state.lock().unwrap().answers.push_back(Some(reply(status, headers, body)));
    }

    pub fn hang(&self) {
        self.state.lock().unwrap().answers.push_back(None);
    }

    /// What has arrived since the last call.
    pub fn take(&self) -> Vec<Post> {
        mem::take(&mut self.state.lock().unwrap().posts)
    }

    #[track_caller]
    pub fn take_one(&self) -> Post {
        let [post] = self.take().try_into().unwrap();
        post
    }
}

fn reply(status: u16, headers: &[&str], body: &str) -> String {
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} -\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let start = head.first().and_then(|line| line.strip_prefix("POST ")?.split(' ').next());
    let path = start.ok_or(io::ErrorKind::InvalidData)?.to_owned();
    let headers: HashMap<_, _> = (head.iter().filter_map(|line| line.split_once(": ")))
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = String::new();
    reader.take(headers["content-length"].parse().unwrap()).read_to_string(&mut body)?;

    let mut state = state.lock().unwrap();
    state.posts.push(Post { path, headers, json: serde_json::from_str(&body)?, body });
    match state.answers.pop_front().unwrap_or_else(|| Some(reply(200, &[], "ok"))) {
        Some(answer) => stream.write_all(answer.as_bytes())?,
        None => state.unanswered.push(stream),
    }
    Ok(())
}
