use hangar_api::{MAX_PAGE_SIZE, Page};

use crate::Error;

/// Joins a list's pages, up to `most` items. `read` takes a page's `limit` and `cursor`.
pub async fn read_pages<T>(
    most: Option<u32>,
    read: impl AsyncFn(u32, Option<String>) -> Result<Page<T>, Error>,
) -> Result<Page<T>, Error> {
    let mut wanted = most.unwrap_or(u32::MAX);
    let mut joined = Page { items: Vec::new(), total: 0, next: None };
    loop {
        let Page { items, total, next } =
            read(wanted.min(MAX_PAGE_SIZE), joined.next.take()).await?;
        wanted = wanted.saturating_sub(items.len() as u32);
        let is_done = wanted == 0 || next.is_none() || items.is_empty();
        joined.items.extend(items);
        (joined.total, joined.next) = (total, next);
        if is_done {
            return Ok(joined);
        }
    }
}
