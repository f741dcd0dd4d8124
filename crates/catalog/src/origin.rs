//! Whose a project is.

use hangar_api::git::Commit;
use hangar_api::origin::{IdentityKind, Origin, OriginCode, OriginEvidence, OriginKind};

use crate::lineage::{Lineage, is_bot};
use crate::owner::{Owner, normalise};
use crate::text::words;

/// The share of commits, in percent, that makes someone else's project the owner's fork.
const FORK_SHARE: u64 = 20;
/// How many commits `Lineage::authors` covers at most.
pub const AUTHORS_WINDOW: u32 = 2000;
const ARCHIVE_SUFFIXES: [&str; 3] = ["-main", "-master", "-develop"];

/// Text in the subject or the author of a generator's first commit, and the generator.
const GENERATORS: &[(&str, &str)] = &[
    ("from create next app", "Create Next App"),
    ("using create react app", "Create React App"),
    ("from create react app", "Create React App"),
    ("from create-remix", "create-remix"),
    ("from create-react-router", "create-react-router"),
    ("from create-turbo", "create-turbo"),
    ("from create t3 app", "Create T3 App"),
    ("by create-cloudflare", "create-cloudflare"),
    ("via create-cloudflare", "create-cloudflare"),
    ("initial commit from astro", "Astro"),
    ("initial commit from gatsby", "Gatsby"),
    ("initial commit from ember cli", "Ember CLI"),
    ("from @angular/cli", "Angular CLI"),
    ("angular cli", "Angular CLI"),
    ("created a new expo app", "Expo"),
    ("set up a fresh laravel app", "Laravel"),
    ("use tech stack", "Lovable"),
    ("template: new_style_vite", "Lovable"),
    ("initial commit from v0", "v0"),
];

pub fn judge(lineage: &Lineage, owner: &Owner) -> Origin {
    let mut origin = match lineage.commits {
        Some(1..) => by_history(lineage, owner),
        None if lineage.may_have_history => Origin::default(),
        _ => by_files(lineage, owner),
    };
    let suffix = ARCHIVE_SUFFIXES.into_iter().find(|suffix| lineage.folder.ends_with(suffix));
    origin.evidence.extend(suffix.map(|suffix| evidence(OriginCode::ArchiveSuffix, suffix)));
    origin
}

fn evidence(code: OriginCode, value: impl Into<String>) -> OriginEvidence {
    OriginEvidence { code, value: value.into() }
}

fn by_history(lineage: &Lineage, owner: &Owner) -> Origin {
    let first = lineage.first_commit.as_ref();
    let generator = first.and_then(generator_of);
    let is_untouched_template = generator.is_some() && lineage.commits <= Some(2);
    if owner.0.is_empty() && !is_untouched_template {
        return Origin::default();
    }
    // What a generator, an agent or a bot commits, someone else had it commit.
    let founder = first.filter(|first| {
        let is_agents = lineage.authors.iter().any(|author| {
            author.agent.is_some() && author.email.eq_ignore_ascii_case(&first.email)
        });
        owner.signs_as(&first.email)
            || !(is_agents || is_bot(&first.author) || generator_in(&first.author).is_some())
    });
    let is_own_start = founder.is_some_and(|first| owner.signs_as(&first.email));
    let is_own_account =
        lineage.account.as_ref().is_some_and(|account| owner.has(IdentityKind::Account, account));
    let share = owner_share(lineage, owner, is_own_account);
    // An account that the owner started this project under, or alone commits to, is no stranger's.
    let others_account =
        lineage.account.as_ref().filter(|_| !is_own_account && !is_own_start && share < 100);
    let own_account = lineage.account.as_deref().filter(|_| others_account.is_none());
    let licence = others_licence(lineage, owner, own_account);
    let licence_code =
        if share == 100 { OriginCode::RestartedHistory } else { OriginCode::OthersLicence };

    let signs_of_others = [
        others_account.map(|account| evidence(OriginCode::OthersAccount, account)),
        founder
            .filter(|_| !is_own_start)
            .map(|first| evidence(OriginCode::OthersFirstCommit, &first.author)),
        // A template's licence is its generator's.
        licence.filter(|_| generator.is_none()).map(|holder| evidence(licence_code, holder)),
    ];
    let mut found: Vec<_> = signs_of_others.into_iter().flatten().collect();
    let (kind, started_by) = match found.first() {
        Some(sign) if !(owner.0.is_empty() && is_untouched_template) => (
            if share >= FORK_SHARE { OriginKind::Forked } else { OriginKind::Foreign },
            Some(sign.value.clone()),
        ),
        _ if is_untouched_template => {
            found.clear();
            (OriginKind::Template, generator.map(str::to_owned))
        }
        _ => (OriginKind::Own, None),
    };
    let support = [
        generator.map(|generator| evidence(OriginCode::Generator, generator)),
        founder
            .filter(|_| is_own_start)
            .map(|first| evidence(OriginCode::OwnFirstCommit, &first.author)),
        own_account
            .filter(|_| is_own_account)
            .map(|account| evidence(OriginCode::OwnAccount, account)),
        (!owner.0.is_empty()).then(|| evidence(OriginCode::OwnerShare, share.to_string())),
    ];
    found.extend(support.into_iter().flatten());
    Origin { kind, started_by, evidence: found }
}

fn by_files(lineage: &Lineage, owner: &Owner) -> Origin {
    let holder = others_licence(lineage, owner, None).filter(|_| !owner.0.is_empty());
    let found = [
        holder.map(|holder| evidence(OriginCode::OthersLicence, holder)),
        lineage
            .provenance
            .tutorial_wording
            .as_ref()
            .map(|wording| evidence(OriginCode::TutorialWording, wording)),
    ];
    let evidence: Vec<_> = found.into_iter().flatten().collect();
    let kind = if evidence.is_empty() { OriginKind::NoSignals } else { OriginKind::Foreign };
    Origin { kind, started_by: holder.map(str::to_owned), evidence }
}

fn generator_of(first: &Commit) -> Option<&'static str> {
    generator_in(&first.subject).or_else(|| generator_in(&first.author))
}

fn generator_in(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    GENERATORS.iter().find(|(sign, _)| text.contains(sign)).map(|(_, generator)| *generator)
}

/// In percent, rounded down, of the commits that no bot made.
fn owner_share(lineage: &Lineage, owner: &Owner, is_own_account: bool) -> u64 {
    let sum = |counts: &dyn Fn(&hangar_api::git::Author) -> bool| -> u64 {
        lineage
            .authors
            .iter()
            .filter(|author| counts(author))
            .map(|author| u64::from(author.commits))
            .sum()
    };
    let is_automation = |name: &str| is_bot(name) || generator_in(name).is_some();
    let own = sum(&|author| author.agent.is_none() && owner.wrote(author));
    let automated = sum(&|author| author.agent.is_none() && is_automation(&author.name));
    // Agents work for the owner, but in a stranger's clone they worked for the stranger.
    let leads = lineage.people().next().is_none_or(|leader| owner.wrote(leader));
    let is_owners_ground = leads && (own > 0 || is_own_account || lineage.has_no_remote);
    let delegated = if is_owners_ground { sum(&|author| author.agent.is_some()) } else { 0 };
    let window = u64::from(lineage.commits.unwrap_or(0).min(AUTHORS_WINDOW));
    (100 * (own + delegated) / window.saturating_sub(automated).max(1)).min(100)
}

/// The first holder, unless any of them is the owner, their account, or the project itself.
fn others_licence<'a>(
    lineage: &'a Lineage,
    owner: &Owner,
    own_account: Option<&str>,
) -> Option<&'a str> {
    let squeezed = |text: &str| words(&normalise(IdentityKind::Name, text)).collect::<String>();
    let known = owner.0.iter().map(|(_, value)| value.as_str()).chain(own_account);
    // People license under their company, which often bears their surname.
    let surnames =
        owner.values(IdentityKind::Name).filter_map(|name| Some(name.rsplit_once(' ')?.1));
    let known = known.chain(surnames.filter(|surname| surname.chars().count() > 3));
    // "The Kestrel authors" says nothing of whose Kestrel is, but history does.
    let project =
        lineage.commits.is_some_and(|commits| commits > 0).then_some(lineage.name.as_str());
    let own: Vec<String> =
        known.chain(project).map(squeezed).filter(|own| !own.is_empty()).collect();
    let is_own = |holder: &String| {
        let holder = normalise(IdentityKind::Name, holder);
        let words: Vec<&str> = words(&holder).take(20).collect();
        (1..=words.len()).any(|length| words.windows(length).any(|run| own.contains(&run.concat())))
    };
    let holders = &lineage.provenance.licence_holders;
    holders.first().filter(|_| !holders.iter().any(is_own)).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use OriginKind::{Foreign, Forked, NoSignals, Own, Template};

    use super::*;
    use crate::owner::Statements;
    use crate::owner::tests::{OWNER, STRANGER, repository};

    const AGENT: &str = "Claude <noreply@anthropic.com>";

    fn judged(lineage: &Lineage) -> (OriginKind, Option<String>) {
        let known = repository("known", Some("dev-one"), &[(OWNER, 1)]);
        let origin = judge(
            lineage,
            &Owner::infer(
                &crate::owner::Clues::of(&[known, lineage.clone()]),
                &[],
                &Statements::new(),
            ),
        );
        (origin.kind, origin.started_by)
    }

    fn licensed(holder: &str, mut lineage: Lineage) -> Lineage {
        lineage.provenance.licence_holders = vec![holder.into()];
        lineage
    }

    fn generated(mut lineage: Lineage) -> Lineage {
        lineage.first_commit.as_mut().unwrap().subject =
            "Initial commit from Create Next App".into();
        lineage
    }

    #[test]
    fn history_says_whose_a_project_is() {
        let mine = || repository("kestrel", Some("acme"), &[(OWNER, 30)]);
        for (lineage, kind, started_by) in [
            (mine(), Own, None),
            (repository("app", None, &[(OWNER, 1)]), Own, None),
            (repository("app", None, &[(AGENT, 40)]), Own, None),
            (
                repository(
                    "app",
                    Some("acme"),
                    &[(AGENT, 40), (OWNER, 1), ("renovate[bot] <bot@example.org>", 90)],
                ),
                Own,
                None,
            ),
            (repository("app", Some("acme"), &[(OWNER, 1), (STRANGER, 90)]), Own, None),
            (
                repository("lib", Some("upstream"), &[(STRANGER, 81), (OWNER, 19)]),
                Foreign,
                Some("upstream"),
            ),
            (
                repository("lib", Some("upstream"), &[(STRANGER, 60), (AGENT, 39), (OWNER, 1)]),
                Foreign,
                Some("upstream"),
            ),
            (
                repository("lib", Some("dev-one"), &[(STRANGER, 80), (OWNER, 20)]),
                Forked,
                Some("Upstream Author"),
            ),
            (licensed("Upstream Author", mine()), Forked, Some("Upstream Author")),
            (licensed("Acme, Inc.", mine()), Own, None),
            (licensed("DEV ONE and contributors", mine()), Own, None),
            (licensed("The Kestrel Authors", mine()), Own, None),
            (generated(repository("app", None, &[(OWNER, 2)])), Template, Some("Create Next App")),
            (generated(repository("app", None, &[(OWNER, 3)])), Own, None),
        ] {
            assert_eq!(judged(&lineage), (kind, started_by.map(Into::into)), "{lineage:?}");
        }
    }

    #[test]
    fn a_company_with_the_owners_surname_is_theirs() {
        let own = repository("app", None, &[("Dev Example <dev@example.com>", 9)]);
        assert_eq!(judged(&licensed("Example Software LLC", own)), (Own, None));
    }

    #[test]
    fn without_history_only_a_licence_or_a_tutorial_speaks() {
        let download =
            Lineage { name: "kestrel".into(), folder: "kestrel-main".into(), ..Lineage::default() };
        assert_eq!(judged(&download), (NoSignals, None));
        assert_eq!(judged(&licensed("Dev Öne", download.clone())), (NoSignals, None));
        assert_eq!(
            judged(&licensed("Kestrel Ltd", download.clone())),
            (Foreign, Some("Kestrel Ltd".into()))
        );
        let unread = Lineage { may_have_history: true, ..licensed("Kestrel Ltd", download) };
        assert_eq!(judged(&unread), (NoSignals, None));
    }

    #[test]
    fn with_no_owner_known_nobody_is_called_a_stranger() {
        let clone = repository("lib", Some("upstream"), &[(STRANGER, 9)]);
        assert_eq!(judge(&clone, &Owner::default()).kind, NoSignals);
    }
}
