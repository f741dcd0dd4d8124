//! A file's text, and the way from a change in that text back to the file's own bytes.

use std::ops::Range;

use hangar_scanner::outline::utf16_text;

use crate::count;

/// Stands in the text for a byte that is not UTF-8, and is as long, so that offsets agree.
pub const FOREIGN_BYTE: char = '\u{1a}';

#[derive(Debug, Clone, Copy, PartialEq)]
enum Encoding {
    /// Or any other that keeps ASCII as it is.
    Utf8,
    Utf16 {
        is_little_endian: bool,
    },
}

/// New text for a range of [`Document::text`], with `\n` for its line ends.
pub type Edit = (Range<usize>, String);

#[derive(Debug, Clone)]
pub struct Document {
    pub bytes: Vec<u8>,
    /// Without byte order marks. A lone CR reads as LF, and a CRLF stays.
    pub text: String,
    encoding: Encoding,
    /// How many bytes come before the text.
    mark_bytes: usize,
    line_end: &'static str,
    line_starts: Vec<usize>,
}

impl Document {
    /// None for bytes that are not text.
    pub fn decode(bytes: Vec<u8>) -> Option<Self> {
        let is_wide =
            bytes.contains(&0) || matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let encoding = match is_wide.then(|| utf16_text(&bytes)).flatten() {
            Some(utf16) => Encoding::Utf16 { is_little_endian: utf16.name() == "UTF-16LE" },
            None => Encoding::Utf8,
        };
        let whole = encoding.decode(&bytes);
        let marked = whole.trim_start_matches('\u{feff}');
        let mark_bytes = encoding.length(&whole[..whole.len() - marked.len()]);
        // A crash can pad a file with NULs.
        let raw = marked.trim_end_matches('\0');
        if raw.contains('\0') {
            return None;
        }
        let crlf = raw.matches("\r\n").count();
        let ends = [
            (raw.matches('\r').count() - crlf, "\r"),
            (crlf, "\r\n"),
            (raw.matches('\n').count() - crlf, "\n"),
        ];
        let line_end = ends.into_iter().max_by_key(|(uses, _)| *uses).map_or("\n", |(_, end)| end);
        let parts: Vec<_> = raw.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
        let text = parts.join("\r\n");
        let after_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(after_ends).collect();
        Some(Self { bytes, text, encoding, mark_bytes, line_end, line_starts })
    }

    /// About what a model pays to read it.
    pub fn tokens(&self) -> u32 {
        count(self.text.chars().filter(|c| *c != '\r').count().div_ceil(4))
    }

    /// The number of the line that holds `offset`, from 1.
    pub fn line_at(&self, offset: usize) -> u32 {
        count(self.line_starts.partition_point(|start| *start <= offset))
    }

    /// The bytes with `edits` made, which must be in order and apart. No other byte changes.
    pub fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        let mut edited = self.bytes[..self.mark_bytes].to_vec();
        let (mut in_text, mut in_bytes) = (0, self.mark_bytes);
        for (range, new) in edits {
            let kept = self.encoding.length(&self.text[in_text..range.start]);
            edited.extend(&self.bytes[in_bytes..in_bytes + kept]);
            edited.extend(self.encoding.encode(&new.replace('\n', self.line_end)));
            in_bytes += kept + self.encoding.length(&self.text[range.clone()]);
            in_text = range.end;
        }
        edited.extend(&self.bytes[in_bytes..]);
        edited
    }
}

impl Encoding {
    fn decode(self, bytes: &[u8]) -> String {
        let Self::Utf16 { is_little_endian } = self else {
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| FOREIGN_BYTE));
            }
            return text;
        };
        let unit = if is_little_endian { u16::from_le_bytes } else { u16::from_be_bytes };
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let Self::Utf16 { is_little_endian } = self else { return text.into() };
        let bytes = if is_little_endian { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(bytes).collect()
    }

    fn length(self, text: &str) -> usize {
        if self == Self::Utf8 { text.len() } else { text.encode_utf16().count() * 2 }
    }
}
