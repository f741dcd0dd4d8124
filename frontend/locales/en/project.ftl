## A project's page

tabs-label = Project
tab-overview = Overview
tab-activity = Activity
description-from = From { $file }
touched = Touched { $when }
open-remote = Open remote
languages-title = Languages
languages-other = Others
languages-none = No source code was recognised.
languages-unknown = Unknown: the files could not be listed.
problems-title = Problems
problems-note = Whatever could not be read is shown as unknown.

## Activity

weeks-title = Commits per week
weeks-busiest = busiest week: { $count }
weeks-no-git = This folder has no repository, so it has no history.
weeks-no-commits = The repository has no commits yet.
weeks-unknown = Unknown: the history was not read.
commits-in-weeks =
    { $count ->
        [one] { $count } commit in the last { $weeks } weeks
       *[other] { $count } commits in the last { $weeks } weeks
    }
week-commits =
    { $count ->
        [one] Week of { $date }: { $count } commit
       *[other] Week of { $date }: { $count } commits
    }
shallow-note = This is a shallow clone: counts cover only the history that was fetched.
see-activity = See all activity
commits-title = Recent commits
agents-title = Commits per agent
agents-share =
    { $total ->
        [one] Agents made { $share } of { $total } commit
       *[other] Agents made { $share } of { $total } commits
    }
agents-none =
    { $total ->
        [one] No agent signed its one commit.
       *[other] No agent signed any of its { $total } commits.
    }
agents-unsigned = Unsigned
agents-unsigned-note = An agent is known by its signature or from its history. Unsigned does not mean human: it may leave neither.
commit-credited = { $agent }, from its history
commit-credited-about = It is unsigned, but the agent’s own history shows that it made it.
authors-title = Authors
authors-note = Up to 50 authors, of the last 2,000 commits.
history-title = Scan history
history-scan = Scan
history-unpushed = Unpushed
history-uncommitted = Uncommitted
history-untracked = Untracked
history-note = Only scans that found a change are listed. In the catalog since { $date }.

## Repository

repository-title = Repository
fact-remote = Remote
fact-no-remote = None
fact-branch = Branch
fact-upstream = Upstream
fact-inner-path = Folder inside it
fact-commits = Commits
fact-first-commit = First commit
fact-last-commit = Last commit
fact-stashes = Stashes
fact-email = Commits as
detached-at = Detached at { $commit }
upstream-level = level, as last fetched
upstream-distance = { $ahead } ahead, { $behind } behind

## Checkouts

checkouts-title = Checkouts
checkout-live = Live
checkout-live-note = This page shows the facts of this checkout.
checkout-missing = Missing
checkout-missing-since = Not found since { $date }. These are its last known facts.
checkout-worktree = Worktree
checkout-worktree-of = A worktree of { $path }
checkout-shallow = Shallow
checkout-git-skipped = Git not read
