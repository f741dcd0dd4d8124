//! Commands that a person can paste into their own machine's shell.

use hangar_api::scan::Os;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Posix,
    PowerShell,
}

impl From<Os> for Shell {
    fn from(os: Os) -> Self {
        if os == Os::Windows { Self::PowerShell } else { Self::Posix }
    }
}

impl Shell {
    /// `word` as one argument, quoted only if it must be.
    pub fn argument(self, word: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            word.to_owned()
        } else {
            self.quoted(word)
        }
    }

    fn quoted(self, word: &str) -> String {
        let mut quoted = String::from('\'');
        for c in word.chars() {
            match (self, c) {
                (Self::Posix, '\'') => quoted.push_str(r"'\''"),
                // PowerShell also ends a string at a typographic quote.
                (Self::PowerShell, '\'' | '‘' | '’' | '‚' | '‛') => quoted.extend([c, c]),
                _ => quoted.push(c),
            }
        }
        quoted + "'"
    }

    /// One line that enters `folder` and runs `steps`, stopping at the first that fails.
    pub fn in_folder(self, folder: &str, steps: &[String]) -> String {
        let folder = self.quoted(folder);
        match self {
            Self::Posix => {
                steps.iter().fold(format!("cd {folder}"), |line, step| format!("{line} && {step}"))
            }
            // Windows PowerShell 5.1 has no `&&`.
            Self::PowerShell => {
                let rest = steps
                    .iter()
                    .rev()
                    .fold(String::new(), |rest, step| format!("; if ($?) {{ {step}{rest} }}"));
                format!("cd -LiteralPath {folder}{rest}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_a_repository_stays_one_argument() {
        assert_eq!(Shell::Posix.argument("fix/año-2"), "fix/año-2");
        assert_eq!(Shell::Posix.argument("a;$(b)'c"), r"'a;$(b)'\''c'");
        assert_eq!(Shell::PowerShell.argument("it’s'"), "'it’’s'''");
    }

    #[test]
    fn steps_stop_at_the_first_failure() {
        let steps = ["git add -A".to_owned(), "git commit".to_owned()];
        assert_eq!(
            Shell::Posix.in_folder("/my code", &steps),
            "cd '/my code' && git add -A && git commit"
        );
        assert_eq!(
            Shell::PowerShell.in_folder(r"C:\code", &steps),
            r"cd -LiteralPath 'C:\code'; if ($?) { git add -A; if ($?) { git commit } }"
        );
    }
}
