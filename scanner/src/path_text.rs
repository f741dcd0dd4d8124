//! Paths as text for the scan document, in which a byte that is not UTF-8 is written `\xNN`.

use std::path::Path;

pub fn of_path(path: &Path) -> String {
    of_bytes(path.as_os_str().as_encoded_bytes())
}

pub fn of_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// A relative path as git writes it, with `/` on every system.
pub fn with_slashes(relative: &Path) -> Vec<u8> {
    relative.iter().map(|name| name.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bytes_outside_utf8_are_escaped() {
        assert_eq!(of_bytes(b"caf\xe9/a\xc3\xb1o"), r"caf\xe9/año");
    }
}
