//! How `md` words what it found and what it did.

use hangar_api::agents::agent_name;
use hangar_api::instructions::{
    BlockState, FileChange, FindingKind, InheritedFile, InstructionAction, InstructionEdit,
    InstructionFile, InstructionFinding, Plan, ProjectInstructions,
};
use hangar_catalog::paths::folder_name;

use crate::summary::Summary;
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, count, listed, local_path};

const EDITS_SHOWN: usize = 3;

pub fn checked(found: &ProjectInstructions, machine: Option<&str>) -> String {
    let place =
        machine.map_or_else(|| local_path(&found.path), |it| format!("{it}:{}", found.path));
    let heading =
        format!("{}  {}", Tone::Strong.paint(folder_name(&found.path)), Tone::Quiet.paint(&place));
    let edits = found.edits.iter().flatten().take(EDITS_SHOWN);
    let sections = [
        section(heading, found.files.iter().map(file)),
        section(
            Tone::Strong.paint("Inherited, and not checked"),
            found.inherited.iter().map(inherited),
        ),
        section(Tone::Strong.paint("Last edits"), edits.map(edit)),
        found.findings.iter().map(finding).collect::<Vec<_>>().join("\n"),
        verdict(found),
    ];
    sections.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub fn summary(found: &ProjectInstructions) -> Summary {
    let rows = found
        .findings
        .iter()
        .map(|it| [format!("{}:{}", it.file, it.line), it.claim.clone(), it.hint.clone()]);
    let absence = found.files.is_empty().then(|| "There is no AGENTS.md or CLAUDE.md.".to_owned());
    let problems = found.problems.iter().map(|it| format!("{}: {}", it.file, it.message));
    Summary::new(&format!("Instruction files: {}", count(found.findings.len(), "finding")))
        .paragraphs(absence.into_iter().chain(problems))
        .table(["Where", "Claim", "Next step"], rows)
}

/// Empty without lines.
fn section(heading: String, lines: impl Iterator<Item = String>) -> String {
    let body: String = lines.map(|line| format!("\n  {line}")).collect();
    if body.is_empty() { body } else { heading + &body }
}

fn weight(tokens: u32) -> String {
    format!("about {}", count(tokens, "token"))
}

fn file(file: &InstructionFile) -> String {
    let block = file.block.and_then(|state| match state {
        BlockState::Absent => None,
        BlockState::Current => Some("block up to date"),
        BlockState::Stale => Some("block out of date"),
        BlockState::Broken => Some("block broken"),
        BlockState::Unknown => Some("block not compared"),
    });
    let link = file.link_to.as_ref().map(|target| format!("a link to {target}"));
    let facts: Vec<_> =
        [link, file.tokens.map(weight), block.map(Into::into)].into_iter().flatten().collect();
    let facts = if facts.is_empty() { "not read".to_owned() } else { facts.join(", ") };
    format!("{}  {}", printable(&file.file), Tone::Quiet.paint(&facts))
}

fn inherited(file: &InheritedFile) -> String {
    let weight = file.tokens.map_or_else(|| "not read".to_owned(), weight);
    format!("{}  {}", printable(&local_path(&file.path)), Tone::Quiet.paint(&weight))
}

fn edit(InstructionEdit { commit, .. }: &InstructionEdit) -> String {
    let agents =
        commit.agents.iter().map(|id| agent_name(id)).filter(|name| *name != commit.author);
    let authors: Vec<_> = [&*commit.author].into_iter().chain(agents).map(Into::into).collect();
    let origin = format!("{}, {}", listed(&authors), ago(commit.at));
    format!("{}  {}", printable(&commit.subject), Tone::Quiet.paint(&origin))
}

/// It starts with `file:line:`, which editors and terminals follow.
fn finding(finding: &InstructionFinding) -> String {
    let kind = match finding.kind {
        FindingKind::Other => "finding".to_owned(),
        kind => kind.to_string().replace('_', " "),
    };
    format!(
        "{}:{}: {} {}\n  {}",
        printable(&finding.file),
        finding.line,
        Tone::Warning.paint(&kind),
        Tone::Strong.paint(&finding.claim),
        Tone::Quiet.paint(&finding.hint)
    )
}

fn verdict(found: &ProjectInstructions) -> String {
    let command = |action| Tone::Command.paint(&format!("`hangar md {action}`"));
    if found.files.is_empty() {
        return format!(
            "There is no AGENTS.md or CLAUDE.md. {} makes them.",
            command(InstructionAction::Init)
        );
    }
    let claims = count(found.files.iter().map(|it| u64::from(it.claims)).sum::<u64>(), "claim");
    let mut verdict = match found.findings.len() {
        0 => format!("No findings in {claims}."),
        findings => format!("{} in {claims}.", count(findings, "finding")),
    };
    let changes = |action| found.plan(action).into_iter().flat_map(|plan| &plan.changes);
    let fixes: usize = changes(InstructionAction::Fix).map(|it| it.replacements.len()).sum();
    if fixes > 0 {
        verdict += &format!(" {} corrects {fixes}.", command(InstructionAction::Fix));
    }
    if changes(InstructionAction::Sync).next().is_some() {
        verdict += &format!(" {} updates the block.", command(InstructionAction::Sync));
    }
    verdict
}

/// `before` is what was found ahead of the edit.
pub fn edited(plan: &Plan, before: &ProjectInstructions, is_dry_run: bool) -> String {
    let mut parts: Vec<_> = plan.changes.iter().map(|it| change(it, is_dry_run)).collect();
    let fixed: usize = plan.changes.iter().map(|change| change.replacements.len()).sum();
    let left = before.findings.len().saturating_sub(fixed);
    let has_block =
        before.files.iter().any(|it| it.block.is_some_and(|it| it != BlockState::Absent));
    parts.extend(match plan.action {
        InstructionAction::Fix if left > 0 => Some(format!(
            "{} left for you; `hangar md check` has the details.",
            count(left, "finding")
        )),
        _ if !parts.is_empty() => None,
        InstructionAction::Fix => Some("There is nothing to fix.".to_owned()),
        _ if has_block => Some("The block is up to date.".to_owned()),
        _ => Some("There is no managed block. `hangar md init` adds one.".to_owned()),
    });
    parts.join("\n\n")
}

fn change(change: &FileChange, is_dry_run: bool) -> String {
    let verb = match (change.is_created, is_dry_run) {
        (true, true) => "Would create",
        (true, false) => "Created",
        (false, true) => "Would change",
        (false, false) => "Changed",
    };
    let replacements = (change.replacements.iter()).map(|it| {
        format!("line {}: {} → {}", it.line, printable(&it.from), Tone::Good.paint(&it.to))
    });
    let added = change.lines.iter().filter(|line| line.is_new);
    let added = added.map(|line| Tone::Good.paint(format!("+ {}", line.text).trim_end()));
    let dropped = (change.dropped > 0).then(|| {
        Tone::Quiet.paint(&format!("in place of {} of the block", count(change.dropped, "line")))
    });
    let heading = format!("{verb} {}", Tone::Strong.paint(&change.file));
    replacements.chain(added).chain(dropped).fold(heading, |text, line| format!("{text}\n  {line}"))
}
