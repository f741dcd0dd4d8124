//! The literal parts of a Gradle script, in Groovy or Kotlin.

use crate::dependencies::workspace::Need;
use crate::dependencies::{HashMap, address, code};

const MOST_VALUE_BYTES: usize = 256;

#[derive(Default)]
pub struct Script {
    /// The strings that it gives to names.
    pub variables: HashMap<String, String>,
    /// Each dependency, with whether it is for development only.
    pub uses: Vec<(Notation, bool)>,
    pub has_private_repository: bool,
}

pub enum Notation {
    /// `group:artifact:version`, which may hold variables.
    Coordinates(String),
    /// Such as `libs.okio`.
    Accessor(String),
}

impl Script {
    pub fn parse(text: &str) -> Self {
        let text = code::without_comments(text, "//");
        let mut script = Self::default();
        let mut blocks: Vec<&str> = Vec::new();
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (statement, end, after) = next_statement(rest);
            rest = after;
            // Only the nearest blocks matter, however deep they are nested.
            let is_in = |name: &str| blocks.iter().rev().take(8).any(|block| block.ends_with(name));
            let is_for_the_build = [
                "buildscript",
                "pluginManagement",
                "publishing",
                "PublishingExtension",
                "uploadArchives",
            ]
            .into_iter()
            .any(is_in);
            if blocks.last().is_some_and(|it| it.ends_with("dependencies")) {
                if !is_for_the_build && !is_in("dependencyManagement") {
                    script.add_use(statement, is_in("Test") || is_in("Test.dependencies"));
                }
            } else if is_in("repositories") {
                let is_address = statement.starts_with("url")
                    || statement.starts_with("setUrl")
                    || statement.starts_with("maven(");
                let is_public = code::literals(statement)
                    .any(|it| address::is_public(it) || it.contains("node_modules"));
                script.has_private_repository |= is_address && !is_public && !is_for_the_build;
            } else {
                script.add_variable(statement);
            }
            match end {
                b'{' => blocks.push(block_name(statement)),
                b'}' => _ = blocks.pop(),
                _ => {}
            }
        }
        script
    }

    fn add_variable(&mut self, statement: &str) {
        let Some((target, value)) = statement.split_once('=') else { return };
        let plain = target.split(':').next().and_then(|it| it.trim_end().rsplit([' ', '.']).next());
        if let (Some(name), Some((value, ""))) =
            (code::literals(target).next().or(plain), code::literal(value.trim()))
        {
            self.variables.insert(name.to_owned(), value.to_owned());
        }
    }

    fn add_use(&mut self, statement: &str, is_in_tests: bool) {
        let (configuration, call) =
            code::literal(statement).unwrap_or_else(|| code::word(statement));
        let arguments: Vec<&str> = code::arguments(call.trim_start()).collect();
        let dev = is_in_tests || is_for_development(configuration);
        let value = |it: &str| code::literal(it).map_or(format!("${it}"), |(it, _)| it.to_owned());
        // Kotlin also takes the group, the name and the version by position.
        let is_part = |it: &&str| code::literal(it).is_some_and(|(it, _)| !it.contains([':', '$']));
        let is_positional = configuration != "classpath"
            && arguments.get(..2).is_some_and(|first| first.iter().all(is_part));
        let part = |name, at: usize| {
            let positional = arguments.get(at).copied().filter(|_| is_positional);
            code::named(&arguments, name).or(positional).map(value)
        };
        if let (Some(group), Some(name)) = (part("group", 0), part("name", 1)) {
            let coordinates = format!("{group}:{name}:{}", part("version", 2).unwrap_or_default());
            return self.uses.push((Notation::Coordinates(coordinates), dev));
        }
        for argument in arguments.into_iter().filter(|_| configuration != "classpath") {
            let argument = match code::word(argument) {
                ("platform" | "enforcedPlatform" | "testFixtures", inner) => {
                    inner.trim_start_matches('(')
                }
                _ => argument,
            };
            let notation = match code::literal(argument) {
                Some((text, rest)) => {
                    let added = rest
                        .trim_start()
                        .strip_prefix('+')
                        .map(|it| format!("${}", code::word(it.trim_start()).0));
                    Notation::Coordinates(format!("{text}{}", added.unwrap_or_default()))
                }
                None => {
                    Notation::Accessor(code::word(argument).0.trim_end_matches(".get").to_owned())
                }
            };
            self.uses.push((notation, dev));
        }
    }
}

/// What a block configures, as in `dependencies`, `val jvmTest by getting` or `configure<Type>`.
fn block_name(head: &str) -> &str {
    match code::word(head) {
        ("val" | "configure", rest) => code::word(rest.trim_start_matches('<')).0,
        ("named" | "getByName", rest) => code::literals(rest).next().unwrap_or(rest),
        (word, _) => word,
    }
}

/// The code up to a brace, or to a line's end outside brackets; the byte that ended it; the rest.
fn next_statement(text: &str) -> (&str, u8, &str) {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' | b'\'' => {
                at = text.len() - code::literal(&text[at..]).map_or(0, |(_, rest)| rest.len());
                continue;
            }
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b'\n'
                if depth > 0
                    || (text[..at].trim_end_matches(' ').ends_with(',')
                        && continues(&text[at + 1..])) => {}
            b'\n' | b';' | b'{' | b'}' => return (text[..at].trim(), byte, &text[at + 1..]),
            _ => {}
        }
        at += 1;
    }
    (text.trim(), b'\n', "")
}

/// Whether a line after a comma holds another argument.
fn continues(line: &str) -> bool {
    let (word, rest) = code::word(line.trim_start_matches([' ', '\t']));
    word.is_empty() || word.contains('.') || rest.starts_with(':')
}

pub fn is_for_development(configuration: &str) -> bool {
    let starts = [
        "test",
        "debug",
        "development",
        "lint",
        "detekt",
        "ktlint",
        "checkstyle",
        "pmd",
        "spotbugs",
        "jacoco",
        "jmh",
    ];
    configuration.contains("Test") || starts.iter().any(|start| configuration.starts_with(start))
}

/// None unless the text is `group:artifact`, with or without a version, classifier and type.
pub fn need(coordinates: &str, dev: bool) -> Option<Need> {
    let mut parts = coordinates.split('@').next()?.split(':');
    let (group, artifact) = (parts.next()?, parts.next()?);
    let is_name = |it: &str| {
        !it.is_empty()
            && it.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    (is_name(group) && is_name(artifact))
        .then(|| super::need(&format!("{group}:{artifact}"), parts.next(), dev))
}

/// The text with each `$name` or `${name}` that `value_of` knows replaced.
pub fn interpolate<'a>(text: &str, value_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (path, rest) = piece
            .strip_prefix('{')
            .and_then(|it| it.split_once('}'))
            .unwrap_or_else(|| code::word(piece));
        let name = ["rootProject.", "project.", "ext."]
            .iter()
            .fold(path, |name, it| name.trim_start_matches(it));
        match value_of(name).filter(|value| value.len() <= MOST_VALUE_BYTES) {
            Some(value) => result.extend([value, rest]),
            None => result.extend(["$", piece]),
        }
    }
    result
}
