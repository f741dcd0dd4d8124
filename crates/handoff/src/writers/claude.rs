//! A chain of records in a file under the folder's slug.

use std::path::Path;

use hangar_history::stamp::CARRIED;
use serde_json::{Value, json};

use super::{Copy, Message};
use crate::Error;
use crate::files::{self, Out, json_line};

const LONGEST_SLUG: usize = 200;

pub fn write(projects: &Path, copy: &Copy) -> Result<String, Error> {
    let (id, folder, time) = (copy.uuid("session", 0), copy.folder_text(), copy.time());
    let (mut parent, mut records) = (None, 0);
    let mut record = |out: &mut Out, role: &str, content: Value| {
        records += 1;
        let uuid = copy.uuid("record", records);
        let mut record = json!({
            "parentUuid": parent.replace(uuid.clone()), "isSidechain": false, "type": role, "uuid": uuid,
            "timestamp": time, "cwd": folder, "sessionId": id, "version": CARRIED,
            "message": { "role": role },
        });
        if role == "assistant" {
            // Records that share an id are taken for one message.
            record["message"]["id"] =
                format!("msg_{}", hex::encode(copy.random("message", records))).into();
        }
        record["message"]["content"] = content;
        json_line(out, &record)
    };
    files::create(&projects.join(slug(&folder)).join(format!("{id}.jsonl")), |out| {
        for message in &copy.messages {
            match message {
                Message::User(text) => record(out, "user", json!(text))?,
                Message::Assistant(text) => {
                    record(out, "assistant", json!([{ "type": "text", "text": text }]))?;
                }
                Message::Call(call) => {
                    let block = json!([{ "type": "tool_use", "id": call.id, "name": call.name, "input": call.input }]);
                    record(out, "assistant", block)?;
                    let block = json!([{
                        "type": "tool_result", "tool_use_id": call.id, "content": call.output, "is_error": call.failed,
                    }]);
                    record(out, "user", block)?;
                }
            }
        }
        json_line(
            out,
            &json!({ "type": "custom-title", "customTitle": copy.title, "sessionId": id }),
        )
    })?;
    Ok(id)
}

fn slug(folder: &str) -> String {
    let plain =
        |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let slug: String = folder.encode_utf16().map(plain).collect();
    if slug.len() <= LONGEST_SLUG {
        return slug;
    }
    let hash = folder
        .encode_utf16()
        .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let rests = std::iter::successors(Some(hash.unsigned_abs()), |rest| {
        Some(rest / 36).filter(|it| *it > 0)
    });
    let digits = Vec::from_iter(rests.filter_map(|rest| char::from_digit(rest % 36, 36)));
    format!("{}-{}", &slug[..LONGEST_SLUG], String::from_iter(digits.into_iter().rev()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slug_counts_utf16_units_and_a_long_one_ends_in_a_hash() {
        assert_eq!(super::slug("/home/dev/año 😀"), "-home-dev-a-o---");
        assert_eq!(
            super::slug(&format!("/{}", "a".repeat(300))),
            format!("-{}-vtkmfl", "a".repeat(199))
        );
    }
}
