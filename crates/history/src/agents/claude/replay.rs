//! Claude Code's records form a tree, since an edited prompt starts a branch. The live one ends
//! at the last message.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{Block, Record};
use crate::conversation::{Piece, speaks_of_limit};
use crate::json::{self, Content, Object, Raw};
use crate::log::{Replay, Sieve};
use crate::{Conversation, Detail, RecordId, Step, Tool};

const LARGEST_OFFLOADED: u64 = 64 << 10;
/// What the program writes in the user's role, and does not mark.
const OWN_OPENINGS: [&str; 4] =
    ["<local-command-", "<system-reminder>", "<task-notification>", "[Request interrupted by user"];

pub struct Tree {
    detail: Detail,
    /// Where the session's long outputs are kept.
    offloaded: PathBuf,
    nodes: Vec<Node>,
    by_uuid: HashMap<RecordId, usize>,
    /// Each call's node, and its step there.
    calls: HashMap<RecordId, (usize, usize)>,
    leaf: Option<usize>,
    has_prompt: bool,
    has_own_title: bool,
    found: Conversation,
}

struct Node {
    /// Always an earlier one, so no chain is a loop.
    parent: Option<usize>,
    /// A reply takes a record for each block, and the chain may pass by some of them.
    reply: Option<RecordId>,
    /// A slash command, which counts only if the model answered it.
    is_command: bool,
    piece: Piece,
}

impl Tree {
    pub fn new(file: &Path, detail: Detail) -> Self {
        Self {
            detail,
            offloaded: file.with_extension("").join("tool-results"),
            nodes: Vec::new(),
            by_uuid: HashMap::new(),
            calls: HashMap::new(),
            leaf: None,
            has_prompt: false,
            has_own_title: false,
            found: Conversation::default(),
        }
    }

    fn parent_of(&self, record: &Record) -> Option<usize> {
        let named = [record.parent_uuid, record.logical_parent_uuid];
        let named = named.into_iter().find(|uuid| uuid.is_present());
        let is_root = named.is_none()
            && record.parent_uuid.source() == "null"
            && record.subtype.word() != "compact_boundary";
        let known = named.and_then(|uuid| self.by_uuid.get(&RecordId::of(uuid.word())));
        // A damaged line must not cut off all that came before it.
        known.copied().or(self.nodes.len().checked_sub(1)).filter(|_| !is_root)
    }

    fn read_message(&mut self, record: &Record, node: &mut Node) {
        let say = |text: &str, node: &mut Node| {
            let reminder = text
                .strip_prefix("<system-reminder>")
                .and_then(|it| it.split_once("</system-reminder>"));
            let text = reminder.map_or(text, |(_, rest)| rest.trim_start());
            let step = match record.r#type.word() {
                "assistant" => Step::reply(text),
                _ if record.is_compact_summary.is_true() => Step::summary(text),
                _ if record.is_meta.is_true() => None,
                _ if OWN_OPENINGS.iter().any(|opening| text.starts_with(opening)) => None,
                _ if text.starts_with("<command-") => {
                    node.is_command = true;
                    command_of(text)
                }
                _ => Step::from_user(text),
            };
            node.piece.steps.extend(step);
        };
        let blocks = match &record.message.0.content {
            Some(Content::List(blocks)) => blocks,
            Some(Content::Text(text)) => return say(text, node),
            None => return node.piece.unknown += 1,
        };
        for Object(block) in blocks {
            match block.r#type.word() {
                "text" => say(&block.text.string().unwrap_or_default(), node),
                "tool_use" => {
                    let place = (self.nodes.len(), node.piece.steps.len());
                    self.calls.insert(RecordId::of(block.id.word()), place);
                    let tool = Tool::called(block.name, block.input.source(), self.detail);
                    node.piece.steps.push(Step::Tool(tool));
                }
                "tool_result" if self.detail == Detail::Speech => {}
                "tool_result" => self.read_result(block),
                "thinking" | "redacted_thinking" => node.piece.reasoning += 1,
                "image" | "document" => node.piece.images += 1,
                _ => node.piece.unknown += 1,
            }
        }
    }

    fn read_result(&mut self, block: &Block) {
        let call = self.calls.remove(&RecordId::of(block.tool_use_id.word()));
        let Some((node, step)) = call else { return };
        let Some(Node { piece, .. }) = self.nodes.get_mut(node) else { return };
        let mut output = text_of(block.content, piece);
        if output.starts_with("<persisted-output>") {
            match read_offloaded(&self.offloaded, &output) {
                Some(whole) => output = whole,
                None => piece.offloaded_outputs += 1,
            }
        }
        if let Some(Step::Tool(tool)) = piece.steps.get_mut(step) {
            (tool.output, tool.failed) = (Some(output), block.is_error.is_true());
        }
    }
}

impl Replay for Tree {
    fn take(&mut self, line: &str) -> bool {
        static WANTED: LazyLock<Sieve> =
            LazyLock::new(|| Sieve::new(&["uuid", "customTitle", "aiTitle"]));
        if !WANTED.finds(line.as_bytes()) {
            return line.starts_with('{');
        }
        let Some(record) = json::parse::<Record>(line) else { return false };
        self.has_own_title |= record.custom_title.is_present();
        let made_title = record.ai_title.owned().filter(|_| !self.has_own_title);
        self.found.title = record.custom_title.owned().or(made_title).or(self.found.title.take());
        if !record.uuid.is_present() || record.is_sidechain.is_true() {
            return true;
        }
        let (kind, id) = (record.r#type.word(), record.message.0.id);
        let mut node = Node {
            parent: self.parent_of(&record),
            reply: id.is_present().then(|| RecordId::of(id.word())),
            is_command: false,
            piece: Piece::default(),
        };
        let attachment = &record.attachment.0;
        match kind {
            "assistant" if record.is_api_error_message.is_true() => {
                self.found.ended_on_limit = speaks_of_limit(line);
            }
            "user" | "assistant" => {
                self.read_message(&record, &mut node);
                self.found.ended_on_limit &= kind == "user";
            }
            // What was typed while the agent worked.
            "attachment"
                if attachment.r#type.word() == "queued_command"
                    && matches!(attachment.command_mode.word(), "" | "prompt") =>
            {
                let text = text_of(attachment.prompt, &mut node.piece);
                node.piece.steps.extend(Step::from_user(&text));
            }
            "attachment" | "system" | "progress" => {}
            _ => self.found.left_behind.unknown_records += 1,
        }
        let is_prompt = node.piece.steps.iter().any(Step::is_prompt);
        self.has_prompt |= (is_prompt && !node.is_command) || kind == "assistant";
        if is_prompt || matches!(kind, "user" | "assistant") {
            self.leaf = Some(self.nodes.len());
        }
        self.by_uuid.insert(RecordId::of(record.uuid.word()), self.nodes.len());
        self.nodes.push(node);
        true
    }

    fn has_prompt(&self) -> bool {
        self.has_prompt
    }

    fn finish(self: Box<Self>) -> Conversation {
        let Self { nodes, leaf, mut found, .. } = *self;
        let live: HashSet<usize> = std::iter::successors(leaf, |&at| nodes[at].parent).collect();
        let replies: HashSet<RecordId> = live.iter().filter_map(|&at| nodes[at].reply).collect();
        let mut command = None;
        for (at, node) in nodes.into_iter().enumerate() {
            if !live.contains(&at) && !node.reply.is_some_and(|id| replies.contains(&id)) {
                found.abandon(&node.piece);
            } else if node.is_command {
                command = Some(node.piece);
            } else {
                if let Some(first) = node.piece.steps.first()
                    && let Some(command) = command.take()
                    && matches!(first, Step::Reply { .. } | Step::Tool(_))
                {
                    found.add(command);
                }
                found.add(node.piece);
            }
        }
        found
    }
}

/// As it was typed.
fn command_of(echo: &str) -> Option<Step> {
    let inside = |tag: &str| {
        let (_, rest) = echo.split_once(&format!("<{tag}>"))?;
        Some(rest.split_once(&format!("</{tag}>"))?.0)
    };
    let arguments = inside("command-args").unwrap_or_default();
    Step::from_user(format!("{} {arguments}", inside("command-name")?).trim_end())
}

fn text_of(content: Raw, piece: &mut Piece) -> String {
    match content.parse::<Content<Object<Block>>>() {
        Some(Content::Text(text)) => text.into_owned(),
        Some(Content::List(blocks)) => {
            let is_file = |it: &&Object<Block>| matches!(it.0.r#type.word(), "image" | "document");
            piece.images += blocks.iter().filter(is_file).count() as u32;
            Vec::from_iter(blocks.iter().filter_map(|it| it.0.text.string())).join("\n")
        }
        None => String::new(),
    }
}

/// Only the file's name is taken from `preview`, which a tool could have written.
fn read_offloaded(folder: &Path, preview: &str) -> Option<String> {
    let path = preview.split_once("saved to: ")?.1.lines().next()?;
    let file = folder.join(Path::new(path.trim()).file_name()?);
    fs::symlink_metadata(&file).ok().filter(|it| it.is_file() && it.len() <= LARGEST_OFFLOADED)?;
    fs::read_to_string(file).ok()
}
