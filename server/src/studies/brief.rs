//! What a machine is given for a study.

use std::collections::BTreeSet;

use hangar_api::studies::{BriefedTurn, KnownRule, Record, StudyBrief, StudyPurpose};
use hangar_memory::{place, untrusted};
use tokio_postgres::Row;

use super::stored::Study;
use crate::criteria::IS_LIVE;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::proposals::Held;
use crate::twin::{critic, questions};

const JOURNAL_CHARS: usize = 36_000;
/// So that twelve always fit.
const EPISODE_CHARS: usize = 2900;
const FACT_CHARS: usize = 4000;
const MOST_FILES: usize = 100;

pub async fn brief(db: &impl Sql, id: i64) -> ApiResult<StudyBrief> {
    let study = Study::load(db, id).await?;
    let (family, subject) =
        (study.family.as_ref(), study.sources.first().map_or("", String::as_str));
    let mut brief =
        StudyBrief { key: study.key.clone(), may_pay: !study.is_in_doubt, ..StudyBrief::default() };
    brief.turns = turns(db, &study).await?;
    match study.purpose {
        StudyPurpose::Observe => {
            let topics = "SELECT array(SELECT topic FROM taste_observations GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 30)";
            brief.topics = db.value(topics, &[]).await?;
        }
        StudyPurpose::Synthesise => {
            (brief.records, brief.known) = (observations(db, &study).await?, taste(db).await?)
        }
        StudyPurpose::Ask | StudyPurpose::Rehearse | StudyPurpose::Critique => {
            let asked = "SELECT coalesce((SELECT text FROM questions WHERE id = $1), (SELECT name FROM critiques WHERE id = $1 AND image IS NOT NULL))";
            let text: Option<String> = db.value(asked, &[&subject]).await?;
            brief.picture = critic::picture(db, subject).await?;
            let author = Some(
                if brief.picture.is_some() { "the picture's name" } else { "an agent" }.to_owned(),
            );
            brief.known = questions::grounds(db, family, study.purpose).await?;
            let text = text.filter(|_| !brief.known.is_empty());
            brief.records.extend(text.map(|text| Record { id: subject.to_owned(), text, author }));
        }
        _ => {
            (brief.records, brief.files) = entries(db, &study).await?;
            brief.known = Held::load(db, family).await?.for_a_model();
            if study.purpose == StudyPurpose::Extract {
                brief.facts = facts(db, &study).await?;
            }
        }
    }
    Ok(brief)
}

async fn observations(db: &impl Sql, study: &Study) -> ApiResult<Vec<Record>> {
    let select = "
        SELECT id, format('A %s about %s: %s', kind, referent, left(array_to_string(quotes, ' … '), 400))
        FROM taste_observations WHERE id = ANY ($1) AND NOT is_withdrawn ORDER BY at";
    let rows = db.rows(select, &[&study.sources]).await?;
    rows.iter()
        .map(|row| Ok(Record { id: row.try_get(0)?, text: row.try_get(1)?, author: None }))
        .collect()
}

/// The live criteria, and the newest 40 vetoes.
async fn taste(db: &impl Sql) -> ApiResult<Vec<KnownRule>> {
    let select = format!("
        (SELECT id, text, true FROM criteria WHERE state = 'vetoed' ORDER BY changed_at DESC LIMIT 40)
        UNION ALL (SELECT id, text, false FROM criteria WHERE {IS_LIVE} ORDER BY serial DESC LIMIT 300)");
    let rule = |row: &Row| {
        Ok(KnownRule { id: row.try_get(0)?, text: row.try_get(1)?, is_rejected: row.try_get(2)? })
    };
    db.rows(&select, &[]).await?.iter().map(rule).collect()
}

async fn turns(db: &impl Sql, study: &Study) -> ApiResult<Vec<BriefedTurn>> {
    let select = "
        SELECT turns.serial::text AS id, agent, place FROM turns JOIN captured_sessions AS own ON own.serial = turns.session
        WHERE turns.serial = ANY ($1) ORDER BY at, turns.serial";
    let mut turns = Vec::new();
    for row in db.rows(select, &[&study.turns]).await? {
        let agent = row.word("agent")?;
        turns.push(BriefedTurn { id: row.try_get("id")?, agent, place: row.json("place")? });
    }
    Ok(turns)
}

/// The newest that fit, oldest first, and the files that they touched.
async fn entries(db: &impl Sql, study: &Study) -> ApiResult<(Vec<Record>, Vec<String>)> {
    let select = r"
        SELECT journal.id, name, concat_ws(E'\n', summary, details) AS text, files
        FROM journal JOIN agents ON agents.id = agent_id WHERE journal.id = ANY ($1) ORDER BY serial DESC";
    let is_distilled = study.purpose == StudyPurpose::Distil;
    let (mut records, mut files, mut chars) = (Vec::new(), BTreeSet::new(), 0);
    for row in db.rows(select, &[&study.sources]).await? {
        let text = untrusted::cut(
            row.try_get("text")?,
            if is_distilled { JOURNAL_CHARS } else { EPISODE_CHARS },
        );
        chars += text.chars().count();
        if chars > JOURNAL_CHARS {
            break;
        }
        records.push(Record { id: row.try_get("id")?, text, author: row.try_get("name")? });
        let touched: Vec<String> = row.try_get("files")?;
        files.extend(
            touched.into_iter().filter(|it| is_distilled && place::parse(it).as_ref() == Ok(it)),
        );
    }
    records.reverse();
    Ok((records, files.into_iter().take(MOST_FILES).collect()))
}

/// The edits, test results and failures since each session's first turn in the window.
async fn facts(db: &impl Sql, study: &Study) -> ApiResult<Vec<String>> {
    let select = "
        SELECT array(
            SELECT concat_ws(' ', happening->>'kind', happening->>'outcome', happening->>'cause', happening->>'paths')
            FROM facts JOIN (SELECT session, min(at) AS first_at FROM turns WHERE serial = ANY ($1) GROUP BY 1) AS own USING (session)
            WHERE at >= first_at AND happening->>'kind' IN ('edit', 'test_result', 'failure')
              AND stored_at <= (SELECT created_at FROM jobs WHERE id = $2)
            ORDER BY at, serial LIMIT 500)";
    let mut lines: Vec<String> = db.value(select, &[&study.turns, &study.id]).await?;
    lines.dedup();
    let mut chars = 0;
    lines.retain(|line| {
        chars += line.chars().count() + 1;
        chars <= FACT_CHARS
    });
    Ok(lines)
}
