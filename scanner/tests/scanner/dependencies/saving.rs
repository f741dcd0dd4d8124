//! Every format reads the same however it was saved.

use super::check_all;

fn is_json(path: &str) -> bool {
    [".json", "bun.lock", "composer.lock", "Pipfile.lock"].iter().any(|end| path.ends_with(end))
}

/// With a comment, which has a letter beyond ASCII, after every line.
fn commented(path: &str, text: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|end| path.ends_with(end));
    let comment = if ends(&[".xml", "proj", ".props", ".config"]) {
        "<!-- café <b> -->"
    } else if is_json(path) || ends(&["go.mod", "go.work", ".gradle", ".kts"]) {
        "// café, \"b\" {"
    } else {
        "# café, \"b\" ["
    };
    let line = |line: &str| {
        if line.ends_with('\\') || line.ends_with("|-") || line.ends_with(">-") {
            format!("{line}\n")
        } else {
            format!("{line}\n{comment}\n")
        }
    };
    text.lines().map(line).collect()
}

#[test]
fn with_a_byte_order_mark() {
    check_all(|case| case.scan_saved(|_, text| format!("\u{feff}{text}").into()));
}

#[test]
fn as_utf16() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        check_all(|case| {
            case.scan_saved(|_, text| {
                format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
            })
        });
    }
}

#[test]
fn as_latin1() {
    check_all(|case| {
        case.scan_saved(|path, text| commented(path, text).chars().map(|c| c as u8).collect())
    });
}

#[test]
fn with_crlf() {
    check_all(|case| case.scan_saved(|_, text| text.replace('\n', "\r\n").into()));
}

#[test]
fn with_comments() {
    check_all(|case| case.scan_saved(|path, text| commented(path, text).into()));
}

#[test]
fn with_trailing_spaces_and_no_last_line_end() {
    let pad = |text: &str| text.trim_end().replace('\n', " \n").replace("\\ \n", "\\\n");
    check_all(|case| case.scan_saved(|_, text| pad(text).into()));
}

#[test]
fn with_trailing_commas() {
    let add = |path: &str, text: &str| {
        let mut text = text.to_owned();
        for (end, with_comma) in
            [("\"]", "\",]"), ("\"}", "\",}"), ("\" }", "\", }"), ("}]", "},]"), ("\")", "\",)")]
        {
            text = text.replace(end, with_comma);
        }
        if is_json(path) { text.replace("}}", "},}") } else { text }
    };
    check_all(|case| case.scan_saved(|path, text| add(path, text).into()));
}
