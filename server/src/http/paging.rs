//! Keyset paging: a cursor is the sort key of the last item sent.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hangar_api::{MAX_PAGE_SIZE, Page};
use serde::{Deserialize, Serialize};
use tokio_postgres::Row;

use super::error::{ApiError, ApiResult};
use crate::database::sql::Conditions;

const DEFAULT_PAGE_SIZE: u32 = 50;

pub fn page_size(limit: Option<u32>) -> ApiResult<usize> {
    match limit.unwrap_or(DEFAULT_PAGE_SIZE) {
        0 => Err(ApiError::invalid("limit", "a page holds at least one item")),
        size => Ok(size.min(MAX_PAGE_SIZE) as usize),
    }
}

/// For a list with cursors of its own, from a query that asked for one item more than `size`.
pub fn cut_page<T>(
    mut items: Vec<T>,
    size: usize,
    total: i64,
    cursor: impl Fn(&T) -> String,
) -> Page<T> {
    let has_more = items.len() > size;
    items.truncate(size);
    let next = items.last().filter(|_| has_more).map(cursor);
    Page { items, total: u32::try_from(total).unwrap_or(u32::MAX), next }
}

/// The SQL expressions that a list ascends by, in this order.
pub struct Order<'a> {
    /// Tells this order's cursors from another's.
    pub name: &'a str,
    pub rank: Option<&'a str>,
    pub text: &'a str,
    pub id: &'a str,
}

impl<'a> Order<'a> {
    /// By `id` alone.
    pub fn by(name: &'a str, id: &'a str) -> Self {
        Self { name, rank: None, text: "''::text", id }
    }
}

#[derive(Serialize, Deserialize)]
struct Cursor(String, i64, String, i64);

/// One page of a query, from its `limit` and `cursor` parameters.
pub struct Paging<'a> {
    order: Order<'a>,
    size: usize,
    after: Option<Cursor>,
}

impl<'a> Paging<'a> {
    pub fn new(order: Order<'a>, limit: Option<u32>, cursor: Option<&str>) -> ApiResult<Self> {
        let size = page_size(limit)?;
        let decode = |cursor: &str| {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(cursor).ok();
            bytes
                .and_then(|bytes| serde_json::from_slice::<Cursor>(&bytes).ok())
                .filter(|Cursor(name, _, text, _)| name == order.name && !text.contains('\0'))
                .ok_or_else(ApiError::bad_cursor)
        };
        let after = cursor.map(decode).transpose()?;
        Ok(Self { order, size, after })
    }

    /// The query for this page: `columns` of the rows in `from` that meet `conditions`.
    pub fn select(&self, columns: &str, from: &str, conditions: &mut Conditions) -> String {
        let Order { rank, text, id, .. } = self.order;
        let key = [rank, Some(text), Some(id)].into_iter().flatten().collect::<Vec<_>>().join(", ");
        if let Some(Cursor(_, last_rank, last_text, last_id)) = &self.after {
            let mut last = Vec::from_iter(rank.map(|_| conditions.bind(*last_rank)));
            last.extend([conditions.bind(last_text.clone()), conditions.bind(*last_id)]);
            conditions.add(format!("({key}) > ({})", last.join(", ")));
        }
        // One row more than the page holds shows whether another follows.
        format!(
            "SELECT {columns}, ({})::bigint AS cursor_rank, {text} AS cursor_text, {id} AS cursor_id
             FROM {from} WHERE {} ORDER BY {key} LIMIT {}",
            rank.unwrap_or("0"),
            conditions.sql(),
            self.size + 1
        )
    }

    pub fn page<T>(
        &self,
        rows: &[Row],
        total: i64,
        item: impl Fn(&Row) -> ApiResult<T>,
    ) -> ApiResult<Page<T>> {
        let next = if rows.len() > self.size {
            let last = &rows[self.size - 1];
            let (rank, text, id) = (
                last.try_get("cursor_rank")?,
                last.try_get("cursor_text")?,
                last.try_get("cursor_id")?,
            );
            let cursor = serde_json::to_vec(&Cursor(self.order.name.to_owned(), rank, text, id));
            Some(BASE64_URL_SAFE_NO_PAD.encode(cursor.map_err(ApiError::internal)?))
        } else {
            None
        };
        let items = rows.iter().take(self.size).map(item).collect::<ApiResult<_>>()?;
        Ok(Page { items, total: u32::try_from(total).unwrap_or(u32::MAX), next })
    }

    /// The same, where an item takes further queries.
    pub async fn page_by_lookup<'r, T, F: Future<Output = ApiResult<T>>>(
        &self,
        rows: &'r [Row],
        total: i64,
        item: impl Fn(&'r Row) -> F,
    ) -> ApiResult<Page<T>> {
        let Page { items: places, total, next } = self.page(rows, total, |_| Ok(()))?;
        let mut items = Vec::new();
        for row in &rows[..places.len()] {
            items.push(item(row).await?);
        }
        Ok(Page { items, total, next })
    }
}
