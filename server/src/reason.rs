//! The owner's reason for dismissing something.

use hangar_catalog::text::one_line;

use crate::http::error::{ApiError, ApiResult};

const MAX_CHARS: usize = 400;

/// As it is stored: on one line, with any key in it masked.
pub fn read(typed: &str) -> ApiResult<String> {
    let reason = one_line(typed);
    if !(1..=MAX_CHARS).contains(&reason.chars().count()) {
        return Err(ApiError::invalid("reason", format!("it takes 1 to {MAX_CHARS} characters")));
    }
    Ok(hangar_secrets::redact(&reason).into_owned())
}
