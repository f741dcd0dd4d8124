//! The Twin: criteria, TASTE.md, questions and the critic.

use hangar_api::Page;
use hangar_api::criteria::{
    Criterion, CriterionChange, CriterionQuery, NewCriterion, Observation, ObservationQuery,
};
use hangar_api::critiques::{Critique, CritiqueQuery, FlawChoice, ScreenshotQuery};
use hangar_api::notes::Seen;
use hangar_api::questions::{Grade, Question, QuestionQuery, Rehearsal};
use hangar_api::taste::{TasteOrders, TasteReport};
use hangar_api::twin::{Twin, TwinChange};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn twin(&self) -> Result<Twin, Error> {
        self.json(self.request(Method::GET, &["twin"])).await
    }

    pub async fn change_twin(&self, change: &TwinChange) -> Result<Twin, Error> {
        self.json(self.request(Method::PATCH, &["twin"]).json(change)).await
    }

    pub async fn criteria(&self, query: &CriterionQuery) -> Result<Page<Criterion>, Error> {
        self.json(self.request(Method::GET, &["twin", "criteria"]).query(query)).await
    }

    pub async fn criterion(&self, id: &str) -> Result<Criterion, Error> {
        self.json(self.request(Method::GET, &["twin", "criteria", id])).await
    }

    pub async fn teach(&self, new: &NewCriterion) -> Result<Criterion, Error> {
        self.json(self.request(Method::POST, &["twin", "criteria"]).json(new)).await
    }

    pub async fn sign(&self, id: &str, change: &CriterionChange) -> Result<Criterion, Error> {
        self.json(self.request(Method::POST, &["twin", "criteria", id, "sign"]).json(change)).await
    }

    pub async fn veto(&self, id: &str, seen: Seen) -> Result<Criterion, Error> {
        self.json(self.request(Method::POST, &["twin", "criteria", id, "veto"]).json(&seen)).await
    }

    pub async fn observations(&self, query: &ObservationQuery) -> Result<Page<Observation>, Error> {
        self.json(self.request(Method::GET, &["twin", "observations"]).query(query)).await
    }

    pub async fn questions(&self, query: &QuestionQuery) -> Result<Page<Question>, Error> {
        self.json(self.request(Method::GET, &["twin", "questions"]).query(query)).await
    }

    pub async fn question(&self, id: &str) -> Result<Question, Error> {
        self.json(self.request(Method::GET, &["twin", "questions", id])).await
    }

    pub async fn rehearse(&self, wanted: &Rehearsal) -> Result<Question, Error> {
        self.json(self.request(Method::POST, &["twin", "questions"]).json(wanted)).await
    }

    pub async fn grade(&self, id: &str, grade: Grade) -> Result<Question, Error> {
        self.json(self.request(Method::POST, &["twin", "questions", id, "grade"]).json(&grade))
            .await
    }

    pub async fn dismiss_question(&self, id: &str) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["twin", "questions", id])).await.map(drop)
    }

    pub async fn critiques(&self, query: &CritiqueQuery) -> Result<Page<Critique>, Error> {
        self.json(self.request(Method::GET, &["twin", "critiques"]).query(query)).await
    }

    pub async fn critique(&self, id: &str) -> Result<Critique, Error> {
        self.json(self.request(Method::GET, &["twin", "critiques", id])).await
    }

    pub async fn judge_screenshot(
        &self,
        query: &ScreenshotQuery,
        image: Vec<u8>,
    ) -> Result<Critique, Error> {
        self.json(self.request(Method::POST, &["twin", "critiques"]).query(query).body(image)).await
    }

    pub async fn make_tasks(&self, id: &str, choice: FlawChoice) -> Result<Critique, Error> {
        self.json(self.request(Method::POST, &["twin", "critiques", id, "tasks"]).json(&choice))
            .await
    }

    pub async fn offer_screenshot(
        &self,
        query: &ScreenshotQuery,
        image: Vec<u8>,
    ) -> Result<(), Error> {
        self.send(self.request(Method::POST, &["worker", "screenshots"]).query(query).body(image))
            .await
            .map(drop)
    }

    pub async fn report_taste(&self, report: &TasteReport) -> Result<TasteOrders, Error> {
        self.json(self.request(Method::POST, &["worker", "taste"]).json(report)).await
    }
}
