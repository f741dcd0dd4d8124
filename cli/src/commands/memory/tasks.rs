use clap::Subcommand;
use hangar_api::commitments::Case;
use hangar_api::tasks::{NewTask, ProjectTask, TaskChange, TaskQuery, TaskState};
use hangar_client::read_pages;
use hangar_local::TokenFile;

use super::{Target, commitments, decisions, view};
use crate::commands::project::{optional_slug, slug_or_here};
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone};
use crate::views::words::{UNKNOWN, ago};

#[derive(Subcommand)]
pub enum Action {
    /// List the unfinished tasks, oldest first
    List {
        /// Only this project's
        #[arg(long)]
        project: Option<String>,
        /// The done and discarded instead
        #[arg(long)]
        closed: bool,
    },
    /// Add a task
    Add {
        /// Up to 200 characters
        title: String,
        /// The project that it is for [default: that of this folder]
        #[arg(long)]
        project: Option<String>,
        /// What an agent needs to know to do it
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
    },
    /// Show a task whole
    Show {
        /// As `hangar tasks list` shows it
        id: String,
    },
    /// Show what was asked, decided, declared and checked
    Case {
        /// As `hangar tasks list` shows it
        id: String,
    },
    /// Change a task's words
    #[command(group(clap::ArgGroup::new("words").required(true).multiple(true)))]
    Change {
        #[command(flatten)]
        target: Target,
        /// Another title
        #[arg(long, value_name = "TEXT", group = "words")]
        title: Option<String>,
        /// Another description; "" for none
        #[arg(long, value_name = "TEXT", group = "words")]
        description: Option<String>,
    },
    /// Close a task as done
    Done {
        #[command(flatten)]
        target: Target,
        /// What was done
        #[arg(long, value_name = "TEXT")]
        result: Option<String>,
    },
    /// Close a task that will not be done
    Discard(Target),
    /// Open a closed task again, or take one from its holder
    Reopen(Target),
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let to = |state| TaskChange { state: Some(state), ..TaskChange::default() };
    let (target, change) = match action.unwrap_or(Action::List { project: None, closed: false }) {
        Action::List { project, closed } => {
            let project = optional_slug(project, &client).await?;
            let listed = read_pages(None, async |limit, cursor| {
                let (project, closed, limit) = (project.clone(), Some(closed), Some(limit));
                client.tasks(&TaskQuery { project, closed, limit, cursor }).await
            });
            return context.report(&listed.await?.items, |tasks| list(tasks));
        }
        Action::Add { title, project, description } => {
            let new =
                NewTask { project: slug_or_here(project, &client).await?, title, description };
            return context.report(&client.add_task(&new).await?, show);
        }
        Action::Show { id } => return context.report(&client.task(&id).await?, show),
        Action::Case { id } => return context.report(&client.case(&id).await?, case),
        Action::Change { target, title, description } => {
            (target, TaskChange { title, description, ..TaskChange::default() })
        }
        Action::Done { target, result } => (target, TaskChange { result, ..to(TaskState::Done) }),
        Action::Discard(target) => (target, to(TaskState::Discarded)),
        Action::Reopen(target) => (target, to(TaskState::Open)),
    };
    let change = TaskChange { revision: target.seen().revision, ..change };
    context.report(&client.change_task(&target.id, &change).await?, show)
}

fn standing(task: &ProjectTask) -> String {
    match (task.state, task.holder.as_ref()) {
        (TaskState::InProgress, holder) => format!("held by {}", view::author(holder)),
        (TaskState::Done, holder) => format!("done by {}", view::author(holder)),
        (state, _) => state.to_string(),
    }
}

fn list(tasks: &[ProjectTask]) -> String {
    if tasks.is_empty() {
        return "There is no such task. `hangar tasks add` makes one.".to_owned();
    }
    let row = |task: &ProjectTask| {
        [
            (Tone::Strong, task.id.clone()),
            (Tone::Plain, task.project.slug.clone()),
            (Tone::Plain, task.title.clone()),
            (Tone::Plain, standing(task)),
            (Tone::Quiet, ago(task.changed_at)),
        ]
    };
    let columns = [
        Column::new("Id"),
        Column::new("Project").between(10, 24),
        Column::new("Title").between(20, 70),
        Column::new("State").between(11, 36),
        Column::new("Changed").optional(1),
    ];
    table::render(columns, tasks.iter().map(row))
}

fn show(task: &ProjectTask) -> String {
    let mut text = terminal::fields(
        Tone::Strong.paint(&format!("{}  {}", task.id, task.title)),
        [
            ("Project", Some(task.project.slug.clone())),
            ("State", Some(standing(task))),
            (
                "Added",
                Some(format!(
                    "{} by {}",
                    ago(task.created_at),
                    view::author(task.created_by.as_ref())
                )),
            ),
        ],
    );
    for (heading, body) in [("Description", &task.description), ("Result", &task.result)] {
        text.extend(body.iter().map(|body| format!("\n{heading}{}", view::indented(body))));
    }
    text
}

fn case(Case { asked, decided, declared, checked }: &Case) -> String {
    let result = declared.result.iter().map(|result| format!("Result{}", view::indented(result)));
    let entries = declared.entries.iter().map(|entry| {
        let heading =
            format!("{}  {}, {}", entry.id, view::author(Some(&entry.agent)), ago(entry.at));
        format!("{}{}", Tone::Quiet.paint(&heading), view::indented(&entry.summary))
    });
    let columns = [
        ("Asked", show(&ProjectTask { result: None, ..asked.clone() })),
        ("Decided", decisions::list(decided)),
        ("Declared by the agent", result.chain(entries).collect::<Vec<_>>().join("\n")),
        ("Checked", commitments::list(checked)),
    ];
    let column = |(heading, body): (&str, String)| {
        format!(
            "{}\n{}",
            Tone::Strong.paint(&format!("== {heading} ==")),
            if body.is_empty() { UNKNOWN } else { &body }
        )
    };
    columns.map(column).join("\n\n")
}
