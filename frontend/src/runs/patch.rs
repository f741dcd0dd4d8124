//! A proposal's patch, file by file.

use yew::prelude::*;

use crate::i18n::{format, t};
use crate::ui::{self, Disclosure};

const MOST_LINES_UNFOLDED: usize = 40;

#[derive(Debug, PartialEq)]
struct File {
    name: String,
    /// From its first hunk on.
    lines: Vec<String>,
}

fn files(patch: &str) -> Vec<File> {
    let mut files: Vec<File> = Vec::new();
    for line in patch.lines() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // The same path twice, which may itself hold a space.
            let second = names.get(names.len() / 2 + 1..).unwrap_or(names).trim_matches('"');
            let name = second.strip_prefix("b/").unwrap_or(names).to_owned();
            files.push(File { name, lines: Vec::new() });
        } else if let Some(file) = files.last_mut()
            && (!file.lines.is_empty() || line.starts_with("@@") || line.starts_with("Binary "))
        {
            file.lines.push(line.to_owned());
        }
    }
    files
}

#[derive(Properties, PartialEq)]
pub struct PatchProps {
    pub text: AttrValue,
    pub is_cut: bool,
}

#[component]
pub fn Patch(PatchProps { text, is_cut }: &PatchProps) -> Html {
    html! {
        <section id="patch" class="card">
            <h2>{t!("run-patch")}</h2>
            <ul class="run-parts">{for files(text).into_iter().map(file)}</ul>
            {is_cut.then(|| ui::warning(t!("run-patch-cut")))}
        </section>
    }
}

fn file(File { name, lines }: File) -> Html {
    let count =
        |sign| format::number(lines.iter().filter(|it| it.starts_with(sign)).count() as f64);
    let (added, removed) = (count('+'), count('-'));
    let starts_open = lines.len() <= MOST_LINES_UNFOLDED;
    let body = move |()| html! { <div class="exact diff" dir="ltr">{for lines.iter().map(|it| line(it))}</div> };
    html! {
        <li>
            <Disclosure class="patched" {starts_open} {body}>
                {ui::path(&name)}
                <span class="note"><span class="good">{"+"}{added}</span>{" "}<span class="bad">{"−"}{removed}</span></span>
            </Disclosure>
        </li>
    }
}

fn line(text: &str) -> Html {
    match text.chars().next() {
        Some('+') => html! { <ins>{text}</ins> },
        Some('-') => html! { <del>{text}</del> },
        Some(' ') => html! { <div>{text}</div> },
        _ => html! { <div class="hunk">{text}</div> },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_told_from_lines_that_look_like_one() {
        let patch = "diff --git a/my b/x.txt b/my b/x.txt\nindex 1..2\n--- a/my b/x.txt\n\
                     +++ b/my b/x.txt\n@@ -1 +1 @@\n--- old\n+diff --git a b\ndiff --git a/cut b/c";
        let files = files(patch);
        assert_eq!(files[0].name, "my b/x.txt");
        assert_eq!(files[0].lines, ["@@ -1 +1 @@", "--- old", "+diff --git a b"]);
        assert!(files[1].lines.is_empty());
    }
}
