## A project's sessions

sessions-empty = No sessions yet
sessions-not-read = Hangar reads no agent’s history in this project. Allow it, and each session shows here.
sessions-awaited = Start an agent in this project, on a machine whose worker is running, and its session shows here.
sessions-see-setup = Choose what may be read
session-about = This is all that Hangar keeps of the session. Its text never left the machine.
agent-version = version { $version }
agent-version-unknown = version unknown
tally-none = No activity recorded
tally-reads =
    { $count ->
        [one] { $count } read
       *[other] { $count } reads
    }
tally-edits =
    { $count ->
        [one] { $count } edit
       *[other] { $count } edits
    }
tally-commands =
    { $count ->
        [one] { $count } command
       *[other] { $count } commands
    }
tally-passed =
    { $count ->
        [one] { $count } test run passed
       *[other] { $count } test runs passed
    }
tally-failed =
    { $count ->
        [one] { $count } test run failed
       *[other] { $count } test runs failed
    }
tally-failures =
    { $count ->
        [one] { $count } tool failure
       *[other] { $count } tool failures
    }
tally-gaps =
    { $count ->
        [one] { $count } record too long to read
       *[other] { $count } records too long to read
    }

## What happened in one

did-read = Read
did-search = Searched
did-create = Created
did-edit = Edited
did-outside = Something outside the project
did-tests-pass = The tests passed
did-tests-fail = The tests failed
did-tests-end = The tests ended, with no known result
did-fail = A tool failed
did-interrupt = A tool was interrupted
did-commit = Made a commit
did-receive = Got Hangar’s memory
did-gap = A record of { $size } was too long to read
tests-passed = { $count } passed
tests-failed = { $count } failed
tests-skipped = { $count } skipped
ran-build = Ran a build
ran-test = Ran tests
ran-lint = Ran a linter
ran-typecheck = Checked types
ran-install = Installed packages
ran-git = Ran git
ran-program = Ran a program
ran-format = Ran a formatter
ran-other = Ran a command
stage-start = The session started
stage-resume = The session was resumed
stage-compact = The session was compacted
stage-end = The session ended
stage-subagent-start = A subagent started
stage-subagent-stop = A subagent finished
