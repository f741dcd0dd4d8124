//! Tells a throwaway home which registries its owner uses, and none of their credentials.
//!
//! Without that, a private package's name would be asked of a public registry.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use regex::Regex;

struct Settings {
    /// In the throwaway home.
    place: &'static str,
    /// A variable that moves it, and its name in the folder that this names, if it names one.
    moved: (&'static str, &'static str),
    /// Its other places in a real home.
    also: &'static [&'static str],
    keep: Keep,
}

enum Keep {
    Lines(&'static str),
    /// Of TOML: these keys at its top.
    Keys(&'static [&'static str]),
}

const FILES: [Settings; 5] = [
    Settings {
        place: ".npmrc",
        moved: ("NPM_CONFIG_USERCONFIG", ""),
        also: &[],
        keep: Keep::Lines(
            r"^\s*((@[\w.-]+:)?registry|omit-lockfile-registry-resolved|legacy-peer-deps)\s*=",
        ),
    },
    Settings {
        place: ".config/pip/pip.conf",
        moved: ("PIP_CONFIG_FILE", ""),
        also: &[".pip/pip.conf", "Library/Application Support/pip/pip.conf"],
        keep: Keep::Lines(
            r"^(\[|(extra[-_])?index[-_]url\s*[=:]|trusted[-_]host\s*[=:]|\s+https?://)",
        ),
    },
    Settings {
        place: ".config/go/env",
        moved: ("GOENV", ""),
        also: &["Library/Application Support/go/env"],
        keep: Keep::Lines("^GO(PROXY|PRIVATE|NOPROXY|NOSUMDB|SUMDB)="),
    },
    Settings {
        place: ".config/uv/uv.toml",
        moved: ("UV_CONFIG_FILE", ""),
        also: &[],
        keep: Keep::Keys(&["index", "index-url", "extra-index-url"]),
    },
    Settings {
        place: ".cargo/config.toml",
        moved: ("CARGO_HOME", "config.toml"),
        also: &[".cargo/config"],
        keep: Keep::Keys(&["source", "registries"]),
    },
];

pub fn copy_settings(home: &Path) -> io::Result<()> {
    for Settings { place, moved: (variable, name), also, keep } in &FILES {
        let moved = env::var_os(variable)
            .map(PathBuf::from)
            .map(|it| if name.is_empty() { it } else { it.join(name) });
        let usual =
            [place].into_iter().chain(*also).filter_map(|place| Some(env::home_dir()?.join(place)));
        if let Some(text) =
            moved.into_iter().chain(usual).find_map(|file| fs::read_to_string(file).ok())
        {
            let copy = home.join(place);
            fs_err::create_dir_all(copy.parent().unwrap_or(home))?;
            fs_err::write(copy, without_credentials(&keep.of(&text)))?;
        }
    }
    Ok(())
}

impl Keep {
    fn of(&self, text: &str) -> String {
        match self {
            Self::Lines(kept) => {
                let kept = crate::pattern(kept);
                text.split_inclusive('\n').filter(|line| kept.is_match(line)).collect()
            }
            Self::Keys(kept) => {
                let mut document: toml::Table = text.parse().unwrap_or_default();
                document.retain(|key, _| kept.contains(&key));
                let registries = document.get_mut("registries").and_then(toml::Value::as_table_mut);
                for registry in
                    registries.into_iter().flatten().filter_map(|(_, it)| it.as_table_mut())
                {
                    registry.retain(|key, _| key == "index");
                }
                document.to_string()
            }
        }
    }
}

pub fn without_credentials(text: &str) -> String {
    static USER: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"://[^/\s]*@"));
    USER.replace_all(text, "://").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_registries_are_kept_and_no_credential() {
        let kept = |at: usize, text| without_credentials(&FILES[at].keep.of(text));
        let npmrc =
            "@own:registry=https://me:p@ss@example.com/\n//example.com/:_authToken=hunter2\n";
        assert_eq!(kept(0, npmrc), "@own:registry=https://example.com/\n");
        let cargo = "[registries.own]\nindex = 'sparse+https://example.com/' # hunter2\ntoken = 'hunter2'\n[env]\nA = 'hunter2'\n";
        assert_eq!(kept(4, cargo), "[registries.own]\nindex = \"sparse+https://example.com/\"\n");
    }
}
