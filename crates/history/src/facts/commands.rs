//! What kind of work a shell's command line does.

use hangar_api::facts::CommandFamily::{
    self, Build, Format, Git, Install, Lint, Other, Run, Test, Typecheck,
};

/// A line of several commands counts as the first of these that it has.
const PRECEDENCE: [CommandFamily; 8] = [Test, Build, Typecheck, Lint, Format, Install, Git, Run];

/// Programs that do one thing, whatever their arguments.
#[rustfmt::skip]
const PROGRAMS: [(CommandFamily, &[&str]); 6] = [
    (Test, &[
        "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "pest", "tox", "nox",
        "ctest", "ava", "bats",
    ]),
    (Build, &["rustc", "gcc", "g++", "cc", "clang", "javac", "webpack", "esbuild", "cmake", "ninja"]),
    (Typecheck, &["tsc", "vue-tsc", "svelte-check", "mypy", "pyright", "phpstan"]),
    (Lint, &["eslint", "oxlint", "flake8", "pylint", "rubocop", "shellcheck", "golangci-lint"]),
    (Format, &["prettier", "black", "isort", "rustfmt", "gofmt", "clang-format"]),
    (Git, &["git"]),
];

/// Programs whose first arguments name the work, and what each does when they do not.
#[rustfmt::skip]
const DRIVERS: [(CommandFamily, &[&str]); 4] = [
    (Build, &["make", "gradle", "gradlew", "mvn", "mvnw", "xcodebuild"]),
    (Lint, &["ruff", "biome"]),
    (Run, &["node", "deno", "bun", "vite", "next"]),
    (Other, &[
        "cargo", "go", "npm", "pnpm", "yarn", "dotnet", "swift", "dart", "flutter", "mix", "just",
        "rake", "rails", "composer", "bundle", "gem", "pip", "pip3", "uv", "poetry", "apt",
        "apt-get", "brew", "docker", "playwright", "zig", "bazel",
    ]),
];

#[rustfmt::skip]
const VERBS: [(CommandFamily, &[&str]); 7] = [
    (Test, &["test", "tests", "t", "nextest", "spec", "verify"]),
    (Build, &["build", "compile", "package", "assemble"]),
    (Typecheck, &["typecheck", "type-check", "tsc"]),
    (Lint, &["lint", "clippy", "vet", "analyze"]),
    (Format, &["fmt", "format"]),
    (Install, &["install", "i", "ci", "add", "sync", "get", "restore", "require"]),
    (Run, &["run", "start", "dev", "serve"]),
];

/// Words that stand before the program which does the work.
#[rustfmt::skip]
const PREFIXES: [&str; 13] = [
    "sudo", "env", "time", "timeout", "nice", "nohup", "npx", "bunx", "uvx", "exec", "do", "then",
    "command",
];
/// With one of these, a program does none of its work.
const IDLE_FLAGS: [&str; 5] = ["--help", "--version", "--no-run", "--collect-only", "--list"];
const RUNNERS: [&str; 7] = ["uv", "poetry", "pipenv", "bundle", "pnpm", "npm", "yarn"];
const INTERPRETERS: [&str; 7] = ["python", "python3", "py", "ruby", "php", "java", "tsx"];

#[derive(Debug, PartialEq)]
pub struct CommandLine {
    pub family: CommandFamily,
    pub commits: bool,
    /// Whether the line can succeed only if its tests do, which a pipe after them prevents.
    pub needs_tests: bool,
    /// Whether the tests come last, so that the line's failure is taken for theirs.
    pub ends_with_tests: bool,
    /// Those that it changes to, in order.
    pub folders: Vec<String>,
}

impl CommandLine {
    pub fn of(line: &str) -> Self {
        let steps = steps(line);
        let families: Vec<_> = steps.iter().map(|step| family(&step.words)).collect();
        let tests = families.iter().position(|family| *family == Test);
        let first = PRECEDENCE.into_iter().find(|family| families.contains(family));
        let is_commit = |(step, family): (&Step, &CommandFamily)| {
            *family == Git && step.words.contains(&"commit")
        };
        let folder = |step: &Step| match step.words[..] {
            ["cd" | "pushd", folder, ..] | ["git" | "make", "-C", folder, ..] => {
                Some(folder.trim_matches(['"', '\'']).to_owned())
            }
            _ => None,
        };
        Self {
            folders: steps.iter().filter_map(folder).collect(),
            family: first.unwrap_or(Other),
            commits: steps.iter().zip(&families).any(is_commit),
            needs_tests: tests.is_some_and(|at| steps[at + 1..].iter().all(|it| it.is_after_and)),
            ends_with_tests: families.last() == Some(&Test),
        }
    }
}

#[derive(Default)]
struct Step<'a> {
    /// With their quotes, so that no quoted text is taken for a program or a verb.
    words: Vec<&'a str>,
    is_after_and: bool,
}

/// Splits at the operators outside quotes, up to the text of a here-document.
fn steps(line: &str) -> Vec<Step<'_>> {
    let (bytes, mut steps, mut step) = (line.as_bytes(), Vec::new(), Step::default());
    let (mut start, mut quote, mut is_escaped, mut has_document) = (0, None, false, false);
    for (at, &byte) in bytes.iter().chain(b"\n").enumerate() {
        let before = at.checked_sub(1).map(|before| bytes[before]);
        match (byte, quote) {
            _ if is_escaped => is_escaped = false,
            (b'\\', None | Some(b'"')) => is_escaped = true,
            (_, Some(open)) => quote = (byte != open).then_some(open),
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'<', None) => has_document |= before == Some(b'<'),
            (b'&', None) if before == Some(b'>') || bytes.get(at + 1) == Some(&b'>') => {}
            (b' ' | b'\t' | b'\r' | b'(' | b')' | b'\n' | b';' | b'|' | b'&', None) => {
                step.words.extend(line.get(start..at).filter(|word| !word.is_empty()));
                start = at + 1;
                if b"\n;|&".contains(&byte) && !step.words.is_empty() {
                    steps.push(std::mem::take(&mut step));
                }
                step.is_after_and |= byte == b'&' && before == Some(b'&');
                if byte == b'\n' && has_document {
                    break;
                }
            }
            _ => {}
        }
    }
    steps.extend((!step.words.is_empty()).then_some(step));
    steps
}

fn listed(table: &[(CommandFamily, &[&str])], word: &str) -> Option<CommandFamily> {
    table.iter().find(|(_, words)| words.contains(&word)).map(|(family, _)| *family)
}

fn family(words: &[&str]) -> CommandFamily {
    if words.starts_with(&["command", "-v"]) || words.iter().any(|word| IDLE_FLAGS.contains(word)) {
        return Other;
    }
    let is_prefix = |word: &str| {
        PREFIXES.contains(&word)
            || word.contains('=')
            || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    let mut rest = words;
    let mut fallback = Other;
    loop {
        let start = rest.iter().position(|word| !is_prefix(word)).unwrap_or(rest.len());
        let Some((path, arguments)) = rest[start..].split_first() else { return fallback };
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let name = name.trim_end_matches(".exe").trim_end_matches(".cmd");
        if let Some(family) = listed(&PROGRAMS, name) {
            return family;
        }
        rest = match arguments {
            ["-m", module @ ..] if INTERPRETERS.contains(&name) => module,
            _ if INTERPRETERS.contains(&name) => return Run,
            ["run" | "exec", inner @ ..] if RUNNERS.contains(&name) => inner,
            _ => {
                let verb = || verb(name).filter(|_| fallback == Run);
                let own = path.starts_with("./").then_some(Run);
                return driven(name, arguments).or_else(verb).or(own).unwrap_or(fallback);
            }
        };
        fallback = Run;
    }
}

/// Also for a script such as `test:unit`.
fn verb(word: &str) -> Option<CommandFamily> {
    listed(&VERBS, word.split(':').next().unwrap_or(word))
}

fn driven(name: &str, arguments: &[&str]) -> Option<CommandFamily> {
    let usual = listed(&DRIVERS, name)?;
    let words = arguments.iter().filter(|word| !word.starts_with(['-', '+'])).take(2);
    let named = match (name, words.clone().next()) {
        ("cargo", Some(&"check")) => Some(Typecheck),
        ("cargo" | "go" | "docker" | "dotnet", Some(&"run")) => Some(Run),
        ("node", _) => arguments.contains(&"--test").then_some(Test),
        // Their second word is an object: `go mod verify`, `docker logs test`.
        ("go" | "docker" | "pip" | "pip3", Some(first)) if *first != "compose" => verb(first),
        (_, Some(first)) if listed(&PROGRAMS, first).is_some() => listed(&PROGRAMS, first),
        _ => words.filter(|word| **word != "run").find_map(|word| verb(word)),
    };
    Some(named.unwrap_or(usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_the_family_of_its_weightiest_command() {
        #[rustfmt::skip]
        let examples: [(CommandFamily, &[&str]); 9] = [
            (Test, &[
                "cargo +nightly test -p a", "cd web && npm run test:unit 2>&1 | tail", "go test ./...",
                "CI=1 timeout 60 npx vitest run", "uv run python -m pytest -q", "./gradlew clean test",
                "node --test", "pnpm --filter web test", "(cd a; bundle exec rspec)", "yarn jest",
            ]),
            (Build, &["make", "npm ci && npm run build", "cargo.exe build", "docker build ."]),
            (Typecheck, &["cargo check", "npx tsc --noEmit"]),
            (Lint, &["cargo clippy", "ruff check ."]),
            (Format, &["ruff format", "cargo fmt && git add ."]),
            (Install, &["pip install pytest", "npm i -D jest", "uv pip install ruff"]),
            (Git, &["git commit -m 'Fix; cargo test'", "git commit -F - <<EOF\nnpm test\nEOF"]),
            (Run, &["python3 app.py", "npm run migrate", "cargo run test", "./deploy.sh"]),
            (Other, &[
                "", "ls tests", "echo \"a && pytest\"", "test -f a", "grep -r jest .", "é\\",
                "command -v pytest", "pip show pytest", "cargo test --no-run", "go mod verify",
                "docker logs test", "npm ls jest", "pytest --version",
            ]),
        ];
        for (family, lines) in examples {
            for line in lines {
                assert_eq!(CommandLine::of(line).family, family, "{line}");
            }
        }
    }

    #[test]
    fn the_exit_code_is_the_tests_only_if_nothing_hides_it() {
        let told = |line| {
            let line = CommandLine::of(line);
            (line.needs_tests, line.ends_with_tests)
        };
        assert_eq!(told("cd a && cargo test 2>&1"), (true, true));
        assert_eq!(told("cargo test && git commit"), (true, false));
        assert_eq!(told("cargo test | tail"), (false, false));
        assert_eq!(told("cargo test || true"), (false, false));
    }
}
