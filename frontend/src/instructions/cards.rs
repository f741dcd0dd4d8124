//! What a check of one checkout found.

use hangar_api::instructions::{
    BlockState, FindingKind, InstructionFile, InstructionFinding, ProjectInstructions,
};
use yew::prelude::*;

use crate::i18n::t;
use crate::project::commits;
use crate::ui::{self, Icon};

const FILES_UNFOLDED: usize = 5;
const FINDINGS_UNFOLDED: usize = 20;

pub fn files(found: &ProjectInstructions) -> Html {
    if found.files.is_empty() {
        return ui::blank(t!("instructions-none"));
    }
    ui::folded(&found.files, FILES_UNFOLDED, |files| {
        html! { <ul class="entries instruction-files">{for files.iter().map(file)}</ul> }
    })
}

fn file(file: &InstructionFile) -> Html {
    let block = file.block.and_then(|state| match state {
        BlockState::Absent => None,
        BlockState::Current => Some((Some("good"), t!("block-current"))),
        BlockState::Stale => Some((Some("warn"), t!("block-stale"))),
        BlockState::Broken => Some((Some("bad"), t!("block-broken"))),
        BlockState::Unknown => Some((None, t!("block-unknown"))),
    });
    html! {
        <li>
            <span class="grow named">
                {ui::path(&file.file)}
                if let Some(target) = &file.link_to {
                    <span class="note">{t!("instructions-link", file = target)}</span>
                }
                if let Some((tone, name)) = block {
                    {ui::tag(tone, name)}
                }
            </span>
            if file.tokens.is_some() || file.link_to.is_none() {
                {weight(file.tokens)}
            }
        </li>
    }
}

fn weight(tokens: Option<u32>) -> Html {
    html! {
        <span class="figure" title={t!("instructions-weight-about")}>
            {tokens.map_or_else(ui::unknown, |count| t!("instructions-weight", count = count).into())}
        </span>
    }
}

pub fn findings(found: &ProjectInstructions) -> Html {
    if found.files.iter().all(|file| file.tokens.is_none()) {
        return Html::default();
    }
    let claims = found.files.iter().fold(0, |sum: u32, file| sum.saturating_add(file.claims));
    let body = html! {
        <>
            if found.findings.is_empty() {
                <p class="named sound"><span class="good">{Icon::Check.view()}</span>{t!("instructions-sound")}</p>
            } else {
                {ui::folded(&found.findings, FINDINGS_UNFOLDED, |findings| html! {
                    <ul class="entries claims">{for findings.iter().map(finding)}</ul>
                })}
            }
            {ui::note(t!("instructions-claims", count = claims))}
        </>
    };
    ui::card(t!("instructions-findings"), body)
}

fn finding(finding: &InstructionFinding) -> Html {
    let (name, advice) = match finding.kind {
        FindingKind::MissingPath => (t!("claim-path"), Some(t!("claim-path-hint"))),
        FindingKind::MissingScript => (t!("claim-script"), Some(t!("claim-script-hint"))),
        FindingKind::WrongVersion => (t!("claim-version"), Some(t!("claim-version-hint"))),
        FindingKind::MissingVariable => (t!("claim-variable"), Some(t!("claim-variable-hint"))),
        FindingKind::BrokenBlock => (t!("block-broken"), Some(t!("claim-block-hint"))),
        FindingKind::Other => (t!("claim-other"), None),
    };
    html! {
        <li>
            <p class="named">
                {ui::tag(Some("warn"), name)}
                {ui::path(&format!("{}:{}", finding.file, finding.line))}
            </p>
            {replacement(&finding.claim, finding.fix.as_deref())}
            if let Some(advice) = advice {
                if finding.fix.is_none() {
                    {ui::note(advice)}
                }
            } else {
                <p class="note" lang="en">{&finding.hint}</p>
            }
        </li>
    }
}

/// What a file says, and what it should if that is known.
pub fn replacement(from: &str, to: Option<&str>) -> Html {
    html! {
        <p class="claim" dir="ltr">
            if let Some(to) = to {
                <del><code>{from}</code></del>{" → "}<ins><code>{to}</code></ins>
            } else {
                <code>{from}</code>
            }
        </p>
    }
}

pub fn inherited(found: &ProjectInstructions) -> Html {
    if found.inherited.is_empty() {
        return Html::default();
    }
    let body = html! {
        <>
            <ul class="entries inherited">
                for file in &found.inherited {
                    <li><span class="grow">{ui::path(&file.path)}</span>{weight(file.tokens)}</li>
                }
            </ul>
            {ui::note(t!("instructions-inherited-about"))}
        </>
    };
    ui::card(t!("instructions-inherited"), body)
}

pub fn edits(found: &ProjectInstructions) -> Html {
    let body = match found.edits.as_deref() {
        _ if found.files.is_empty() => return Html::default(),
        None => ui::blank(t!("instructions-no-history")),
        Some([]) => ui::blank(t!("instructions-no-edits")),
        Some(edits) => {
            commits(&edits.iter().map(|edit| edit.commit.clone()).collect::<Vec<_>>(), edits.len())
        }
    };
    ui::card(t!("instructions-edits"), body)
}
