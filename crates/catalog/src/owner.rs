//! Who the owner of a catalog is: their emails, names and accounts.
//!
//! A disk full of clones is full of other people's commits, so how often an author appears proves
//! little. Inference starts from what the owner configured, and grows only along firm links.

use std::collections::{BTreeMap, BTreeSet};

use hangar_api::git::Author;
use hangar_api::origin::IdentityKind::{self, Account, Email, Name};

use crate::lineage::Lineage;
use crate::text::{fold, words};

/// Names that many unrelated people commit under.
const ANONYMOUS: &[&str] = &[
    "root",
    "admin",
    "administrator",
    "user",
    "unknown",
    "ubuntu",
    "debian",
    "pi",
    "vagrant",
    "vscode",
    "node",
    "runner",
    "dev",
    "developer",
    "test",
    "git",
    "me",
    "your name",
    "owner",
    "pc",
    "nobody",
];

/// What the owner said: true for "this is me", false for "this is not".
pub type Statements = BTreeMap<(IdentityKind, String), bool>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Owner(pub BTreeSet<(IdentityKind, String)>);

/// The form in which an identity is compared and stored.
pub fn normalise(kind: IdentityKind, value: &str) -> String {
    let folded = fold(value.trim());
    if kind == Name { words(&folded).collect::<Vec<_>>().join(" ") } else { folded }
}

/// What the owner is inferred from. It takes far less room than the lineages that went into it.
#[derive(Default)]
pub struct Clues {
    configured_emails: BTreeSet<String>,
    /// Each person's email and name.
    signatures: BTreeSet<(String, String)>,
    repositories: Vec<Repository>,
}

struct Repository {
    name: String,
    account: Option<String>,
    has_no_remote: bool,
    /// The emails of who made its first commit, and of who made the most.
    starter: Option<String>,
    leader: Option<String>,
}

impl Clues {
    pub fn of(lineages: &[Lineage]) -> Self {
        let mut clues = Self::default();
        lineages.iter().for_each(|lineage| clues.add(lineage));
        clues
    }

    pub fn add(&mut self, lineage: &Lineage) {
        self.configured_emails.extend(lineage.configured_email.clone());
        self.signatures.extend(lineage.people().map(|it| (it.email.clone(), it.name.clone())));
        self.repositories.push(Repository {
            name: lineage.name.clone(),
            account: lineage.account.clone(),
            has_no_remote: lineage.has_no_remote,
            starter: lineage.first_commit.as_ref().map(|first| first.email.clone()),
            leader: lineage.people().next().map(|leader| leader.email.clone()),
        });
    }
}

impl Owner {
    /// `logins` are the names of the accounts that ran the scans.
    pub fn infer(clues: &Clues, logins: &[String], statements: &Statements) -> Self {
        let mut owner = Self(
            statements
                .iter()
                .filter(|(_, mine)| **mine)
                .map(|(identity, _)| identity.clone())
                .collect(),
        );
        let add = |owner: &mut Self, kind: IdentityKind, value: &str| {
            let identity = (kind, normalise(kind, value));
            let is_anonymous = kind == Name && ANONYMOUS.contains(&identity.1.as_str());
            if !identity.1.is_empty() && !is_anonymous && statements.get(&identity) != Some(&false)
            {
                owner.0.insert(identity);
            }
        };
        for email in &clues.configured_emails {
            add(&mut owner, Email, email);
        }
        for email in habitual_authors(&clues.repositories, owner.0.is_empty()) {
            add(&mut owner, Email, email);
        }
        for login in logins {
            add(&mut owner, Name, login);
        }
        // From their emails to their names, to their other emails, to those emails' names.
        for is_by_email in [true, false, true] {
            for (email, name) in &clues.signatures {
                if is_by_email && owner.has(Email, email) {
                    add(&mut owner, Name, name);
                } else if !is_by_email && name.trim().contains(' ') && owner.has(Name, name) {
                    add(&mut owner, Email, email);
                }
            }
        }
        for account in owner.accounts(&clues.repositories) {
            add(&mut owner, Account, &account);
        }
        owner
    }

    pub fn has(&self, kind: IdentityKind, value: &str) -> bool {
        self.0.contains(&(kind, normalise(kind, value)))
    }

    pub fn values(&self, kind: IdentityKind) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(held, _)| *held == kind).map(|(_, value)| value.as_str())
    }

    pub fn wrote(&self, author: &Author) -> bool {
        self.signs_as(&author.email)
    }

    pub fn signs_as(&self, email: &str) -> bool {
        self.has(Email, email) || github_login(email).is_some_and(|login| self.has(Account, login))
    }

    /// Accounts named after the owner, and those under which they keep starting or leading projects.
    fn accounts(&self, repositories: &[Repository]) -> Vec<String> {
        let names: Vec<String> = self.values(Name).map(|name| name.replace(' ', "")).collect();
        let mut accounts: Vec<String> =
            self.values(Email).filter_map(github_login).map(str::to_owned).collect();
        let mut led: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for Repository { name, account, starter, leader, .. } in repositories {
            let Some(account) = account else { continue };
            if names.contains(&words(account).collect()) {
                accounts.push(account.clone());
            }
            if starter.iter().chain(leader).any(|email| self.signs_as(email)) {
                led.entry(account).or_default().insert(name);
            }
        }
        accounts.extend(
            led.into_iter()
                .filter(|(_, projects)| projects.len() > 1)
                .map(|(account, _)| account.to_owned()),
        );
        accounts
    }
}

/// Authors who lead several repositories that were never pushed, and so were made here. With
/// nothing else to go by, also the one who leads at least half of all repositories.
fn habitual_authors(repositories: &[Repository], has_no_other_clue: bool) -> Vec<&str> {
    let mut led: BTreeMap<&str, (BTreeSet<&str>, BTreeSet<&str>)> = BTreeMap::new();
    for Repository { name, has_no_remote, leader, .. } in repositories {
        if let Some(leader) = leader {
            let (all, local) = led.entry(leader).or_default();
            all.insert(name);
            local.extend(has_no_remote.then_some(name.as_str()));
        }
    }
    let repositories: usize = led.values().map(|(all, _)| all.len()).sum();
    let is_habitual = |all: usize, local: usize| {
        local > 1 || (has_no_other_clue && all > 1 && 2 * all >= repositories)
    };
    led.into_iter()
        .filter(|(_, (all, local))| is_habitual(all.len(), local.len()))
        .map(|(email, _)| email)
        .collect()
}

/// `dev` of `123+dev@users.noreply.github.com`.
fn github_login(email: &str) -> Option<&str> {
    email.strip_suffix("@users.noreply.github.com")?.rsplit('+').next()
}

#[cfg(test)]
pub(crate) mod tests {
    use hangar_api::git::Commit;
    use jiff::Timestamp;

    use super::*;

    /// `authors` are `Name <email>` with their commits; the first of them made the first commit.
    pub fn repository(name: &str, account: Option<&str>, authors: &[(&str, u32)]) -> Lineage {
        let author = |(signature, commits): &(&str, u32)| {
            let (name, email) = signature.trim_end_matches('>').split_once(" <").unwrap();
            let agent = (name == "Claude").then(|| "claude".to_owned());
            Author { name: name.into(), email: email.into(), commits: *commits, agent }
        };
        let mut authors: Vec<Author> = authors.iter().map(author).collect();
        let first_commit = authors.first().cloned().map(|first| Commit {
            credited: false,
            id: name.into(),
            subject: "Initial commit".into(),
            author: first.name,
            email: first.email,
            at: Timestamp::UNIX_EPOCH,
            agents: Vec::from_iter(first.agent),
        });
        authors.sort_by_key(|author| std::cmp::Reverse(author.commits));
        Lineage {
            name: name.into(),
            folder: name.into(),
            may_have_history: true,
            commits: Some(authors.iter().map(|author| author.commits).sum()),
            configured_email: Some("Dev@Example.com".into()),
            account: account.map(Into::into),
            has_no_remote: account.is_none(),
            first_commit,
            authors,
            ..Lineage::default()
        }
    }

    pub const OWNER: &str = "Dev Öne <dev@example.com>";
    pub const STRANGER: &str = "Upstream Author <upstream@example.org>";

    fn inferred(lineages: &[Lineage], statements: &Statements) -> Vec<String> {
        let owner = Owner::infer(&Clues::of(lineages), &["root".into()], statements);
        owner.0.into_iter().map(|(_, value)| value).collect()
    }

    #[test]
    fn the_owner_grows_from_the_configured_email_and_not_from_clones() {
        let lineages = [
            repository("shop", Some("acme"), &[(OWNER, 9)]),
            repository("blog", Some("acme"), &[("Dev One <7+d1@users.noreply.github.com>", 4)]),
            repository("once", Some("friend"), &[(OWNER, 3)]),
            repository(
                "big",
                Some("upstream"),
                &[(STRANGER, 1900), (OWNER, 1), ("root <root@example.org>", 1)],
            ),
            repository("bigger", Some("upstream"), &[(STRANGER, 1900), (OWNER, 1)]),
        ];
        let everything =
            ["7+d1@users.noreply.github.com", "dev@example.com", "dev one", "acme", "d1"];
        assert_eq!(inferred(&lineages, &Statements::new()), everything);

        let statements = Statements::from([
            ((Name, "dev one".into()), false),
            ((Account, "friend".into()), true),
        ]);
        assert_eq!(inferred(&lineages, &statements), ["dev@example.com", "friend"]);
    }

    #[test]
    fn without_a_configured_email_only_a_clear_habit_names_the_owner() {
        let unconfigured = |name, author| Lineage {
            configured_email: None,
            ..repository(name, Some(name), &[(author, 5)])
        };
        let mut lineages = vec![unconfigured("a", OWNER), unconfigured("b", STRANGER)];
        assert_eq!(inferred(&lineages, &Statements::new()), [""; 0]);
        lineages.push(unconfigured("c", OWNER));
        assert_eq!(inferred(&lineages, &Statements::new()), ["dev@example.com", "dev one"]);
    }
}
