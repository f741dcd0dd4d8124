## Asking every machine

filter-project = Project
filter-any-project = Any project
operators-only = For operators only
ask-an-operator = An operator can ask the machines for it here.
not-checked = Not checked yet
unchecked-checkouts =
    { $count ->
        [one] { $count } checkout has not been checked.
       *[other] { $count } checkouts have not been checked.
    }
inquiry-running = Asking your machines…
inquiry-unanswered = Not fully answered
inquiry-unable =
    { $count ->
        [one] { $machines } cannot answer now
       *[other] { $machines } cannot answer now
    }
inquiry-offline = { $machine } is offline. Switch it on, or run “hangar watch” there, then ask again.
answer-partial = Part of it could not be read
task-search = Search the code
task-secrets = Check files for secrets
task-secrets-history = Check history for secrets
task-disk = Measure disk use
task-assets = Check for unused assets
task-hidden-work = Look for work that git does not show
job-examined =
    { $count ->
        [one] Looked at { $count } checkout.
       *[other] Looked at { $count } checkouts.
    }
job-unreached =
    { $count ->
        [one] { $count } checkout was not reached. Check that its drive is there, and that the machine watches its folder:
       *[other] { $count } checkouts were not reached. Check that their drives are there, and that the machine watches their folders:
    }

## What was left unread

skipped = Skipped: { $reasons }
skip-binary = binary
skip-too-large = too large
skip-long-line = very long lines
skip-vendored = vendored
skip-lockfile = lockfiles
skip-link = links
skip-unreadable = unreadable
skip-placeholder = only in the cloud
skip-not-fetched = not fetched
skip-platform-owned = in platform folders
skip-over-budget = past the limit
skip-other = another reason
