//! What an edit of TASTE.md means: a deleted line is a veto, and a new or rewritten one a signature.

use std::collections::BTreeSet;

use hangar_api::criteria::CriterionState;
use hangar_api::notes::Authority;
use hangar_api::taste::{TasteLine, TasteReport};
use hangar_catalog::text::shorten;
use hangar_memory::taste::same_words;
use jiff::Timestamp;

use super::outbox::Outbox;
use crate::criteria::{self, Pen, StoredCriterion, checked_text};
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;

const MOST_PROPOSALS: usize = 20;

/// What becomes of a line.
#[derive(Clone)]
pub enum Fate {
    /// It is the line of the criterion with this id.
    Is(String),
    /// It could not be taken, and is left as it is. It still stands for the criterion that it names.
    Stays(Option<String>),
    Goes,
}

#[derive(Default)]
pub struct Reading {
    pub fates: Vec<Fate>,
    /// The first.
    pub problem: Option<String>,
    pub has_acted: bool,
}

pub struct Editor<'a> {
    pub pen: Pen<'a>,
    pub machine: &'a str,
    pub is_personal: bool,
    pub outbox: &'a Outbox,
}

/// A line's words as they would be stored, and its project.
struct Said {
    text: String,
    scope: Option<i64>,
}

impl Said {
    fn is_in(&self, stored: &StoredCriterion) -> bool {
        stored.home_id == self.scope && same_words(&stored.criterion.text, &self.text)
    }
}

/// The ids of its lines that were withdrawn or purged, even if this database never had them.
pub async fn forgotten(db: &impl Sql, report: &TasteReport) -> ApiResult<Vec<String>> {
    let ids = Vec::from_iter(report.lines.iter().filter_map(|line| line.id.clone()));
    Ok(db.value("SELECT array(SELECT id FROM forgotten WHERE id = ANY ($1))", &[&ids]).await?)
}

struct Pass {
    all: Vec<StoredCriterion>,
    /// Those that a line stands for, or that the edit has dealt with.
    claimed: BTreeSet<String>,
    is_edited: bool,
    /// The file's, which is the time of the write that it descends from.
    edition: Option<i64>,
    reading: Reading,
}

impl Pass {
    fn place(&self, id: Option<&str>) -> Option<usize> {
        self.all.iter().position(|it| Some(it.id()) == id)
    }

    /// The served one that `id` has come to be, unless another line has it.
    fn heir(&self, id: Option<&str>) -> Option<usize> {
        let next = |at: &usize| self.place(self.all[*at].criterion.successor.as_deref());
        let mut line = std::iter::successors(self.place(id), next).take(self.all.len());
        line.find(|at| self.all[*at].criterion.served)
            .filter(|at| !self.claimed.contains(self.all[*at].id()))
    }

    fn is_older_than(&self, time: Timestamp) -> bool {
        self.edition.is_some_and(|it| it < time.as_millisecond())
    }

    /// Not with an id that the catalog lacks, as after a restore, or if it may be one that was purged.
    fn accounts_for(&self, line: &TasteLine) -> bool {
        let came_and_went = |it: &StoredCriterion| {
            (it.criterion.state, it.criterion.authority)
                == (CriterionState::Purged, Authority::OwnerInstruction)
                && self.is_older_than(it.criterion.created_at)
        };
        match &line.id {
            Some(id) => self.place(Some(id)).is_some(),
            None => !self.all.iter().any(came_and_went),
        }
    }

    fn claim(&mut self, at: usize) -> String {
        self.claimed.insert(self.all[at].id().to_owned());
        self.all[at].id().to_owned()
    }

    fn leave(&mut self, line: &TasteLine, cause: &str) -> Fate {
        let problem = || format!("The line “{}” was not taken: {cause}", shorten(&line.text, 40));
        self.reading.problem.get_or_insert_with(problem);
        Fate::Stays(self.heir(line.id.as_deref()).map(|at| self.claim(at)))
    }
}

impl Editor<'_> {
    pub async fn take(self, report: &TasteReport) -> ApiResult<Reading> {
        let db = self.pen.db;
        let (before, gone) = (criteria::characters(db).await?, forgotten(db, report).await?);
        let mut pass = Pass {
            all: criteria::load(db, &Conditions::default()).await?,
            claimed: BTreeSet::new(),
            edition: report.edition,
            is_edited: report.hash.is_some() && report.hash != self.outbox.hash,
            reading: Reading { fates: vec![Fate::Goes; report.lines.len()], ..Reading::default() },
        };
        // Unchanged lines first, so that a changed copy of one is a new criterion and no rewriting.
        let mut changed = Vec::new();
        for (index, line) in report.lines.iter().enumerate() {
            if line.id.as_ref().is_some_and(|id| gone.contains(id)) {
                continue;
            }
            let said = self.said(line).await?;
            let standing = said.as_ref().ok().and_then(|said| {
                let is_it =
                    |at: &usize| pass.all[*at].criterion.served && said.is_in(&pass.all[*at]);
                pass.place(line.id.as_deref()).into_iter().chain(0..pass.all.len()).find(is_it)
            });
            match standing {
                Some(at) => pass.reading.fates[index] = self.keep(&mut pass, line, at).await?,
                None => changed.push((index, line, said)),
            }
        }
        for (index, line, said) in changed {
            pass.reading.fates[index] = match said {
                Ok(said) => self.change(&mut pass, line, said).await?,
                Err(cause) => pass.leave(line, &cause),
            };
        }
        if pass.is_edited {
            self.veto_missing(&mut pass).await?;
        }
        if pass.reading.has_acted {
            self.pen.conclude(before).await?;
        }
        Ok(pass.reading)
    }

    /// Or why it cannot be taken.
    async fn said(&self, line: &TasteLine) -> ApiResult<Result<Said, String>> {
        let mut scope = None;
        if let Some(slug) = &line.project {
            let select = "SELECT (SELECT coalesce(merged_into, id) FROM projects WHERE slug = $1)";
            scope = self.pen.db.value(select, &[slug]).await?;
            if scope.is_none() {
                return Ok(Err(format!("no project has the slug `{}`", shorten(slug, 40))));
            }
        }
        Ok(checked_text(&line.text).map(|text| Said { text, scope }).map_err(|error| error.0.error))
    }

    /// Under another heading, it takes that topic.
    async fn keep(&self, pass: &mut Pass, line: &TasteLine, at: usize) -> ApiResult<Fate> {
        let stored = &mut pass.all[at];
        let sent = self.outbox.lines.get(stored.id()).map(|sent| &sent.topic);
        let is_moved = |topic: &&String| {
            sent.is_some_and(|it| it != *topic) && **topic != stored.criterion.topic
        };
        let is_first = !pass.claimed.contains(stored.id());
        if let Some(topic) = line
            .topic
            .as_ref()
            .filter(is_moved)
            .filter(|_| pass.is_edited && self.is_personal && is_first)
        {
            stored.criterion.topic = topic.clone();
            self.pen.record("move", stored).await?;
            pass.reading.has_acted = true;
        }
        Ok(Fate::Is(pass.claim(at)))
    }

    async fn change(&self, pass: &mut Pass, line: &TasteLine, said: Said) -> ApiResult<Fate> {
        use CriterionState::{Retired, Vetoed, Withdrawn};
        let marked = pass.place(line.id.as_deref()).filter(|at| said.is_in(&pass.all[*at]));
        let is_owners_word = self.is_personal && pass.accounts_for(line);
        if let Some(at) = marked.or(pass.all.iter().rposition(|it| said.is_in(it))) {
            let it = &pass.all[at].criterion;
            let is_undo = matches!(it.state, Vetoed | Retired) && it.decided_by == self.pen.actor;
            let was_dropped_since = matches!(it.state, Vetoed | Retired | Withdrawn)
                && pass.is_older_than(it.changed_at);
            // A line that the catalog has moved on from, as an editor that stayed open saves it.
            let is_stale = !pass.is_edited || ((marked.is_some() || was_dropped_since) && !is_undo);
            if it.served {
                return Ok(Fate::Is(pass.claim(at)));
            } else if is_stale || (it.is_waiting() && !is_owners_word) {
                return Ok(pass
                    .heir(Some(&it.id))
                    .map_or(Fate::Goes, |heir| Fate::Is(pass.claim(heir))));
            } else if is_owners_word && marked.is_some() && it.state == Vetoed {
                self.pen.sign(&mut pass.all[at]).await?;
                pass.reading.has_acted = true;
                return Ok(Fate::Is(pass.claim(at)));
            }
        }
        let proposals = pass.all.iter().filter(|it| it.criterion.state == CriterionState::Proposed);
        if !is_owners_word && proposals.count() >= MOST_PROPOSALS {
            return Ok(pass.leave(line, "as many proposals wait as may"));
        }
        let old = pass.heir(line.id.as_deref());
        let old_id = old.map(|at| pass.claim(at));
        let mut new = match old.filter(|_| is_owners_word) {
            Some(at) => self.pen.succeed(&mut pass.all[at], said.text, said.scope).await?,
            None => StoredCriterion::draft(said.text, "other".to_owned(), said.scope)?,
        };
        new.criterion.topic = line.topic.clone().unwrap_or(new.criterion.topic);
        if is_owners_word {
            self.pen.sign(&mut new).await?;
        } else {
            let it = &mut new.criterion;
            (it.state, it.authority, it.replaces) =
                (CriterionState::Proposed, Authority::Inference, old_id);
            self.pen.record("propose", &mut new).await?;
        }
        pass.reading.has_acted = true;
        pass.all.push(new);
        Ok(Fate::Is(pass.claim(pass.all.len() - 1)))
    }

    /// Only a line that this very file is known to have had.
    async fn veto_missing(&self, pass: &mut Pass) -> ApiResult<()> {
        for (id, sent) in &self.outbox.lines {
            let had_it = pass.edition.map_or(sent.is_read_back, |it| sent.edition <= it);
            let Some(at) = pass.heir(Some(id)).filter(|_| had_it) else { continue };
            let stored = &mut pass.all[at];
            pass.reading.has_acted = true;
            if self.is_personal {
                self.pen.veto(stored).await?;
            } else {
                let doubt = "UPDATE criteria SET doubted_on = $2 WHERE id = $1";
                self.pen.db.run(doubt, &[&stored.id(), &self.machine]).await?;
            }
        }
        Ok(())
    }
}
