//! The rules that the owner has had before them in a project, whatever became of each.

use hangar_api::studies::KnownRule;
use hangar_memory::gist::Gist;

use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// A model is told of those among the newest that are most like what it reads.
const MOST_TOLD: usize = 300;

/// Newest first.
pub struct Held(Vec<Rule>);

struct Rule {
    id: String,
    text: String,
    gist: Gist,
    state: String,
    /// Those that it stood on, if it was rejected.
    quotes: Vec<String>,
}

impl Held {
    /// Without a family, those for all projects.
    pub async fn load(db: &impl Sql, family: Option<&Family>) -> ApiResult<Self> {
        let conditions = Family::reaching(family, "rules");
        let select = format!(
            "SELECT id, text, state, array(SELECT text FROM quotes WHERE unit_id = id AND state = 'discarded') AS quotes FROM (
                 SELECT id, text, state, project_id, everywhere, created_at FROM notes
                 UNION ALL
                 SELECT id, coalesce(parts->>'decision', parts->>'goal', ''),
                        CASE WHEN state <> 'dismissed' THEN state WHEN successor IS NULL THEN 'discarded' ELSE 'superseded' END,
                        project_id, everywhere, created_at FROM decisions) AS rules
             WHERE state <> 'purged' AND {} ORDER BY created_at DESC",
            conditions.sql()
        );
        let mut rules = Vec::new();
        for row in db.rows(&select, &conditions.params()).await? {
            let (id, text): (_, String) = (row.try_get("id")?, row.try_get("text")?);
            let (state, quotes) = (row.try_get("state")?, row.try_get("quotes")?);
            rules.push(Rule { id, gist: Gist::of(&text), text, state, quotes });
        }
        Ok(Self(rules))
    }

    /// A revision is bound to be like its `target`, and repeats it only in the very same words.
    pub fn repeats(&self, text: &str, target: Option<&str>, quotes: &[&str]) -> bool {
        let gist = Gist::of(text);
        self.0.iter().any(|rule| {
            let is_alike = if target == Some(&rule.id) {
                gist.equals(&rule.gist)
            } else {
                gist.repeats(&rule.gist)
            };
            let was_rejected = |quote: &&str| rule.quotes.iter().any(|it| it == quote);
            is_alike || (!quotes.is_empty() && quotes.iter().all(was_rejected))
        })
    }

    pub fn add(&mut self, id: String, text: &str) {
        let (gist, state) = (Gist::of(text), "proposed".to_owned());
        self.0.push(Rule { id, text: text.to_owned(), gist, state, quotes: Vec::new() });
    }

    /// Never one that was withdrawn.
    pub fn for_a_model(self) -> Vec<KnownRule> {
        let told =
            self.0.into_iter().filter(|it| !matches!(&*it.state, "withdrawn" | "superseded"));
        let known = |Rule { id, text, state, .. }| KnownRule {
            id,
            text,
            is_rejected: state == "discarded",
        };
        told.take(MOST_TOLD).map(known).collect()
    }
}
