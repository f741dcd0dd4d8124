//! A check as flags.

use hangar_api::checks::Expectation;
use hangar_api::dependencies::Ecosystem;

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "What to expect")]
#[command(group(clap::ArgGroup::new("expectation")))]
pub struct Flags {
    /// This file or folder is there; paths are from the project's top
    #[arg(long, value_name = "PATH", group = "expectation")]
    exists: Option<String>,
    /// This one is not
    #[arg(long, value_name = "PATH", group = "expectation")]
    missing: Option<String>,
    /// This file has the SHA-256 of --is, or else the one that it has now
    #[arg(long, value_name = "FILE", group = "expectation")]
    unchanged: Option<String>,
    /// The file of --in holds this very text
    #[arg(
        long,
        value_name = "TEXT",
        group = "expectation",
        requires = "file",
        allow_hyphen_values = true
    )]
    contains: Option<String>,
    /// It does not
    #[arg(
        long,
        value_name = "TEXT",
        group = "expectation",
        requires = "file",
        allow_hyphen_values = true
    )]
    lacks: Option<String>,
    /// package.json, or the manifest, Makefile or justfile of --in, has this script
    #[arg(long, value_name = "NAME", group = "expectation")]
    script: Option<String>,
    /// A manifest names this package, as in npm:react
    #[arg(long, value_name = "ECOSYSTEM:NAME", group = "expectation", value_parser = package)]
    depends_on: Option<(Ecosystem, String)>,
    /// None does
    #[arg(long, value_name = "ECOSYSTEM:NAME", group = "expectation", value_parser = package)]
    avoids: Option<(Ecosystem, String)>,
    /// The JSON, TOML or YAML file of --in has these keys, each inside the one before
    #[arg(long, value_name = "KEY", num_args = 1.., group = "expectation", requires = "file")]
    key: Vec<String>,
    /// The file for --contains, --lacks, --script or --key
    #[arg(long = "in", value_name = "FILE", requires = "expectation",
          conflicts_with_all = ["exists", "missing", "unchanged", "depends_on", "avoids"])]
    file: Option<String>,
    /// The hash, the script's command, the package's version or the key's value
    #[arg(long = "is", value_name = "VALUE", requires = "expectation", allow_hyphen_values = true,
          conflicts_with_all = ["exists", "missing", "contains", "lacks"])]
    value: Option<String>,
}

fn package(typed: &str) -> Result<(Ecosystem, String), &'static str> {
    let parsed = typed
        .split_once(':')
        .and_then(|(ecosystem, name)| Some((ecosystem.parse().ok()?, name.to_owned())));
    parsed.ok_or("write npm, pub, pypi, go, cargo, rubygems, composer, maven or nuget, a colon, and the name")
}

impl Flags {
    pub fn given(self) -> Option<Expectation> {
        let (file, value) = (self.file, self.value);
        let path = || file.clone().unwrap_or_default();
        let dependency = |(ecosystem, name), expected| Expectation::DirectDependency {
            ecosystem,
            name,
            version: value.clone(),
            expected,
        };
        let kinds = [
            self.exists.map(|path| Expectation::PathExists { path, expected: true }),
            self.missing.map(|path| Expectation::PathExists { path, expected: false }),
            self.unchanged.map(|path| Expectation::FileHash {
                path,
                sha256: value.clone().unwrap_or_default(),
            }),
            self.contains.map(|text| Expectation::TextPresent { path: path(), text }),
            self.lacks.map(|text| Expectation::TextAbsent { path: path(), text }),
            self.script.map(|name| Expectation::ManifestScript {
                path: file.clone().unwrap_or_else(|| "package.json".to_owned()),
                name,
                definition: value.clone(),
            }),
            self.depends_on.map(|package| dependency(package, true)),
            self.avoids.map(|package| dependency(package, false)),
            (!self.key.is_empty()).then(|| Expectation::StructuredKey {
                path: path(),
                keys: self.key,
                value: value.clone(),
            }),
        ];
        kinds.into_iter().flatten().next()
    }

    pub fn required(self) -> Result<Expectation, Failure> {
        let hint = "Add one of --exists, --missing, --unchanged, --contains, --lacks, --script, \
                    --depends-on, --avoids and --key";
        self.given().ok_or_else(|| Failure::new(Exit::Refused, "The check expects nothing", hint))
    }
}
