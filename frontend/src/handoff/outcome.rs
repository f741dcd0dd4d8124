//! What a handoff made, and how to go on from it.

use hangar_api::handoff::{Handoff, HandoffForm};
use hangar_api::programs::AgentProgram;
use strum::VariantArray;
use yew::prelude::*;

use super::counts;
use crate::i18n::t;
use crate::ui::{self, Command, CopyButton, Download, Icon};

pub fn view(done: &Handoff, machine: &str, onclose: &Callback<()>) -> Html {
    let agent = done.target.name();
    let (headline, next) = match done.form {
        HandoffForm::Copy => (t!("handoff-copied", agent = agent), resume(done, machine)),
        HandoffForm::SameAgent => (t!("handoff-same-done"), same_agent(done, machine)),
        HandoffForm::Document => (t!("handoff-document-done"), document(done)),
        HandoffForm::Bundle => {
            let (file, source) = (done.file.clone().unwrap_or_default(), done.source.agent);
            (t!("handoff-bundle-done", machine = machine), html! { <Bundle {file} {source} /> })
        }
    };
    html! {
        <>
            <div id="handoff-outcome" class="stack">
                <p class="callout good" role="alert">{Icon::Check.view()}{headline}</p>
                {next}
                if done.form != HandoffForm::SameAgent {
                    <details class="fold">
                        <summary>{t!("handoff-counts")}</summary>
                        <div class="stack">{counts::view(done, None)}</div>
                    </details>
                }
            </div>
            {ui::close_action(onclose)}
        </>
    }
}

fn resume(done: &Handoff, machine: &str) -> Html {
    html! {
        <>
            if let Some(text) = done.resume_anywhere.clone() {
                <p>{t!("handoff-resume", machine = machine)}</p>
                <Command {text} />
            }
            if let Some(link) = done.link.as_deref().filter(|link| is_app_link(link)) {
                <a id="app-link" class="more" href={link.to_owned()}>{t!("handoff-open-app", machine = machine)}</a>
            }
        </>
    }
}

/// A machine wrote it, so no other scheme is followed.
fn is_app_link(link: &str) -> bool {
    link.starts_with("codex://")
}

fn same_agent(done: &Handoff, machine: &str) -> Html {
    html! {
        <>
            <p>{t!("handoff-sign-in", machine = machine)}</p>
            <ol class="sign-in">
                for step in &done.sign_in {
                    <li><Command text={step.clone()} /></li>
                }
            </ol>
            {resume(done, machine)}
        </>
    }
}

fn document(done: &Handoff) -> Html {
    let text = AttrValue::from(done.document.clone().unwrap_or_default());
    html! {
        <>
            <p>{t!("handoff-paste", agent = done.target.name())}</p>
            <pre class="exact" dir="ltr" tabindex="0" role="region" aria-label={t!("handoff-document")}>{&text}</pre>
            <div class="pairs">
                <CopyButton text={&text} />
                <Download name={format!("handoff-{}.md", done.target)} {text} />
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct BundleProps {
    file: String,
    source: AgentProgram,
}

#[component]
fn Bundle(BundleProps { file, source }: &BundleProps) -> Html {
    let agent = use_state(|| *source);
    let choose = use_callback(agent.setter(), |next, agent| agent.set(next));
    let agents = AgentProgram::VARIANTS.iter().map(|it| (*it, it.name().to_owned()));
    html! {
        <>
            <Command text={file.clone()} />
            {ui::note(t!("handoff-bundle-about"))}
            {ui::menu_field("bundle-agent".into(), t!("handoff-bundle-agent"), agents, *agent, choose)}
            <p>{t!("handoff-bundle-next")}</p>
            <Command text={format!("hangar handoff --from {} --to {}", bare_name(file), *agent)} />
        </>
    }
}

/// The other machine's shell is unknown, so a name that would need quotes is left to the reader.
fn bare_name(path: &str) -> &str {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let name = path.rsplit(['/', '\\']).next();
    name.filter(|name| !name.is_empty() && name.chars().all(is_plain)).unwrap_or("FILE")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_machine_names_becomes_no_script_and_no_command() {
        assert!(is_app_link("codex://threads/1") && !is_app_link("javascript:void('codex://')"));
        assert_eq!(bare_name(r"C:\Users\Ana María\bundles\cart-1.json"), "cart-1.json");
        assert_eq!(bare_name("/bundles/a; b.json"), "FILE");
    }
}
