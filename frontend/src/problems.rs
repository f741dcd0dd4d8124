//! What a scan could not read.

use hangar_api::scan::{Problem, ProblemCode};
use yew::prelude::*;

use crate::i18n::t;
use crate::ui;

pub fn list(problems: &[Problem]) -> Html {
    html! {
        if !problems.is_empty() {
            <ul class="problems">
                for problem in problems {
                    <li>
                        <strong>{name(problem.code)}</strong>
                        {ui::path(&problem.file)}
                        {ui::untranslated(&problem.message)}
                    </li>
                }
            </ul>
        }
    }
}

fn name(code: ProblemCode) -> String {
    match code {
        ProblemCode::UnreadableFolder => t!("problem-unreadable-folder"),
        ProblemCode::UnreadableFile => t!("problem-unreadable-file"),
        ProblemCode::StaleLockfile => t!("problem-stale-lockfile"),
        ProblemCode::MalformedFile => t!("problem-malformed-file"),
        ProblemCode::UnreadableRepository => t!("problem-unreadable-repository"),
        ProblemCode::SymlinkLoop => t!("problem-symlink-loop"),
        ProblemCode::OverLimit => t!("problem-over-limit"),
        ProblemCode::Other => t!("problem-other"),
    }
}
