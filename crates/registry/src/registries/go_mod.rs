//! What a go.mod says against its own module.

use std::cmp::Ordering;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::versions::compare;

/// Each is compared with every version of the module.
const MAX_RETRACTIONS: usize = 1000;

#[derive(Default)]
pub struct Notices {
    pub deprecated: Option<String>,
    /// The lowest and the highest version of each retraction.
    retracted: Vec<(String, String)>,
}

impl Notices {
    pub fn read(go_mod: &str) -> Self {
        let mut notices = Self::default();
        // The comments that touch the line, and the directive whose brackets it is in.
        let (mut comments, mut block) = (Vec::new(), None);
        for line in go_mod.lines() {
            let (code, comment) = line.split_once("//").map_or((line, None), |(a, b)| (a, Some(b)));
            comments.extend(comment.map(str::trim));
            let code = code.trim();
            if code.is_empty() && comment.is_some() {
                continue;
            }
            let verb_end = code.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(code.len());
            let (verb, rest) = block.map_or(code.split_at(verb_end), |verb| (verb, code));
            match (verb, rest.trim()) {
                (_, ")") => block = None,
                (_, "(") => block = Some(verb),
                ("retract", versions) => notices.retract(versions),
                _ => {}
            }
            if verb == "module" && notices.deprecated.is_none() {
                notices.deprecated = deprecation(&comments);
            }
            comments.clear();
        }
        notices
    }

    pub fn retracts(&self, version: &str) -> bool {
        let in_order = |a, b| compare(Ecosystem::Go, a, b).is_some_and(Ordering::is_le);
        self.retracted.iter().any(|(low, high)| in_order(low, version) && in_order(version, high))
    }

    pub fn has_ranges(&self) -> bool {
        self.retracted.iter().any(|(low, high)| low != high)
    }

    /// The versions that are retracted one by one.
    pub fn named(&self) -> impl Iterator<Item = String> {
        self.retracted.iter().filter(|(low, high)| low == high).map(|(low, _)| low.clone())
    }

    /// Takes `v1.0.0` or `[v1.0.0, v1.2.0]`.
    fn retract(&mut self, versions: &str) {
        let bare = |text: &str| text.trim_matches(['[', ']', '"', '`', ' ', '\t']).to_owned();
        let (low, high) = versions.split_once(',').unwrap_or((versions, versions));
        if bare(low).starts_with('v') && self.retracted.len() < MAX_RETRACTIONS {
            self.retracted.push((bare(low), bare(high)));
        }
    }
}

/// The paragraph that starts with `Deprecated:`.
fn deprecation(comments: &[&str]) -> Option<String> {
    let mut paragraphs = comments.split(|line| line.is_empty()).map(|lines| lines.join(" "));
    paragraphs.find_map(|paragraph| Some(paragraph.strip_prefix("Deprecated:")?.to_owned()))
}
