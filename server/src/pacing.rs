//! Background work over the whole catalog, which must leave the database to the requests.

use std::time::{Duration, Instant};

use crate::Server;
use crate::http::error::ApiResult;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_A_FAULT: Duration = Duration::from_secs(30);
/// Under constant change, a round takes this fraction of the time at most.
const REST_FACTOR: u32 = 10;

/// Runs `round` again and again, until the server stops.
pub async fn repeat<F: Future<Output = ApiResult<()>>>(server: &Server, round: impl Fn() -> F) {
    loop {
        let began = Instant::now();
        let pause = match round().await {
            Ok(()) => SHORTEST_PAUSE.max(began.elapsed() * REST_FACTOR),
            Err(_) => PAUSE_AFTER_A_FAULT,
        };
        if !server.waiters.sleep(pause).await {
            return;
        }
    }
}
