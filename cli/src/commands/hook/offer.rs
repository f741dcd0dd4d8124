//! Getting the text for an agent: from the server or, when that is away, from the copy.

use std::path::Path;
use std::time::Instant;

use hangar_api::hooks::{HookEvent, HookReply, HookRequest, Recognition};
use hangar_api::jobs::JobClass;
use hangar_api::refusal::RefusalCode::{Unauthenticated, WrongRole};
use hangar_client::{Client, Error};
use hangar_scanner::path_text;
use jiff::Timestamp;
use tokio::time::{timeout, timeout_at};

use super::call::Call;
use crate::commands::hooks::machine_client;

pub enum Served {
    Text(String),
    NoProject,
    /// The server gave no answer, and there is no copy.
    Missed,
}

impl Call<'_> {
    pub fn serve_start(&self, event: HookEvent) -> Served {
        let Some(client) = self.client() else { return Served::Missed };
        let (server, candidates) = (client.server().as_str(), self.place.candidates());
        let Some(reply) = self.ask(&client, event, Vec::new()) else {
            let copy = self.home.copy(server, &candidates, self.agent);
            let text = copy.and_then(|copy| copy.text_at(Timestamp::now()));
            return text.inspect(|text| self.say(text)).map_or(Served::Missed, Served::Text);
        };
        if let Some(offer) = &reply.offer {
            self.say(&offer.text);
        }
        if matches!(reply.recognition, Recognition::Unknown | Recognition::Remote) {
            self.nudge_folder(true);
        }
        let Some(offer) = reply.offer else {
            candidates.iter().for_each(|folder| self.home.forget_copies_of(folder));
            return Served::NoProject;
        };
        // The server may spell it otherwise, or name the main worktree.
        let is_named = |it: &&&Path| Some(path_text(it)) == reply.folder;
        let project = candidates.iter().find(is_named).copied().unwrap_or(&self.place.folder);
        let nearer = candidates.iter().take_while(|folder| **folder != project);
        nearer.for_each(|folder| self.home.forget_copies_of(folder));
        self.home.keep_copy(server, project, self.agent, &offer);
        Served::Text(offer.text)
    }

    pub fn serve_edit(&self, files: Vec<String>) {
        let reply = self.client().and_then(|client| self.ask(&client, HookEvent::Edit, files));
        if let Some(offer) = reply.and_then(|reply| reply.offer) {
            self.say(&offer.text);
        }
    }

    fn client(&self) -> Option<Client> {
        machine_client(self.home, self.context).map_err(|failure| self.miss(&failure.message)).ok()
    }

    fn has_taste_to_send(&self) -> bool {
        self.home.has_unheard_taste()
            && self.home.policy().is_ok_and(|it| it.classes.contains(&JobClass::Write))
    }

    fn miss(&self, cause: &str) {
        self.home.record_miss(self.agent, cause);
    }

    /// None after a miss, which it records.
    fn ask(&self, client: &Client, event: HookEvent, files: Vec<String>) -> Option<HookReply> {
        let server = client.server();
        let too_slow = format!("The catalog at `{}` did not answer in time", server.as_str());
        if self.home.are_hooks_paused(server.as_str()) {
            self.miss(&too_slow);
            return None;
        }
        let request = HookRequest {
            agent: self.agent,
            event,
            session: self.session().map(str::to_owned),
            subagent: self.message.agent_id.clone(),
            folder: path_text(&self.place.folder),
            repository: self.place.repository(),
            files,
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| self.miss(&error.to_string())).ok()?;
        let asking = async {
            // A line that was just deleted must not be served. Half the time is kept for the offer.
            if event != HookEvent::Edit && self.has_taste_to_send() {
                let patience = self.give_up_at.saturating_duration_since(Instant::now()) / 2;
                timeout(patience, hangar_worker::send_taste(self.home, client)).await.ok();
            }
            timeout_at(self.give_up_at.into(), client.hook_offer(&request)).await
        };
        let outcome = runtime.block_on(asking);
        // Dropping it would wait for the look-up of the server's name.
        runtime.shutdown_background();
        match outcome {
            Ok(Ok(reply)) => {
                reply.copies_mark.iter().for_each(|mark| self.home.heed_copies_mark(mark));
                return Some(reply);
            }
            Ok(Err(error)) => {
                if matches!(&error, Error::Refused(it) if matches!(it.code, Unauthenticated | WrongRole))
                {
                    self.home.forget_copies();
                }
                self.miss(&error.to_string());
            }
            // A failure that is quick costs the next hook nothing, so only this one pauses them.
            Err(_) => {
                self.home.pause_hooks(server.as_str());
                self.miss(&too_slow);
            }
        }
        None
    }
}
