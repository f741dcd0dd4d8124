## The list

runs-title = Runs
runs-about = Upgrades and build checks, tried on a copy of a project’s last commit.
runs-waiting = Update proposals that wait
runs-waiting-about = Each is a branch, to merge or discard. Nothing has been pushed.
runs-all = All runs
runs-all-about = Newest first. A checkout’s last 50 are kept.
runs-none = Nothing has been run yet
runs-none-about = An operator can try an upgrade beside any outdated or vulnerable package, and check the build on a project’s page.
runs-see-outdated = See outdated packages
brief-updates =
    { $count ->
        [one] { $count } update proposal waits
       *[other] { $count } update proposals wait
    }

## A run

run-build = Build check
run-gone = No run has this number. Old ones are not kept.
run-base = from commit { $commit }
run-seconds = { $seconds } s
run-minutes = { $minutes } min { $seconds } s
run-no-result = Ended without a verdict.
run-no-result-title = It ended without a verdict
run-no-result-yet = No verdict yet
run-left-branch = It left a branch to review.
run-did-not-pass = It did not pass.
run-changed-nothing = It changed nothing.
run-warning-dirty = Uncommitted changes were not part of it.
run-warning-fresh = The version is under three days old.
run-warning-old-elsewhere = The old version stays in use elsewhere in the project.
run-warning-not-exercised = The tests run without this package, so they say nothing of it.
run-warning-stale-lock = Installing changed the lockfile, so the committed one is out of step.
run-warning-other-version = The package manager chose a later version than was asked for.
run-clears = Advisories that it clears
run-would-clear = Advisories that it would clear
run-patch = Patch
run-patch-cut = The patch is too long to show whole, so its end is left out.

## Its proposal

run-proposal = Proposal
run-waiting = Waiting
run-applied = Applied
run-superseded = Superseded
run-discarded = Discarded
run-merge = Read the patch. To merge it, run this on { $machine }:
run-applied-about = The project no longer has the version that this started from.
run-superseded-about = A later proposal is for the same package.
run-discarded-about = It no longer waits for you.
run-branch-stayed = It no longer waits for you, but its branch was not deleted on { $machine }.
run-discard = Discard
run-discard-question = Discard this proposal?
run-discard-effect = The branch { $branch } is deleted on { $machine }, unless it is checked out or has new commits.

## Its steps

run-steps = Steps
run-baseline = Without the upgrade
run-baseline-about = The untouched commit was run too, to see whether it had failed before.
step-copy = Copy the last commit
step-provide = Get the tools
step-resolve = Lock the new version
step-install = Install
step-prepare = Run install scripts
step-test = Test
step-build = Build
step-other = Step
step-running = running
step-passed = passed
step-exited = exit code { $code }
step-killed = killed
step-timed-out = timed out
step-stopped = stopped
step-log = Log: { $step }
step-silent = No output.

## Isolation

isolation = Isolation
isolation-container = Container
isolation-container-about = It sees only the copy, and has no network while it tests or builds.
isolation-hardened = Hardened
isolation-hardened-about = The system’s sandbox, with a throwaway home and few variables. The network stays open.
isolation-local = Local
isolation-local-about = No protection: the code can reach whatever you can.
isolation-strict = Never less
isolation-strict-on = If this level cannot be had, the run fails.
isolation-strict-off = If this level cannot be had, the run goes on at a lower one, and says so.
isolation-lowered = { $level }, not { $asked }
isolation-partial = { $level }, in part
isolation-downgrade = Not isolated as “{ $level }”: { $cause }.
isolation-no-engine = no container engine answers
isolation-no-image = its image is not there
isolation-container-failed = no container could be started
isolation-no-sandbox = the system has no sandbox program
isolation-sandbox-failed = the sandbox could not be started
isolation-failed-network = The container’s network was not cut.
isolation-failed-root = The container’s root was not read-only.
isolation-failed-capabilities = The container kept some capabilities.
isolation-failed-memory = The container’s memory was not limited.
isolation-failed-processes = The container’s processes were not limited.

## Starting one

upgrade = Upgrade
upgrade-in = Upgrade { $package } in { $project }
upgrade-everywhere = Upgrade in every project
upgrade-title = Upgrade { $package }
upgrade-everywhere-title = Upgrade { $package } in every project
upgrade-about = Hangar installs it on a copy of the last commit, runs the tests and leaves a branch. Your files are not touched, and nothing is pushed.
upgrade-start = Try it
upgrade-anyway = Try anyway
upgrade-now-queued = Queued
upgrade-queued =
    { $count ->
        [one] { $count } run queued
       *[other] { $count } runs queued
    }
upgrade-skipped =
    { $count ->
        [one] { $count } project skipped
       *[other] { $count } projects skipped
    }
target-version = Version
target-fix = The fix: the lowest that clears the most advisories.
target-each-fix = The fix for each project
target-each-fix-about = A project with no advisory to fix gets the latest.
target-latest = The latest.
target-same = The same again, even if it is very new or has failed.
target-typed = Another version
target-exact = An exact version, such as 1.2.3
build-title = Build
build-about = Hangar installs and builds a copy of the last commit. Your files are not touched.
build-start = Check
build-never = Whether it builds has not been checked.
build-excerpt = The end of the step that failed
build-see-runs = Its runs

## Verdicts

run-verdict-verified = Verified
run-verdict-verified-about = It installs, and the project’s tests pass.
run-verdict-unverified = Unverified
run-verdict-unverified-about = It installs, but no test was run with it.
run-verdict-broken-by-upgrade = Broken by the upgrade
run-verdict-broken-by-upgrade-about = It fails with the upgrade, and not without.
run-verdict-broken-before = Broken before
run-verdict-broken-before-about = It fails without the upgrade too, so that is not blamed.
run-verdict-up-to-date = Up to date
run-verdict-up-to-date-about = The project has that version, or a later one.
run-verdict-held-back = Held back
run-verdict-held-back-about = Another package, or an override, keeps the old version in place.
run-verdict-too-fresh = Too new
run-verdict-too-fresh-about = The version is under three days old. A hijacked release is mostly withdrawn within days.
run-verdict-failed-earlier = Failed earlier
run-verdict-failed-earlier-about = This upgrade broke the project already.
run-verdict-no-target = No version
run-verdict-no-target-about = No version to go to is known. Type one.
run-verdict-not-used = Not used
run-verdict-not-used-about = The last commit does not use the package.
run-verdict-unsupported = Not supported
run-verdict-unsupported-about = Hangar cannot make this change.
run-verdict-no-git = No git
run-verdict-no-git-about = A run starts from the last commit, and this folder has none.
run-verdict-no-toolchain = No toolchain
run-verdict-no-toolchain-about = A program that it needs is not installed.
run-verdict-no-isolation = No isolation
run-verdict-no-isolation-about = The level that was insisted on cannot be had. Ask for a lower one.
run-verdict-builds = Builds
run-verdict-builds-about = The last commit installs and builds.
run-verdict-build-failed = Does not build
run-verdict-build-failed-about = The last commit fails to install or to build.
run-verdict-no-build = No build
run-verdict-no-build-about = The project has no build that Hangar can run.
run-verdict-fault = Not run
run-verdict-fault-about = The machine could not do it.
run-verdict-other = Ended
run-verdict-other-about = A newer Hangar knows how.
