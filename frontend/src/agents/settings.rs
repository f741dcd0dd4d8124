//! A new key, shown once, with each program's settings around it.

use std::rc::Rc;

use hangar_agents::{Connection, Program, Route, SERVER_VARIABLE};
use hangar_api::agent_keys::CreatedAgentKey;
use yew::prelude::*;

use super::program_choice;
use crate::access::loopback_note;
use crate::i18n::t;
use crate::ui::{self, Command};

const PANEL: &str = "new-key";

#[derive(Properties, PartialEq)]
pub struct SettingsProps {
    pub created: Rc<CreatedAgentKey>,
    /// Where agents reach MCP.
    pub url: String,
    pub ondone: Callback<()>,
}

#[component]
pub fn Settings(SettingsProps { created, url, ondone }: &SettingsProps) -> Html {
    let program = use_state(|| Program::named(&created.key.agent.name));
    use_effect_with((), |()| ui::focus(PANEL));
    let steps = match *program {
        Some(program) => steps(program, created, url),
        None => html! { <><p>{t!("connect-any-client")}</p><Command text={url.clone()} /></> },
    };
    html! {
        <section id={PANEL} class="card secret connect-steps" tabindex="-1">
            <h2>{t!("connect-ready", name = &created.key.agent.name)}</h2>
            <p>
                {t!("connect-once")}
                if created.rotated {
                    {" "}{t!("connect-replaced")}
                }
            </p>
            <Command text={created.token.expose().to_owned()} />
            {program_choice("show", &program, Some(t!("connect-other")))}
            {steps}
            {loopback_note(url)}
            <button type="button" id="key-done" class="button" onclick={ondone.reform(|_| ())}>
                {t!("token-done")}
            </button>
        </section>
    }
}

fn steps(program: Program, created: &CreatedAgentKey, url: &str) -> Html {
    // The agent's machine may have no `hangar`, so an address is given wherever one will do.
    let route = if program.speaks_http() {
        Route::Http { url: url.into() }
    } else {
        let server = url.strip_suffix("/mcp").unwrap_or(url);
        let variables = vec![(SERVER_VARIABLE.into(), server.into())];
        Route::Bridge { command: "hangar".into(), variables }
    };
    let snippet = Connection { route, key: created.token.clone() }.snippet(program);
    html! {
        <>
            <p>{t!("connect-with-cli")}</p>
            <Command text={format!("hangar connect {}", program.id())} />
            <p>{t!("connect-by-hand", file = program.usual_file())}</p>
            <div class="snippet"><Command text={snippet} /></div>
            if !program.speaks_http() {
                {ui::note(t!("connect-full-path"))}
            }
        </>
    }
}
