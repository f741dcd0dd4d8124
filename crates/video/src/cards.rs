//! The HTML of each scene. An element with `data-move` becomes a sprite, which enters at `data-at` seconds.

use std::fmt::Display;
use std::sync::LazyLock;

use hangar_api::descriptions::WritingLanguage;
use regex::Regex;

use crate::brand::Brand;
use crate::layout::{Area, BAR, Layout, RIM};
use crate::pattern;
use crate::story::{Beat, Scene, figure_name, say};
use crate::subject::Subject;

const LEAST_SHARE: f64 = 0.01;
const MOST_LANGUAGES: usize = 4;

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn moving(how: &str, class: &str, at: f64, content: impl Display) -> String {
    format!(r#"<div class="{class}" data-move="{how}" data-at="{at:.2}">{content}</div>"#)
}

/// One after another, from `at`.
fn in_turn(
    how: &str,
    class: &str,
    (at, step): (f64, f64),
    items: impl IntoIterator<Item = String>,
) -> String {
    (0..)
        .zip(items)
        .map(|(number, it)| moving(how, class, at + step * f64::from(number), it))
        .collect()
}

/// A dash between two parts becomes a line's end.
fn words(class: &str, (at, step): (f64, f64), text: &str) -> String {
    let parts = (0..).zip(text.split(" - "));
    let line = |(number, part): (u32, &str)| {
        in_turn(
            "rise",
            "word",
            (at + 2.0 * step * f64::from(number), step),
            part.split_whitespace().map(escaped),
        )
    };
    format!(
        r#"<div class="words {class}" dir="auto">{}</div>"#,
        Vec::from_iter(parts.map(line)).join("<br>")
    )
}

fn highlighted(line: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?<comment>(?:^|\s)(?://|# ).*)|(?<text>"[^"]*"|'[^']*'|`[^`]*`)|\b(?<keyword>import|from|const|let|var|await|async|function|fn|def|class|return|use|pub|new|if|else|for|in|with|func|export|true|false)\b|(?<call>\w+)\("#,
        )
    });
    let (mut html, mut done) = (String::new(), 0);
    for found in TOKEN.captures_iter(line) {
        for (class, part) in
            TOKEN.capture_names().flatten().filter_map(|name| Some((name, found.name(name)?)))
        {
            html += &format!(
                r#"{}<i class="{class}">{}</i>"#,
                escaped(&line[done..part.start()]),
                escaped(part.as_str())
            );
            done = part.end();
        }
    }
    html + &escaped(&line[done..])
}

fn prompted(command: &str) -> String {
    format!("<b>$</b> {}", escaped(command))
}

fn terminal(lines: Vec<String>) -> String {
    let step = (2.0 / lines.len() as f64).min(0.7);
    moving(
        "rise",
        "under panel code",
        0.2,
        format!(r#"<div class="dots"></div>{}"#, in_turn("wipe", "line", (0.7, step), lines)),
    )
}

/// With its thousands set apart.
fn grouped(count: u32, separator: &str) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{}{separator}{:03}", grouped(count / 1000, separator), count % 1000),
    }
}

/// The frame in which pages are shown.
pub fn device(layout: Layout) -> String {
    let Area { x, y, width, height } = layout.screen();
    let (class, side, top) = if layout.is_phone { ("phone", RIM, RIM) } else { ("window", 0, BAR) };
    let style = format!(
        "left:{}px;top:{}px;width:{}px;height:{}px",
        x - side,
        y - top,
        width + 2 * side,
        height + top + side
    );
    format!(
        r#"<div class="under device {class}" data-move="rise" data-at="0" style="{style}"><div class="dots"></div></div>"#
    )
}

pub struct Cards<'a> {
    pub subject: &'a Subject,
    pub brand: &'a Brand,
    pub language: WritingLanguage,
    pub layout: Layout,
}

impl Cards<'_> {
    pub fn scene(&self, Beat { scene, heading, caption, .. }: &Beat) -> String {
        let heading =
            words("heading", (0.1, 0.06), heading) + &words("caption", (0.3, 0.015), caption);
        let (class, content) = match scene {
            Scene::Title => ("cover", self.cover() + &words("tagline", (0.5, 0.03), caption)),
            Scene::Closing => {
                let tagline = words("tagline", (0.3, 0.02), caption);
                ("cover", self.cover() + &tagline + &self.ways_to_get_it())
            }
            Scene::Page(_) => {
                let height = self.layout.screen().y - if self.layout.is_phone { RIM } else { BAR };
                return format!(
                    r#"<main class="filmed" style="height:{height}px"><div class="fit">{heading}</div></main>"#
                );
            }
            Scene::Features => ("card", heading + &self.features()),
            Scene::Code => {
                let lines = self.subject.readme.code.iter().map(|it| highlighted(it));
                ("card", heading + &terminal(lines.collect()))
            }
            Scene::Commands => {
                let lines = self.subject.commands().into_iter().map(|it| prompted(&it.command));
                ("card", heading + &terminal(lines.collect()))
            }
            Scene::Figures => ("card", heading + &self.figures()),
            Scene::Stack => ("card", heading + &self.stack()),
        };
        format!(r#"<main class="{class}"><div class="fit">{content}</div></main>"#)
    }

    fn cover(&self) -> String {
        self.icon() + &words("name", (0.15, 0.08), &self.subject.name)
    }

    fn ways_to_get_it(&self) -> String {
        let install = self.subject.install().map(|it| moving("rise", "pill", 0.5, prompted(it)));
        let address =
            self.subject.address().map(|it| moving("rise", "address", 0.65, escaped(&it)));
        install.into_iter().chain(address).collect()
    }

    fn features(&self) -> String {
        let features = self.subject.readme.features.iter();
        let items = features.map(|it| format!(r#"<span class="tick"></span>{}"#, escaped(it)));
        let items = in_turn("rise", "panel feature", (0.45, 0.22), items);
        format!(r#"<div class="features">{items}</div>"#)
    }

    fn icon(&self) -> String {
        let initial = self.subject.name.chars().find(|it| it.is_alphanumeric()).unwrap_or('·');
        match &self.brand.icon {
            Some(address) => moving("rise", "under icon", 0.0, format!(r#"<img src="{address}">"#)),
            None => moving("rise", "under icon initial", 0.0, initial.to_uppercase()),
        }
    }

    fn figures(&self) -> String {
        let separator = say(self.language, ",", ".");
        let tiles = self.subject.figures().into_iter().map(|(it, count)| {
            format!("<b>{}</b>{}", grouped(count, &separator), figure_name(it, self.language))
        });
        let mut html = format!(
            r#"<div class="figures">{}</div>"#,
            in_turn("rise", "panel figure", (0.35, 0.15), tiles)
        );
        let weeks = self.subject.activity();
        if let Some(most) = weeks.iter().max() {
            let bars = weeks.iter().map(|it| {
                format!(
                    r#"<span style="height:{:.0}%"></span>"#,
                    f64::from(*it) / f64::from(*most) * 100.0
                )
            });
            let label = say(
                self.language,
                "Commits in each of the last # weeks",
                "Commits en cada una de las últimas # semanas",
            );
            html += &moving("wipe", "weeks", 0.8, String::from_iter(bars));
            html += &moving("rise", "legend", 1.0, label.replace('#', &weeks.len().to_string()));
        }
        html
    }

    fn stack(&self) -> String {
        let main = self.subject.facts.languages.iter().filter(|it| it.share >= LEAST_SHARE);
        let languages = main.take(MOST_LANGUAGES).enumerate();
        let bar = languages.clone().map(|(at, it)| {
            format!(r#"<span style="width:{:.1}%;--at:{at}"></span>"#, it.share * 100.0)
        });
        let legend = languages.map(|(at, it)| {
            format!(
                r#"<span style="--at:{at}"></span>{} <small>{:.0}%</small>"#,
                escaped(&it.name),
                it.share * 100.0
            )
        });
        let chips = self.subject.technologies().into_iter().map(escaped);
        format!(
            r#"<div class="chips">{}</div>{}<div class="languages">{}</div>"#,
            in_turn("rise", "panel chip", (0.3, 0.07), chips),
            moving("wipe", "shares", 0.6, String::from_iter(bar)),
            in_turn("rise", "language", (0.8, 0.08), legend),
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_three_digits_are_a_group() {
        let shown = [999, 1000, 1_234_067].map(|count| super::grouped(count, ","));
        assert_eq!(shown, ["999", "1,000", "1,234,067"]);
    }
}
