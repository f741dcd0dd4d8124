//! Commits, unpushed work, remotes and the kinds of repository.

use hangar_api::git::{GitFacts, Upstream};
use hangar_api::risk::{Backup, RiskKind};

use crate::sandbox::{Folder, Sandbox, succeed};

fn unpushed_branches(facts: &GitFacts) -> Vec<(Option<&str>, u32)> {
    facts.unpushed_branches.iter().map(|it| (it.name.as_deref(), it.commits)).collect()
}

#[test]
fn a_pushed_repository_is_backed_up() {
    let sandbox = Sandbox::new();
    let repository = sandbox.pushed("kestrel");
    let facts = repository.agrees_with_git();
    assert_eq!(facts.head, Some(repository.git("rev-parse HEAD")));
    assert_eq!(facts.root_commit.map(|commit| commit.id), facts.head);
    assert_eq!(facts.email.as_deref(), Some("dev@example.com"));
    assert_eq!(facts.remote.as_deref(), sandbox.home.path.join("kestrel.git").to_str());
    let project = repository.project();
    assert_eq!((project.backup, project.modified_at), (Backup::Pushed, None));
}

/// Leaves work on two branches, in a detached worktree and in a stash, and falls behind.
fn scatter_work(repository: &Folder) {
    repository.commit().git("push; reset --hard HEAD~; switch -c idea");
    repository.commit().commit().git("switch main; worktree add --detach ../spike");
    repository.commit().folder("../spike").commit();
    repository.write("a.txt", "stashed").git("stash");
    repository.write("b.txt", "edited").touch("new");
}

fn finds_scattered_work(repository: &Folder) {
    let facts = repository.agrees_with_git();
    assert_eq!(unpushed_branches(&facts), [(Some("main"), 1), (Some("idea"), 2), (None, 1)]);
    let upstream = Upstream { name: "origin/main".into(), ahead: Some(1), behind: Some(1) };
    assert_eq!((facts.upstream, facts.stashes), (Some(upstream), Some(1)));
}

#[test]
fn unpushed_work_is_found_wherever_it_is() {
    for flags in ["", "--object-format=sha256"] {
        let sandbox = Sandbox::new();
        let repository = sandbox.pushed_with("kestrel", flags);
        scatter_work(&repository);
        finds_scattered_work(&repository);
        repository.git("gc");
        finds_scattered_work(&repository);

        let spike = sandbox.code.folder("spike").agrees_with_git();
        assert_eq!((spike.worktree_of.as_deref(), spike.branch), (repository.path.to_str(), None));
        assert_eq!(spike.remote, repository.agrees_with_git().remote);
    }
}

#[test]
fn a_reftable_is_read_through_git_if_git_can() {
    let sandbox = Sandbox::new();
    if sandbox.home.try_git("init --ref-format=reftable probe").status.success() {
        let repository = sandbox.pushed_with("kestrel", "--ref-format=reftable");
        scatter_work(&repository);
        finds_scattered_work(&repository);
        sandbox.code.folder("spike").agrees_with_git();
        sandbox.home.folder("probe").touch("new").has_status(0, 1);
    } else {
        let repository = sandbox.repository("kestrel");
        repository
            .git("config core.repositoryFormatVersion 1; config extensions.refStorage reftable");
        let project = repository.project();
        assert_eq!(project.git.unwrap().commits, None);
        assert!(project.problems[0].message.contains("2.45"));
    }
}

#[test]
fn branches_without_commits() {
    let sandbox = Sandbox::new();
    let unborn = sandbox.code.folder("unborn");
    unborn.touch("staged loose").git("init; add staged");
    unborn.has_status(1, 1);
    let project = unborn.project();
    assert_eq!((project.risks[0].kind, project.risks[0].count), (RiskKind::NoCommits, Some(2)));
    assert!(project.modified_at.is_some());

    let orphan = sandbox.repository("orphan");
    orphan.git("checkout --orphan pages");
    let facts = orphan.agrees_with_git();
    assert_eq!((facts.commits, facts.unpushed), (Some(0), Some(1)));
    assert_eq!(facts.branch.as_deref(), Some("pages"));
}

#[test]
fn every_kind_of_clone() {
    let sandbox = Sandbox::new();
    let origin = sandbox.repository("origin");
    origin.write("a.txt", "second").commit().git("config uploadpack.allowFilter true");
    let address = format!("file://{}", origin.path.display());
    for (name, flags, source) in [
        ("shallow", "--depth 1", address.as_str()),
        ("blobless", "--filter=blob:none", &address),
        ("treeless", "--filter=tree:0", &address),
        ("borrowing", "--shared", "origin"),
        ("separate", "--separate-git-dir ../separate.git", "origin"),
    ] {
        succeed(sandbox.code.command(&format!("clone {flags}")).args([source, name]));
        let clone = sandbox.code.folder(name);
        let facts = clone.commit().write("b.txt", "edited").agrees_with_git();
        assert_eq!((facts.unpushed, facts.worktree_of), (Some(1), None), "{name}");
        assert_eq!([facts.shallow, facts.root_commit.is_none()], [name == "shallow"; 2]);
    }
}

#[test]
fn wrong_clocks_change_no_count() {
    let sandbox = Sandbox::new();
    let repository = sandbox.pushed("kestrel");
    repository.commit_at(4_000_000_000, "From the future").git("branch old");
    for second in 0..10 {
        repository.commit_at(1_000_000 - second, "From the past");
    }
    repository.git("push origin main:elsewhere; reset --hard old");
    // The remote has all of `main`, behind commits whose dates would end a walk by date.
    let facts = repository.commit_at(1_700_000_000, "Today").project().git.unwrap();
    assert_eq!((facts.commits, facts.unpushed), (Some(3), Some(1)));
    assert_eq!(facts.activity.unwrap().last_week.to_string(), "2023-11-13");
}

#[test]
fn a_commit_from_before_1970() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("apollo");
    let (tree, who) = (repository.git("write-tree"), "Dev <dev@example.com> -14182940 +0000");
    sandbox.home.write("object", format!("tree {tree}\nauthor {who}\ncommitter {who}\n\nLand\n"));
    let id = repository.git("hash-object -t commit -w --literally ../../object");
    repository.git(&format!("update-ref HEAD {id}"));
    let at = repository.agrees_with_git().last_commit_at.unwrap();
    assert_eq!(at.to_string(), "1969-07-20T20:17:40Z");
}

#[test]
fn the_log_is_in_gits_order_with_authors_and_agents() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    for number in 0..12 {
        let signed =
            "Signed\n\nCo-Authored-By: Claude <noreply@anthropic.com>\n\nMade-with: Cursor";
        repository.git("switch -C side");
        repository.commit_at(2_000_000_000 + number, if number < 2 { signed } else { "Side" });
        repository.git("switch main; -c user.email=ANA@example.com merge --no-ff side -m Merge");
    }
    repository.git("-c user.email=noreply@anthropic.com commit --allow-empty -m Authored");
    let facts = repository.agrees_with_git();
    let ids: Vec<_> = facts.recent_commits.iter().map(|commit| commit.id.as_str()).collect();
    assert_eq!(ids.join("\n"), repository.git("log -20 --format=%H"));
    let agents: Vec<_> = facts.agents.iter().map(|it| (it.id.as_str(), it.commits)).collect();
    assert_eq!((agents, facts.agent_commits), (vec![("claude", 3), ("cursor", 2)], Some(3)));
    let authors: Vec<_> = facts
        .authors
        .iter()
        .map(|it| (it.email.as_str(), it.commits, it.agent.is_some()))
        .collect();
    assert_eq!(
        authors,
        [
            ("dev@example.com", 13, false),
            ("ana@example.com", 12, false),
            ("noreply@anthropic.com", 1, true)
        ]
    );
}

#[test]
fn the_main_remote_is_shown_without_credentials() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git("config --global remote.origin.prune true");
    assert_eq!(repository.agrees_with_git().remotes, Some(0));
    repository.git(
        "config url.https://dev:hunter2@example.com/.insteadOf ex:; \
         remote add work ex:dev/kestrel.git; remote add archive git@example.com:old/kestrel; \
         config branch.main.remote work; config branch.main.merge refs/heads/main",
    );
    let facts = repository.agrees_with_git();
    assert_eq!(facts.remote.as_deref(), Some("https://example.com/dev/kestrel"));
    assert_eq!((facts.remote_name.as_deref(), facts.remotes), (Some("work"), Some(2)));
    assert_eq!(
        facts.upstream,
        Some(Upstream { name: "work/main".into(), ahead: None, behind: None })
    );
}

#[test]
fn a_folder_inside_a_repository_has_its_own_status_and_last_commit() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.write(".gitignore", "*.log").touch("apps/site/package.json apps/site/main.js");
    repository
        .commit_at(2_000_000_000, "Add the site")
        .touch("other")
        .commit_at(2_100_000_000, "Other");
    repository.write("a.txt", "outside").touch("outside apps/site/new apps/site/run.log");
    repository.write("apps/site/main.js", "inside").touch("apps/site-old/new").git("add a.txt");
    let site = repository.folder("apps/site");
    site.has_status(1, 1);
    let facts = site.agrees_with_git();
    assert_eq!(facts.inner_path, "apps/site");
    assert_eq!(facts.last_commit_at.unwrap().as_second(), 2_000_000_000);
    assert_eq!(site.project().files.unwrap().count, 3);
}

#[test]
fn two_scans_give_the_same_bytes_and_write_nothing() {
    let sandbox = Sandbox::new();
    let repository = sandbox.pushed("kestrel");
    scatter_work(&repository);
    repository.backdate("a.txt");
    let index = || std::fs::read(repository.path.join(".git/index")).unwrap();
    let scan = || serde_json::to_string(&sandbox.code.scan().projects).unwrap();
    let before = index();
    assert_eq!(scan(), scan());
    assert_eq!(index(), before);
}
