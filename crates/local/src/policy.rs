//! What this machine lets the catalog ask of it. Only commands run here can change it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hangar_api::jobs::JobClass;

use crate::{Config, ModelChoice};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    /// The folders that are watched. No job reaches outside them.
    pub roots: Vec<PathBuf>,
    pub classes: BTreeSet<JobClass>,
    /// The command that opens a folder, if the owner named one.
    pub editor: Option<String>,
    /// The only folder outside the roots that a job may write to, if the owner chose one.
    pub rescue_folder: Option<PathBuf>,
    pub model: Option<ModelChoice>,
}

impl Config {
    pub fn policy(&self) -> Policy {
        let defaults: &[_] = if self.is_own_server() {
            &[JobClass::Read, JobClass::Write, JobClass::Run]
        } else {
            &[JobClass::Read]
        };
        let mut classes: BTreeSet<_> = defaults.iter().copied().collect();
        for (word, &is_allowed) in &self.classes {
            match word.parse() {
                Ok(class) if is_allowed => classes.insert(class),
                Ok(class) => classes.remove(&class),
                Err(_) => continue,
            };
        }
        Policy {
            roots: self.roots.clone(),
            classes,
            editor: self.editor.clone(),
            rescue_folder: self.rescue_folder.clone(),
            model: self.model.clone(),
        }
    }

    pub fn has_chosen(&self, class: JobClass) -> bool {
        self.classes.contains_key(&class.to_string())
    }

    /// Records the owner's word, which no default overrules.
    pub fn choose(&mut self, class: JobClass, is_allowed: bool) {
        self.classes.insert(class.to_string(), is_allowed);
    }
}

#[cfg(test)]
mod tests {
    use JobClass::{Model, Read, Run, Write};

    use super::*;
    use crate::Joined;

    fn classes(config: &Config) -> Vec<JobClass> {
        config.policy().classes.into_iter().collect()
    }

    #[test]
    fn only_a_machines_own_server_gets_more_than_reading() {
        assert_eq!(classes(&Config::blank()), [Read]);
        assert_eq!(classes(&Config::default()), [Read, Write, Run]);
        let joined = Joined { server: "https://nas.example".into(), machine: "laptop".into() };
        assert_eq!(classes(&Config { joined: Some(joined), ..Config::default() }), [Read]);
    }

    #[test]
    fn a_choice_outlasts_a_change_of_the_defaults() {
        let mut config = Config::blank();
        config.choose(Run, false);
        config.choose(Model, true);
        config.classes.insert("teleport".into(), true);
        config.has_catalog = true;
        assert_eq!(classes(&config), [Read, Write, Model]);
    }
}
