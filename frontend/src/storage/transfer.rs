//! Memory as a file: its export, and an import that is previewed first.

use hangar_api::export::{ImportQuery, ImportReport, RefusedItem};
use hangar_api::forgetting::DeletionCounts;
use web_sys::File;
use yew::prelude::*;

use crate::api::{self, use_action, use_once, use_remote};
use crate::forgetting::{counted, kind_name};
use crate::i18n::t;
use crate::ui::{self, Icon};

const UNFOLDED: usize = 4;

#[derive(Properties, PartialEq)]
pub struct TransferProps {
    /// A slug. Without it, the notes and decisions for all projects.
    #[prop_or_default]
    pub project: Option<String>,
}

#[component]
pub fn Transfer(TransferProps { project }: &TransferProps) -> Html {
    let picked = use_state(|| None::<File>);
    let pick = use_callback(picked.setter(), |file, picked| picked.set(file));
    let is_quarantined =
        use_remote(api::proposal_totals()).ready().is_some_and(|it| it.quarantined);
    let buttons = html! {
        <>
            // A download that is refused would not say why.
            if !is_quarantined {
                <a id="export" class="button" href={api::export_address(project.clone())} download="">
                    {Icon::Download.view()}{t!("export")}
                </a>
            }
            {ui::file_button("import", t!("import"), false, pick.reform(Some))}
        </>
    };
    let body = html! {
        <>
            if is_quarantined {
                {ui::note(t!("export-quarantined"))}
            }
            if let Some(file) = (*picked).clone() {
                <Import project={project.clone()} {file} onclose={pick.reform(|()| None)} />
            }
        </>
    };
    let about = if project.is_some() { t!("transfer-project") } else { t!("transfer-all") };
    ui::topic(t!("transfer-title"), about, buttons, body)
}

#[derive(Properties, PartialEq)]
struct ImportProps {
    project: Option<String>,
    file: File,
    onclose: Callback<()>,
}

#[component]
fn Import(ImportProps { project, file, onclose }: &ImportProps) -> Html {
    let query = ImportQuery { project: project.clone(), dry_run: None };
    let rehearsal = ImportQuery { dry_run: Some(true), ..query.clone() };
    let preview = use_once((rehearsal, file.clone()), |(query, file)| api::import(query, file));
    let import = use_action::<ImportReport>();
    let confirm = preview.ready().filter(|report| !added(report).is_empty()).map(|_| {
        let (import, file) = (import.clone(), file.clone());
        Callback::from(move |_| import.run(api::import(query.clone(), file.clone())))
    });
    let body = match import.outcome() {
        Some(report) => html! {
            <>
                <p class="callout good" role="alert">{Icon::Check.view()}{t!("import-done")}</p>
                {view(report, t!("import-added"))}
                {ui::close_action(onclose)}
            </>
        },
        None => html! {
            <>
                <p>{ui::path(&file.name())}</p>
                <div class="stack" aria-live="polite">
                    {ui::settled(&preview, |report| view(report, t!("import-adds")))}
                </div>
                if confirm.is_some() {
                    {ui::warning(t!("import-approves"))}
                }
                {ui::inline_error(import.error())}
                {ui::final_actions(t!("import-confirm"), false, import.is_running(), confirm, onclose)}
            </>
        },
    };
    ui::sheet(t!("import-title"), onclose.clone(), body)
}

fn added(report: &ImportReport) -> Vec<String> {
    let &ImportReport {
        notes, proposals, decisions, commitments, criteria, tasks, entries, ..
    } = report;
    let counts = DeletionCounts {
        notes,
        decisions,
        commitments,
        criteria,
        tasks,
        entries,
        ..Default::default()
    };
    let proposals = (proposals > 0).then(|| t!("import-proposals", count = proposals));
    [counted(counts)].into_iter().filter(|text| !text.is_empty()).chain(proposals).collect()
}

fn view(report: &ImportReport, heading: String) -> Html {
    let left_out = [
        (report.present, t!("import-present", count = report.present)),
        (report.forgotten, t!("import-forgotten", count = report.forgotten)),
        (report.past, t!("import-past", count = report.past)),
    ];
    let left_out = left_out.into_iter().filter_map(|(count, text)| (count > 0).then_some(text));
    let (added, left_out) = (added(report), Vec::from_iter(left_out));
    let refused = |items: &[RefusedItem]| {
        html! {
            <ul>
                for item in items {
                    <li>
                        {ui::tag(None, kind_name(item.kind))}{" "}{ui::path(&item.id)}
                        {ui::untranslated(&item.error)}
                    </li>
                }
            </ul>
        }
    };
    html! {
        <>
            <section class="reach covered">
                {ui::overline(heading)}
                if added.is_empty() {
                    <p>{t!("import-nothing")}</p>
                }
                for text in added {
                    <p><strong>{text}</strong></p>
                }
            </section>
            if !left_out.is_empty() {
                <section class="reach retained">
                    {ui::overline(t!("preview-left-out"))}
                    for text in left_out {
                        <p>{text}</p>
                    }
                </section>
            }
            if !report.refused.is_empty() {
                <section class="reach beyond">
                    {ui::overline(t!("import-refused"))}
                    {ui::folded(&report.refused, UNFOLDED, refused)}
                </section>
            }
        </>
    }
}
