//! The Twin: criteria, questions and the critic.

use hangar_api::Page;
use hangar_api::criteria::{Criterion, CriterionChange, CriterionQuery, NewCriterion, Observation};
use hangar_api::critiques::{Critique, FlawChoice, ScreenshotQuery};
use hangar_api::notes::Seen;
use hangar_api::questions::{Grade, Question, QuestionQuery, Rehearsal};
use hangar_api::twin::{Twin, TwinChange};
use web_sys::File;

use super::client::{self, Method};
use super::{ApiError, Get, Topic, segment};
use crate::navigation::with_query;

const UPLOAD_PATIENCE_MS: u32 = 120_000;
const CRITERIA: &str = "/api/twin/criteria";
const QUESTIONS: &str = "/api/twin/questions";
const CRITIQUES: &str = "/api/twin/critiques";

pub fn status() -> Get<Twin> {
    Get::new("/api/twin").about(Topic::Machines)
}

pub async fn change(change: TwinChange) -> Result<Twin, ApiError> {
    client::submit(Method::PATCH, &status().address, &change).await
}

pub fn criteria(query: &CriterionQuery) -> Get<Page<Criterion>> {
    Get::new(with_query(CRITERIA, query)).about(Topic::Machines)
}

pub fn criterion(id: &str) -> Get<Criterion> {
    Get::new(format!("{CRITERIA}/{}", segment(id)))
}

pub async fn teach(new: NewCriterion) -> Result<Criterion, ApiError> {
    client::post(CRITERIA, &new).await
}

pub async fn sign((id, change): (String, CriterionChange)) -> Result<Criterion, ApiError> {
    client::post(&format!("{CRITERIA}/{}/sign", segment(&id)), &change).await
}

pub async fn veto((id, revision): (String, u32)) -> Result<Criterion, ApiError> {
    client::post(&format!("{CRITERIA}/{}/veto", segment(&id)), &Seen { revision: Some(revision) })
        .await
}

pub fn observations() -> Get<Page<Observation>> {
    Get::new("/api/twin/observations").about(Topic::Machines)
}

pub fn questions(rehearsed: bool) -> Get<Page<Question>> {
    let query = QuestionQuery { rehearsed: Some(rehearsed), ..QuestionQuery::default() };
    Get::new(with_query(QUESTIONS, &query)).about(Topic::Machines)
}

pub async fn rehearse(wanted: Rehearsal) -> Result<Question, ApiError> {
    client::post(QUESTIONS, &wanted).await
}

pub async fn grade((id, agreed): (String, bool)) -> Result<Question, ApiError> {
    client::post(&format!("{QUESTIONS}/{}/grade", segment(&id)), &Grade { agreed }).await
}

pub async fn dismiss_question(id: String) -> Result<(), ApiError> {
    client::command(Method::DELETE, &format!("{QUESTIONS}/{}", segment(&id))).await
}

pub fn critiques() -> Get<Page<Critique>> {
    Get::new(CRITIQUES).about(Topic::Machines)
}

pub async fn judge(project: String, file: File) -> Result<Critique, ApiError> {
    let address = with_query(CRITIQUES, &ScreenshotQuery { project, name: Some(file.name()) });
    client::upload(UPLOAD_PATIENCE_MS, &address, "application/octet-stream", file).await
}

pub async fn make_task((id, finding): (String, u32)) -> Result<Critique, ApiError> {
    client::post(
        &format!("{CRITIQUES}/{}/tasks", segment(&id)),
        &FlawChoice { finding: Some(finding) },
    )
    .await
}
