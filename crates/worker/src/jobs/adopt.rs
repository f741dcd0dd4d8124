//! Finds the rules in instruction files, and in the agents' own memory files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use hangar_api::adoption::{FoundRule, MAX_FOUND_RULES};
use hangar_api::jobs::JobResult;
use hangar_api::programs::AgentProgram;
use hangar_api::worker::AssignedCheckout;
use hangar_history::Stores;
use hangar_instructions::{Directive, directives_in, directives_of};
use hangar_scanner::path_text;

use super::{Job, Setback, guard};
use crate::apart;

/// So that one long file leaves room for the other projects.
const MOST_OF_A_CHECKOUT: usize = 200;

pub async fn run(job: Job<'_>, agent_files: bool) -> Result<JobResult, Setback> {
    let folder = |it: &AssignedCheckout| (it.id, job.worker.checkouts.borrow().folder_of(&it.path));
    let checkouts = Vec::from_iter(job.assignment.checkouts.iter().map(folder));
    let (roots, is_of_all) = (job.policy.roots, job.folder.is_none());
    let find = move || {
        let stores = Stores::from_environment().filter(|_| agent_files);
        let general = stores.iter().filter(|_| is_of_all).flat_map(general_files);
        let mut rules = Vec::from_iter(general.flat_map(in_home).map(|it| found(None, it)));
        for (id, folder) in checkouts {
            let Ok(folder) = guard::confine(&folder, &roots) else { continue };
            let remembered =
                stores.iter().flat_map(|it| memory_files(it, &folder)).flat_map(in_home);
            let all = directives_of(&folder).into_iter().chain(remembered);
            rules.extend(all.take(MOST_OF_A_CHECKOUT).map(|it| found(Some(id), it)));
        }
        rules.truncate(MAX_FOUND_RULES);
        rules
    };
    Ok(JobResult::Adopt { rules: apart(find).await, adopted: <_>::default() })
}

fn found(
    checkout: Option<i64>,
    (file, Directive { line, text }): (String, Directive),
) -> FoundRule {
    FoundRule { text, checkout, file, line }
}

fn in_home(file: PathBuf) -> impl Iterator<Item = (String, Directive)> {
    let below =
        env::home_dir().and_then(|home| Some(Path::new("~").join(file.strip_prefix(home).ok()?)));
    let name = path_text(below.as_ref().unwrap_or(&file));
    directives_in(&file).into_iter().map(move |it| (name.clone(), it))
}

/// Those that an agent reads in every project.
fn general_files(stores: &Stores) -> Vec<PathBuf> {
    let named = [
        (AgentProgram::ClaudeCode, "CLAUDE.md"),
        (AgentProgram::Codex, "AGENTS.md"),
        (AgentProgram::Gemini, "GEMINI.md"),
    ];
    let files = named
        .into_iter()
        .filter_map(|(agent, name)| Some(stores.settings_folder(agent)?.join(name)));
    let settings = env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let settings = settings.or_else(|| Some(env::home_dir()?.join(".config")));
    files.chain(settings.map(|it| it.join("opencode").join("AGENTS.md"))).collect()
}

/// What Claude Code has noted for itself about one folder.
fn memory_files(stores: &Stores, folder: &Path) -> Vec<PathBuf> {
    let name = path_text(folder).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = stores.place(AgentProgram::ClaudeCode).join(name).join("memory");
    let listed = fs::read_dir(memory).into_iter().flatten().flatten();
    let files = listed.filter(|it| it.file_type().is_ok_and(|it| it.is_file())).map(|it| it.path());
    let mut files = Vec::from_iter(files.filter(|it| it.extension().is_some_and(|it| it == "md")));
    files.sort();
    files
}
