//! The parts of OpenCode's messages.

use hangar_api::capture::Site;
use hangar_api::facts::{EditChange, Lifecycle, ToolKind};
use serde::Deserialize;

use crate::agents::patch;
use crate::json::{self, Object, Raw};
use crate::{Call, Ending, EventKind, RecordId, ToolUse};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Part<'a> {
    #[serde(borrow)]
    pub r#type: Raw<'a>,
    pub text: Raw<'a>,
    pub synthetic: Raw<'a>,
    pub metadata: Object<Metadata<'a>>,
    pub tool: Raw<'a>,
    pub state: Object<State<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State<'a> {
    #[serde(borrow)]
    pub status: Raw<'a>,
    pub input: Raw<'a>,
    pub attachments: Raw<'a>,
    pub output: Raw<'a>,
    pub error: Raw<'a>,
    pub metadata: Object<Metadata<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input<'a> {
    #[serde(borrow)]
    file_path: Raw<'a>,
    path: Raw<'a>,
    command: Raw<'a>,
    workdir: Raw<'a>,
    patch_text: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata<'a> {
    /// Set by Hangar's plugin.
    #[serde(borrow)]
    pub hangar: Raw<'a>,
    exists: Raw<'a>,
    exit: Raw<'a>,
    interrupted: Raw<'a>,
    #[serde(rename = "outputPath")]
    pub output_path: Raw<'a>,
}

#[derive(Deserialize)]
pub struct Added<'a> {
    #[serde(borrow)]
    pub edit: Raw<'a>,
}

pub fn read<'a>(
    data: &'a str,
    id: RecordId,
    is_users: impl FnOnce() -> Option<bool>,
    mut give: impl FnMut(RecordId, EventKind<'a>),
) {
    let Some(part) = json::parse::<Part>(data) else { return };
    match part.r#type.word() {
        "text" if part.synthetic.is_true() && part.metadata.0.hangar.word() == "start" => {
            give(id, EventKind::Hook { site: Site::Start, text: part.text.into() });
        }
        "text" if !part.synthetic.is_true() => match is_users() {
            Some(true) => give(id, EventKind::Prompt(part.text.into())),
            Some(false) => give(id, EventKind::Reply(part.text.into())),
            None => {}
        },
        "compaction" => give(id, EventKind::Lifecycle(Lifecycle::Compact)),
        "tool" => {
            let state = &part.state.0;
            let Some(used) = use_of(part.tool.word(), state) else { return };
            // The metadata of another program's tool is that program's to fill.
            let is_edit =
                matches!(used.call.tool, ToolKind::Write | ToolKind::Edit | ToolKind::Patch);
            give(id, EventKind::Tool(used));
            if let Some(Added { edit }) = state.metadata.0.hangar.parse().filter(|_| is_edit) {
                give(id.and("hook"), EventKind::Hook { site: Site::Edit, text: edit.into() });
            }
        }
        _ => {}
    }
}

/// None until it has ended.
fn use_of<'a>(tool: &str, state: &State<'a>) -> Option<ToolUse<'a>> {
    let (input, metadata): (Input, _) =
        (state.input.parse().unwrap_or_default(), &state.metadata.0);
    let was_aborted = metadata.interrupted.is_true() || state.error.word().ends_with("aborted");
    let ending = match state.status.word() {
        "completed" if tool == "bash" => Ending::of_exit(metadata.exit.parse()),
        "completed" => Ending::Succeeded,
        "error" if was_aborted => Ending::Interrupted,
        "error" => Ending::Failed,
        _ => return None,
    };
    let call = match tool {
        "bash" => Call { folder: input.workdir.owned(), ..Call::shell(input.command.owned()) },
        "read" => Call::on(ToolKind::Read, input.file_path),
        "grep" | "glob" | "list" => Call::on(ToolKind::Search, input.path),
        "edit" | "multiedit" => Call::on(ToolKind::Edit, input.file_path),
        "apply_patch" | "patch" => patch::call_of(&input.patch_text.string().unwrap_or_default()),
        "write" => {
            let change = match metadata.exists.parse() {
                Some(true) => EditChange::Modify,
                Some(false) => EditChange::Create,
                None => EditChange::Unknown,
            };
            Call { change, ..Call::on(ToolKind::Write, input.file_path) }
        }
        _ => Call::new(ToolKind::Other),
    };
    Some(ToolUse { call, ending, output: state.output.into() })
}
