//! What each of an agent's hooks does.

use std::time::Instant;

use hangar_agents::hooks::{self, Message, Moment, Verb};
use hangar_api::hooks::HookEvent;
use hangar_api::programs::AgentProgram;
use hangar_local::Home;
use hangar_local::hooks::Due;
use hangar_local::nudges::{FolderNudge, SessionNudge};
use jiff::Timestamp;

use super::offer::Served;
use super::place::Place;
use crate::context::Context;

pub struct Call<'a> {
    pub verb: Verb,
    pub agent: AgentProgram,
    pub message: Message,
    pub place: Place,
    pub home: &'a Home,
    pub context: &'a Context,
    /// When to stop waiting for the server.
    pub give_up_at: Instant,
}

impl Call<'_> {
    pub fn handle(&self) {
        match self.verb {
            Verb::SessionStart => match self.message.moment(self.agent).zip(self.session()) {
                Some((moment, session)) => self.start_by_stages(moment, session),
                None => _ = self.start(self.message.start_event()),
            },
            Verb::Edit => self.edit(),
            Verb::Stop | Verb::PostCommit => {
                self.nudge_folder(false);
                self.nudge_session(false);
            }
            Verb::SessionEnd => {
                self.nudge_session(true);
                self.session().into_iter().for_each(|session| self.home.forget_due(session));
                self.home.tidy_hook_files();
            }
        }
    }

    pub fn session(&self) -> Option<&str> {
        self.message.session_id.as_deref().filter(|id| !id.is_empty())
    }

    fn start(&self, event: HookEvent) -> Served {
        let served = self.serve_start(event);
        self.nudge_session(false);
        served
    }

    fn start_by_stages(&self, moment: Moment, session: &str) {
        let before = self.home.due(session);
        let after = match (moment, before.event, &before.last_line) {
            (Moment::SessionStart, ..) => {
                Due { event: Some(self.message.start_event()), last_line: None }
            }
            (Moment::BeforePrompt, Some(event), _) => match self.start(event) {
                Served::Text(text) => {
                    Due { event: None, last_line: text.lines().next_back().map(str::to_owned) }
                }
                Served::NoProject => Due::default(),
                Served::Missed => return,
            },
            // A subagent's request lacks it too, but the last of a turn is the session's own.
            (Moment::BeforeModel, _, Some(line)) => {
                let is_lost = self.message.shows_model(line) == Some(false);
                Due { event: is_lost.then_some(HookEvent::Compact), ..before.clone() }
            }
            _ => return,
        };
        if after != before {
            self.home.set_due(session, &after);
        }
    }

    fn edit(&self) {
        let files =
            Vec::from_iter(self.message.edited_files().iter().map(|it| self.place.file(it)));
        if !files.is_empty() {
            self.serve_edit(files);
        }
    }

    pub fn say(&self, text: &str) {
        super::print(&hooks::answer(self.agent, self.verb, text));
    }

    pub fn nudge_folder(&self, is_unknown: bool) {
        self.home.leave_nudge(&FolderNudge { folder: self.place.folder.clone(), is_unknown }).ok();
    }

    fn nudge_session(&self, has_ended: bool) {
        let Some(session) = self.session() else { return };
        let nudge = SessionNudge {
            agent: self.agent,
            session: session.into(),
            transcript: self.message.transcript_path.clone(),
            folder: Some(self.place.folder.clone()),
            has_ended,
            at: Timestamp::now(),
        };
        self.home.leave_nudge(&nudge).ok();
    }
}
