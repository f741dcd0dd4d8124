//! The dialog that starts an upgrade, or a check of the build.

use gloo::timers::callback::Timeout;
use hangar_api::runs::{IsolationWish, NewRuns, QueuedRuns};
use yew::prelude::*;

use super::queued::{self, MachineObstacle, Skipped};
use super::target::Target;
use super::{Candidate, address, isolation};
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::{navigation, ui};

#[derive(Properties, PartialEq)]
pub struct RunDialogProps {
    /// A slug. Without one, every project that uses the package.
    pub project: Option<String>,
    /// Without one, the build is checked.
    #[prop_or_default]
    pub package: Option<Candidate>,
    #[prop_or_default]
    pub isolation: IsolationWish,
    /// Whether it repeats a run, and so is forced.
    #[prop_or_default]
    pub is_again: bool,
    pub onclose: Callback<()>,
}

#[derive(Clone)]
struct Choices {
    target: Target,
    typed: String,
    isolation: IsolationWish,
}

#[component]
pub fn RunDialog(props: &RunDialogProps) -> Html {
    let RunDialogProps { project, package, is_again, onclose, .. } = props;
    let draft = ui::use_draft(|| Choices {
        target: package.as_ref().map_or(Target::Typed, Candidate::usual),
        typed: String::new(),
        isolation: props.isolation,
    });
    let action = use_action::<QueuedRuns>();
    // A check is followed on its project's page.
    let (close, leaves) = (onclose.clone(), package.is_some() || *is_again);
    let onqueued = Callback::from(move |id: i64| {
        close.emit(());
        if leaves {
            // The next screen can take the focus only once the dialog has gone.
            Timeout::new(0, move || navigation::go(&address(id))).forget();
        }
    });
    let onsubmit = {
        let wanted = NewRuns {
            all: project.is_none(),
            project: project.clone(),
            package: package.as_ref().map(|it| it.name.clone()),
            ecosystem: package.as_ref().map(|it| it.ecosystem),
            force: *is_again,
            ..NewRuns::default()
        };
        let (draft, action, onqueued) = (draft.clone(), action.clone(), onqueued.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let to = wanted.package.as_ref().and_then(|_| draft.target.version(&draft.typed));
            let request =
                api::create_runs(NewRuns { to, isolation: draft.isolation, ..wanted.clone() });
            let (is_all, onqueued) = (wanted.all, onqueued.clone());
            action.run(async move {
                let reply = request.await?;
                if let Some(run) = reply.items.first().filter(|_| !is_all) {
                    onqueued.emit(run.id);
                }
                Ok(reply)
            });
        }
    };
    let (title, about, verb) = match (package, project) {
        (Some(it), Some(_)) => {
            (t!("upgrade-title", package = &it.name), t!("upgrade-about"), t!("upgrade-start"))
        }
        (Some(it), None) => (
            t!("upgrade-everywhere-title", package = &it.name),
            t!("upgrade-about"),
            t!("upgrade-start"),
        ),
        (None, _) => (t!("task-build"), t!("build-about"), t!("build-start")),
    };
    let body = match action.outcome() {
        Some(reply) if project.is_none() => html! {
            <>{queued::report(reply, draft.isolation)}{ui::close_action(onclose)}</>
        },
        reply => html! {
            <form class="stack run-form" {onsubmit}>
                {ui::note(about)}
                if let Some(slug) = project.clone() {
                    <MachineObstacle {slug} />
                }
                if let Some(package) = package {
                    {package.fields(
                        (&draft.target, draft.edit(|draft, target| draft.target = target)),
                        (&draft.typed, draft.typed(|draft, text| draft.typed = text)),
                    )}
                }
                {isolation::fields(
                    draft.isolation,
                    draft.edit(|draft, level| draft.isolation.level = level),
                    draft.edit(|draft, is_on| draft.isolation.strict = is_on),
                )}
                <div class="stack run-form-end">
                    if let Some(skipped) = reply.and_then(|reply| reply.skipped.first()) {
                        <div role="alert">
                            <Skipped skipped={skipped.clone()} isolation={draft.isolation} {onqueued} />
                        </div>
                    }
                    {ui::inline_error(action.error())}
                    {ui::form_actions(verb, action.is_running(), onclose)}
                </div>
            </form>
        },
    };
    ui::sheet(title, onclose.clone(), body)
}
