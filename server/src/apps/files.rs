//! Relays a video's file from its machine, a piece at a time, and keeps none of it.

use std::io;
use std::ops::Range;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{StreamExt, stream};
use hangar_api::jobs::{JobResult, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::videos::CHUNK_BYTES;

use super::videos;
use crate::Server;
use crate::access::Operator;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;
use crate::inquiries::relay;

#[derive(Clone)]
struct Remote {
    server: Server,
    machine: String,
    production: String,
    file: String,
}

impl Remote {
    /// From `offset`, and no further than `end`.
    async fn piece(self, offset: u64, end: u64) -> ApiResult<Vec<u8>> {
        let Self { server, machine, production, file } = self;
        let length = u32::try_from(end - offset).map_or(CHUNK_BYTES, |left| left.min(CHUNK_BYTES));
        let id =
            videos::errand(&server, &machine, Task::Fetch { production, file, offset, length })
                .await?;
        let db = server.database.connection().await?;
        let piece =
            relay::take::<String>(&db, id).await?.and_then(|it| BASE64_STANDARD.decode(it).ok());
        db.run("DELETE FROM jobs WHERE id = $1", &[&id]).await?;
        let changed = || {
            ApiError::new(
                RefusalCode::Conflict,
                "The file has changed on its machine",
                "Make the video again",
            )
        };
        piece.filter(|it| it.len() == length as usize).ok_or_else(changed)
    }
}

/// None for a header that is to be ignored, such as one with several ranges. It is empty if it lies outside the file.
fn asked_range(header: &str, size: u64) -> Option<Range<u64>> {
    match header.strip_prefix("bytes=")?.trim().split_once('-')? {
        ("", last) => Some(size.saturating_sub(last.parse().ok()?)..size),
        (first, "") => Some(first.parse().ok()?..size),
        (first, last) => {
            Some(first.parse().ok()?..last.parse::<u64>().ok()?.saturating_add(1).min(size))
        }
    }
}

/// Download one of a video's files
///
/// Its machine must be online. It takes one byte range.
#[utoipa::path(get, path = "/api/videos/{id}/files/{name}", tag = "apps", security(("token" = ["operator"])),
    params(("id" = i64, Path), ("name" = String, Path)),
    responses((status = OK, content_type = "application/octet-stream"), (status = PARTIAL_CONTENT), (status = RANGE_NOT_SATISFIABLE)))]
pub async fn get_file(
    _: Operator,
    State(server): State<Server>,
    Path((id, name)): Path<(i64, String)>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let job = videos::find(&server.database.connection().await?, id).await?;
    let missing = || {
        ApiError::new(
            RefusalCode::NotFound,
            format!("Video {id} has no such file"),
            "Its job lists its files",
        )
    };
    let Some(JobResult::Video { production }) = job.result else { return Err(missing()) };
    let size = production.files().find(|it| it.name == name).ok_or_else(missing)?.bytes;
    let media_type = match name.rsplit('.').next() {
        Some("mp4") => "video/mp4",
        Some("jpg") => "image/jpeg",
        Some("vtt") => "text/vtt; charset=utf-8",
        _ => "application/octet-stream",
    };
    let asked = headers.get(header::RANGE).and_then(|it| asked_range(it.to_str().ok()?, size));
    let (mut reply, Range { start, end }) = (
        Response::builder().header(header::ACCEPT_RANGES, "bytes"),
        asked.clone().unwrap_or(0..size),
    );
    if start >= end {
        let reply = reply
            .status(StatusCode::RANGE_NOT_SATISFIABLE)
            .header(header::CONTENT_RANGE, format!("bytes */{size}"));
        return reply.body(Body::empty()).map_err(ApiError::internal);
    } else if asked.is_some() {
        reply = reply
            .status(StatusCode::PARTIAL_CONTENT)
            .header(header::CONTENT_RANGE, format!("bytes {start}-{}/{size}", end - 1));
    }
    let remote = Remote { server, machine: job.machine, production: production.id, file: name };
    // The first piece comes before the headers, so that a refusal can still be given.
    let first = remote.clone().piece(start, end).await?;
    let rest = stream::iter((start..end).step_by(CHUNK_BYTES as usize).skip(1))
        .then(move |offset| remote.clone().piece(offset, end));
    let pieces = stream::iter([Ok(first)])
        .chain(rest)
        .map(|it| it.map_err(|error| io::Error::other(error.0.error)));
    reply
        .header(header::CONTENT_TYPE, media_type)
        .header(header::CONTENT_LENGTH, end - start)
        .body(Body::from_stream(pieces))
        .map_err(ApiError::internal)
}
