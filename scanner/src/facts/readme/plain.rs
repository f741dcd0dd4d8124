//! reStructuredText, AsciiDoc, RDoc and Org, rewritten as Markdown as far as an opening needs.

#[rustfmt::skip]
/// How lines begin that hold a directive, an attribute or a comment.
const DIRECTIVES: &[&str] = &[
    "..", "//", "#+", "image:", "include::", "ifdef::", "ifndef::", "endif::", "toc::", "[[_", "{<img",
];

pub fn to_markdown(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut first_underline = None;
    for line in text.lines().map(str::trim_end) {
        let is_attribute =
            line.starts_with(':') && !line.split(' ').next().unwrap_or(line).contains('`');
        let is_block_style = line.starts_with('[') && line.ends_with(']') && !line.contains(' ');
        let converted = if let Some(underline) = adornment(line) {
            if let Some(title) = lines.last_mut().filter(|title| !title.is_empty()) {
                let marks =
                    if *first_underline.get_or_insert(underline) == underline { "#" } else { "##" };
                *title = format!("{marks} {}", title.trim());
            }
            String::new()
        } else if let Some(heading) = prefixed_heading(line) {
            heading
        } else if is_attribute || is_block_style || DIRECTIVES.iter().any(|it| line.starts_with(it))
        {
            String::new()
        } else if line.starts_with([' ', '\t']) {
            // The body of a directive or a literal block, which Markdown skips as code.
            format!("    {line}")
        } else {
            inline(line)
        };
        lines.push(converted);
    }
    lines.join("\n")
}

/// The character of a line that underlines or overlines a title.
fn adornment(line: &str) -> Option<char> {
    let first = line.chars().next().filter(|c| "=-~^*#+\"".contains(*c))?;
    (line.len() >= 3 && line.chars().all(|c| c == first)).then_some(first)
}

fn prefixed_heading(line: &str) -> Option<String> {
    let (marks, title) = line.split_once(' ')?;
    if marks.eq_ignore_ascii_case("#+title:") {
        return Some(format!("# {title}"));
    }
    let is_heading = !marks.is_empty() && marks.chars().all(|c| c == '=');
    is_heading.then(|| format!("{} {}", "#".repeat(marks.len()), inline(title)))
}

/// Keeps the labels of links, and drops their targets, roles and `|substitutions|`.
fn inline(line: &str) -> String {
    let mut words = Vec::new();
    let mut is_in_label = false;
    for word in line.split(' ') {
        let bare = word.trim_end_matches('_');
        if bare.len() > 2 && bare.starts_with('|') && bare.ends_with('|') {
            continue;
        }
        let mut word = word.replace("`__", "`").replace("`_", "`");
        if let Some((_role, rest)) = word.strip_prefix(':').and_then(|it| it.split_once(":`")) {
            word = format!("`{rest}");
        }
        if let Some((_target, rest)) = word.strip_prefix('<').and_then(|it| it.split_once(">`")) {
            word = format!("{}`{rest}", words.pop().unwrap_or_default());
        }
        let is_link = ["http", "link:", "[["].iter().any(|start| word.starts_with(start));
        if let Some((_target, label)) = word.rsplit_once('[').filter(|_| is_link) {
            (word, is_in_label) = (label.to_owned(), true);
        }
        if is_in_label && word.contains(']') {
            (word, is_in_label) = (word.replace("^]", "").replace(']', ""), false);
        }
        words.push(word);
    }
    words.join(" ")
}
