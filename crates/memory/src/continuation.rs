//! Where a request's next page starts. It is good only while nothing that it rests on has changed.

use serde_json::json;

use crate::marker::sha256;
use crate::select::{RANKING_VERSION, Request};

/// What a continuation is bound to.
#[derive(Debug, Clone, PartialEq)]
pub struct Binding(String);

#[derive(Debug, PartialEq)]
pub struct Stale;

impl Binding {
    /// `revisions` changes whenever an eligible unit does, and when one expires.
    pub fn new(request: &Request<'_>, audience: &str, revisions: &str) -> Self {
        let Request { road, files, task, .. } = request;
        Self(json!([RANKING_VERSION, road, files, task, audience, revisions]).to_string())
    }

    pub fn token(&self, skipped: usize) -> String {
        format!("{skipped}.{:.16}", sha256(&format!("{skipped}{}", self.0)))
    }

    /// How many candidates were on earlier pages.
    pub fn skipped(&self, token: &str) -> Result<usize, Stale> {
        let skipped = token.split_once('.').and_then(|(skipped, _)| skipped.parse().ok());
        skipped.filter(|skipped| self.token(*skipped) == token).ok_or(Stale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::asking;

    #[test]
    fn it_is_bound_to_the_query_the_audience_and_the_revisions() {
        let binding = |task, audience, revisions| Binding::new(&asking(task), audience, revisions);
        let token = binding("a", "b", "c").token(40);
        assert_eq!(binding("a", "b", "c").skipped(&token), Ok(40));
        for other in [binding("x", "b", "c"), binding("a", "x", "c"), binding("a", "b", "x")] {
            assert_eq!(other.skipped(&token), Err(Stale));
        }
        assert_eq!(binding("a", "b", "c").skipped(&token.replacen("40", "41", 1)), Err(Stale));
    }
}
