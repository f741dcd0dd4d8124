//! What the end-to-end tests stand on: a scratch machine, a real PostgreSQL and a running server.
//!
//! The tests drive the `hangar` binary that `cargo test --workspace` builds, or `HANGAR_BIN`.

#![expect(clippy::unwrap_used, reason = "a panic is how this code fails a test")]

mod api;
mod machine;
mod postgres;
mod server;
mod worker;

use std::net::TcpStream;
use std::sync::atomic::{AtomicU16, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

pub use api::{Api, Reply};
pub use machine::{Machine, Output, binary, is_root};
pub use postgres::TestDatabase;
pub use server::TestServer;
pub use worker::TestWorker;

/// A port that no other test gets. It is below the range that the system hands out to connections,
/// so it stays free until it is bound, and while its server is stopped.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + u16::try_from(std::process::id() % 10).unwrap() * 2_000;
    let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| !is_listening(*port)).unwrap()
}

pub fn is_listening(port: u16) -> bool {
    TcpStream::connect(("127.0.0.1", port)).is_ok()
}

/// Waits for `attempt` to give something. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(20));
    }
}

/// Like [`eventually`], for an attempt that is async.
pub async fn until<T>(what: &str, attempt: impl AsyncFn() -> Option<T>) -> T {
    let complaint = |_: &Option<T>| format!("gave up waiting for {what}");
    until_ready(attempt, Option::is_some, complaint).await.unwrap()
}

/// The first answer that is ready. If none is in time, `complaint` tells of the last.
pub async fn until_ready<T>(
    ask: impl AsyncFn() -> T,
    is_ready: impl Fn(&T) -> bool,
    complaint: impl Fn(&T) -> String,
) -> T {
    let deadline = Instant::now() + Duration::from_secs(150);
    loop {
        let answer = ask().await;
        if is_ready(&answer) {
            return answer;
        }
        assert!(Instant::now() < deadline, "{}", complaint(&answer));
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
