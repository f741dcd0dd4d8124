//! The format of one cache file. It has five lines: the format and its version, a checksum of the
//! lines after it, the key, the project's path as JSON, and the value as JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_128;

use super::fingerprint::Digest;

const FORMAT: &[u8] = b"hangar-scan-cache 1\n";
const DIGEST_LINE_BYTES: usize = 33;

pub fn encode(key: Digest, project: &str, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = [FORMAT, &line(0), &line(key)].concat();
    serde_json::to_writer(&mut bytes, project)?;
    writeln!(bytes)?;
    serde_json::to_writer(&mut bytes, value)?;
    let (checksum, rest) = bytes[FORMAT.len()..].split_at_mut(DIGEST_LINE_BYTES);
    checksum.copy_from_slice(&line(XxHash3_128::oneshot(rest)));
    Ok(bytes)
}

/// None unless the entry is whole and has this key.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], key: Digest) -> Option<T> {
    let (checksum, rest) = bytes.strip_prefix(FORMAT)?.split_at_checked(DIGEST_LINE_BYTES)?;
    let content = rest.strip_prefix(&line(key)[..])?;
    if checksum != line(XxHash3_128::oneshot(rest)) {
        return None;
    }
    // Checking the text once is faster than letting the parser check each string.
    serde_json::from_str(str::from_utf8(content).ok()?.split_once('\n')?.1).ok()
}

/// Whose entry this is, told from its start.
pub fn project(start: &[u8]) -> Option<String> {
    let path = start.strip_prefix(FORMAT)?.split(|byte| *byte == b'\n').nth(2)?;
    serde_json::from_slice(path).ok()
}

fn line(digest: Digest) -> Vec<u8> {
    format!("{digest:032x}\n").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_is_cut_or_changed_anywhere_is_refused() {
        let whole = encode(9, "/code/two\nlines", &1234).unwrap();
        assert_eq!(decode(&whole, 9), Some(1234));
        assert_eq!(project(&whole).as_deref(), Some("/code/two\nlines"));
        for position in 0..whole.len() {
            assert_eq!(decode::<u32>(&whole[..position], 9), None);
            let mut changed = whole.clone();
            changed[position] ^= 1;
            assert_eq!(decode::<u32>(&changed, 9), None);
        }
    }
}
