//! Chooses the pages to film, by the links and headings of their accessibility trees. It clicks nothing.

use std::cmp::Reverse;
use std::time::Duration;

use hangar_api::videos::VideoStage;
use hangar_catalog::text::one_line;
use image::RgbImage;
use serde_json::{Value, json};
use url::Url;

use crate::browser::Browser;
use crate::fault::{Fault, Outcome};
use crate::page::{Opened, Unfit, Viewport, decode};
use crate::pattern;
use crate::serve::Host;
use crate::subject::first_sentence;

const DESKTOP: Viewport = Viewport { width: 1280, height: 800, scale: 1.0, is_phone: false };
const FIRST_PATIENCE: Duration = Duration::from_secs(20);
const OTHER_PATIENCE: Duration = Duration::from_secs(2);
/// How many more than are wanted it looks at, to choose among them.
const SPARE_PAGES: usize = 2;
const SECTION_CHARS: usize = 28;
const MOST_SECTIONS: usize = 12;
const HEADING_CHARS: usize = 60;
/// Links that may change something though they are only opened, and pages that show nothing of a project.
const SHUNNED: &str = r"(?i)\b(log.?(in|out)|sign.?(in|out|up)|register|delete|remove|destroy|reset|cancel|unsubscribe|confirm|approve|toggle|checkout|privacy|terms|cookies?|legal|40\d|blank|salir|cerrar|borrar|eliminar)\b";

#[derive(Debug, Clone)]
pub struct Page {
    pub url: Url,
    pub heading: String,
    /// Its first sentence, or else its sections.
    pub about: String,
    pub sections: Vec<String>,
    richness: usize,
}

pub struct Tour {
    pub pages: Vec<Page>,
    /// Whether it has a layout for a phone.
    pub is_responsive: bool,
    pub look: RgbImage,
}

struct Node<'a> {
    role: &'a str,
    name: String,
    value: &'a Value,
}

impl Node<'_> {
    fn property(&self, name: &str) -> &Value {
        let all = self.value["properties"].as_array().into_iter().flatten();
        all.filter(|it| it["name"] == name)
            .map(|it| &it["value"]["value"])
            .next()
            .unwrap_or(&Value::Null)
    }
}

/// In the document's order, which the protocol's list is not in.
fn nodes(tree: &Value) -> Vec<Node<'_>> {
    let all = tree["nodes"].as_array().map_or(&[][..], Vec::as_slice);
    let mut by_id = std::collections::HashMap::<_, _>::from_iter(
        all.iter().map(|it| (it["nodeId"].as_str(), it)),
    );
    let (mut waiting, mut nodes) = (Vec::from_iter(all.first()), Vec::new());
    while let Some(value) = waiting.pop() {
        waiting.extend(
            value["childIds"]
                .as_array()
                .into_iter()
                .flatten()
                .rev()
                .filter_map(|id| by_id.remove(&id.as_str())),
        );
        // Icon fonts put characters of their own into a name.
        let name = value["name"]["value"]
            .as_str()
            .unwrap_or_default()
            .replace(|c| ('\u{e000}'..='\u{f8ff}').contains(&c), "");
        let role = value["role"]["value"].as_str().filter(|_| value["ignored"] != true);
        nodes.extend(role.map(|role| Node {
            role,
            name: one_line(&hangar_secrets::redact(&name)),
            value,
        }));
    }
    nodes
}

/// A `#` counts only where an app routes by it.
fn place(url: &Url) -> (&str, Option<&str>) {
    let route = url.fragment().filter(|it| it.starts_with(['/', '!']) && it.len() > 1);
    (url.path().trim_end_matches("index.html").trim_end_matches('/'), route)
}

fn read(browser: &mut Browser, link: &str) -> Outcome<(Page, Vec<(String, Url)>)> {
    let url = Url::parse(browser.evaluate("location.href")?.as_str().unwrap_or_default())?;
    let tree = browser.call("Accessibility.getFullAXTree", json!({}))?;
    let nodes = nodes(&tree);
    let is_short = |it: &&Node| (2..=HEADING_CHARS).contains(&it.name.chars().count());
    let headings = Vec::from_iter(nodes.iter().filter(|it| it.role == "heading").filter(is_short));
    let top = headings.iter().min_by_key(|it| it.property("level").as_u64());
    let title = nodes.first().filter(is_short).map(|it| &*it.name);
    let heading = top
        .map(|it| &*it.name)
        .or(Some(link).filter(|it| !it.is_empty()))
        .or(title)
        .unwrap_or_default()
        .to_owned();
    let following = nodes.iter().skip_while(|it| top.is_none_or(|top| !std::ptr::eq(*it, *top)));
    let names = following.clone().filter(|it| it.role == "heading").map(|it| it.name.clone());
    let mut sections = Vec::from_iter(
        names.filter(|it| *it != heading && (2..=SECTION_CHARS).contains(&it.chars().count())),
    );
    sections.dedup();
    // One alone would read as a claim about the page.
    sections.truncate(if sections.len() < 2 { 0 } else { MOST_SECTIONS });
    let mut texts = following.filter(|it| it.role == "StaticText" && it.name != heading).take(2);
    let is_sentence = |it: &&Node| {
        it.name.split(' ').count() >= 5 && (it.name.ends_with(['.', '!']) || it.name.contains(". "))
    };
    let sentence =
        texts.find(is_sentence).map(|it| first_sentence(&it.name)).filter(|it| !it.ends_with('…'));
    let about = sentence.unwrap_or_else(|| sections[..sections.len().min(3)].join(" · "));
    let weight = |it: &Node| {
        if matches!(it.role, "image" | "Canvas") { 6 } else { usize::from(it.role == "StaticText") }
    };
    let link = |it: &Node| Some((it.name.clone(), Url::parse(it.property("url").as_str()?).ok()?));
    let links = nodes.iter().filter(|it| it.role == "link").filter_map(link).collect();
    Ok((Page { url, heading, about, sections, richness: nodes.iter().map(weight).sum() }, links))
}

/// The error is why the first page is none to film.
pub fn tour(
    browser: &mut Browser,
    start: &Url,
    wanted: usize,
    host: &Host,
) -> Outcome<Result<Tour, Unfit>> {
    host.tell(VideoStage::Tour, 0, 0);
    browser.origin = Some(start.origin());
    browser.size(DESKTOP)?;
    match browser.open(start, FIRST_PATIENCE)? {
        Opened::Shown => browser.settle()?,
        Opened::Unfit(unfit) => return Ok(Err(unfit)),
        Opened::Blank => {
            return Err(Fault::new(
                format!("The recording would be blank: {start} shows nothing"),
                "Open it in a browser, and look at its console",
            ));
        }
    };
    let ((first, links), look) = (read(browser, "")?, decode(&browser.picture("jpeg")?)?);
    let is_responsive = browser
        .evaluate("/device-width/.test(document.querySelector('meta[name=viewport]')?.content)")?
        == true;
    let (shunned, mut candidates) = (pattern(SHUNNED), Vec::<(String, Url)>::new());
    for (name, url) in links {
        let is_new = candidates
            .iter()
            .map(|it| &it.1)
            .chain([&first.url])
            .all(|other| place(other) != place(&url));
        let is_shunned = shunned
            .is_match(&format!("{name} {}", url[url::Position::BeforePath..].replace('_', " ")));
        if is_new && !is_shunned && url.origin() == start.origin() && url.query().is_none() {
            candidates.push((name, url));
        }
    }
    candidates.truncate(if wanted > 1 { wanted - 1 + SPARE_PAGES } else { 0 });
    let mut pages = vec![(0, first)];
    for (number, (name, url)) in (1..).zip(&candidates) {
        host.tell(VideoStage::Tour, number, candidates.len() + 1);
        browser.was_interrupted = false;
        if matches!(browser.open(url, OTHER_PATIENCE)?, Opened::Shown) && !browser.was_interrupted {
            let (page, _) = read(browser, name)?;
            let is_new = pages.iter().all(|(_, other)| {
                place(&other.url) != place(&page.url) && other.heading != page.heading
            });
            pages.extend((is_new && !shunned.is_match(page.url.path())).then_some((number, page)));
        }
    }
    pages[1..].sort_by_key(|(_, page)| Reverse(page.richness));
    pages.truncate(wanted);
    pages.sort_by_key(|it| it.0);
    Ok(Ok(Tour { pages: pages.into_iter().map(|it| it.1).collect(), is_responsive, look }))
}
