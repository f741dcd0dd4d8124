//! The scans that found a change.

use hangar_api::projects::{Project, Snapshot};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::ui;

pub fn view(project: &Project) -> Html {
    let headings = [
        t!("history-scan"),
        t!("fact-commits"),
        t!("history-unpushed"),
        t!("history-uncommitted"),
        t!("history-untracked"),
    ];
    let counts = |scan: &Snapshot| [scan.commits, scan.unpushed, scan.uncommitted, scan.untracked];
    html! {
        <>
            <div class="table" role="region" aria-label={t!("history-title")} tabindex="0">
                <table>
                    <thead>
                        <tr>
                            for heading in headings {
                                <th scope="col">{heading}</th>
                            }
                        </tr>
                    </thead>
                    <tbody>
                        for scan in &project.history {
                            <tr>
                                <th scope="row">{format::date_time(scan.taken_at)}</th>
                                for count in counts(scan) {
                                    <td>{ui::count(count)}</td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </div>
            {ui::note(t!("history-note", date = format::date(project.added_at)))}
        </>
    }
}
