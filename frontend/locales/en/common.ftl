## Words that every screen uses

loading = Loading
unknown = Unknown
just-now = just now
cancel = Cancel
save = Save
at-least = at least { $count }
confidence = { $share } confidence
close = Close
retry = Try again
download = Download
copy = Copy
copied = Copied
copy-blocked = Copy it by hand
show-more = Show more
shown-of-total = { $shown } of { $total }
and-more = and { $count } more
commits =
    { $count ->
        [one] { $count } commit
       *[other] { $count } commits
    }
commits-unknown = commits not counted
files =
    { $count ->
        [one] { $count } file
       *[other] { $count } files
    }
files-at-least = at least { $count } files
files-unknown = files not counted
scanned = scanned { $when }

## Navigation

skip-to-content = Skip to content
nav-label = Main
nav-find = Find
nav-more = More
nav-code = Code
nav-tidying = Tidying
nav-agents = Memory and agents
nav-setup = Setup
server-away = The server is not answering. Trying again…
nav-unbacked =
    { $count ->
        [one] { $count } project has unbacked work
       *[other] { $count } projects have unbacked work
    }
palette-label = Find a project or screen
palette-results = Results
palette-screens = Screens
palette-nothing = Nothing matches “{ $text }”.
palette-key-move = Move
palette-key-open = Open
not-found-title = Nothing here
not-found-page = No page has this address.
not-found-project = The catalog has no project “{ $slug }”.
not-found-back = Go to Projects

## Errors

error-title = This could not be loaded
error-unreachable = The server did not answer. Check your connection, and that Hangar is running.
error-unexpected = The server’s reply was not understood. Reload the page, in case Hangar was updated.
error-invalid-input = The server did not accept that. Correct it and try again.
error-unauthenticated = This browser is no longer signed in. Sign in again.
error-invalid-code = That code is wrong, used or expired. Get a new one.
error-wrong-role = Your role does not allow this. Sign in as an operator.
error-cross-site = The request seemed to come from another site. Open Hangar at its own address.
error-not-found = It no longer exists. Reload the page.
error-label-taken = Another token has that name. Choose a different one.
error-not-done = That was not done
error-name-taken = Another machine has that name. Choose a different one.
error-class-blocked = That machine does not allow this kind of job. Machines shows the command that allows it.
error-no-worker = That machine is not in touch. Switch it on, or run “hangar watch” there.
error-update-needed = The machine and the server run versions that are too far apart. Update the older one.
error-stale-revision = It changed while you were looking, so nothing was done. Read it again.
error-notes-full = The notes that agents always get have no room for it. Shorten it, limit it to a path, or replace another.
error-sleeping-notes-full = There is no room for another note with a path. Replace or discard one.
error-queue-full = As many proposals wait for this project as may. Decide on one first.
error-invalid-check = That check or condition cannot be used. Correct it and try again.
error-stale-plan = The preview is out of date, so nothing was deleted. Read the new one, and confirm again.
error-quota-full = Memory takes all the room that it may. Raise its limit under Storage, or purge something.
error-quarantined = Memory is in quarantine. The notice at the top of the page leads to the way out.
error-consent-required = Hangar may not read that agent’s history there. Allow it first, under Agents.
error-conflict = That cannot be done as things stand now. Look again, in case something has just changed.
error-too-many-attempts = Too many wrong codes came from this address. Wait a few minutes, then try again.
error-too-large = That is too large for the server. Shorten it.
error-database-unavailable = The server cannot reach its database. Try again in a moment.
error-internal = Something failed on the server. Its log has the cause.

## Settings

settings-title = Settings
settings-browser = This browser
settings-browser-about = These choices stay on this device.
settings-language = Language
settings-theme = Theme
settings-signed-in = Signed in · { $role }
theme-system = System
theme-light = Light
theme-dark = Dark

## What a scan could not read

problem-unreadable-folder = Unreadable folder
problem-unreadable-file = Unreadable file
problem-malformed-file = Malformed file
problem-stale-lockfile = Lockfile out of date
problem-unreadable-repository = Unreadable repository
problem-symlink-loop = Loop of links
problem-over-limit = Over a limit
problem-other = Not read
