## Asking a machine for work

actions = Actions
actions-more = More actions
rescan = Rescan
rescan-will-wait = { $machine } is offline, so the rescan will wait for it.
open = Open
open-editor = Open in editor
open-folder = Open the folder
open-folder-about = In the file manager of the machine that has it.
open-terminal = Open a terminal
open-terminal-about = In its folder, on the machine that has it.
obstacle-retired = { $machine } is retired. Reconnect it in Machines.
obstacle-no-worker = No worker has run on { $machine }, so it takes no jobs and nothing there is watched. Start one there, with the folders that hold its projects:
obstacle-old-worker = Hangar on { $machine } is too old for this. Update it there.
obstacle-old-server = The server is too old to give { $machine } jobs. Update the server.
obstacle-blocked = { $machine } does not allow this. To allow it, run there:
obstacle-offline = { $machine } is offline, so nothing can be opened there.

## How a job is going

jobs-title = Jobs
jobs-none = No machine has been asked to do anything yet.
job-other = Job
task-try-check = Try a check
task-upgrade = Upgrade { $package } to { $version }
task-build = Check the build
task-drop-branch = Delete { $branch }
task-conversations = List conversations
task-handoff = Hand a conversation off
failure-no-conversation = That conversation was not found, or nothing was said in it.
failure-too-large = The conversation is too large to hand off.
failure-format-too-new = The agent’s format is too new. Update Hangar on { $machine }.
job-dismiss = Dismiss
job-waits = Waiting for its turn…
job-waits-offline = Waiting for { $machine }, which is offline.
job-waits-retry = The last attempt did not finish. It will be tried again.
job-running = Under way…
job-progress = { $done } of { $total }
job-cancelling = Stopping…
job-cancelled = Cancelled.
job-done = Done.
job-opened = Opened with { $program } on { $machine }.
job-failed = It failed.
rescan-unchanged = Done. Nothing had changed.
rescan-changed = Done: { $changes }.
rescan-added =
    { $count ->
        [one] { $count } checkout added
       *[other] { $count } checkouts added
    }
rescan-updated =
    { $count ->
        [one] { $count } checkout updated
       *[other] { $count } checkouts updated
    }
rescan-missing =
    { $count ->
        [one] { $count } checkout not found
       *[other] { $count } checkouts not found
    }
failure-outside-roots = The folder is outside those that { $machine } watches. Add it to them there.
failure-folder-unavailable = The folder is not there, or cannot be read. Check its drive and its permissions.
failure-no-program = No program for this could be started on { $machine }.
failure-worker-lost = { $machine } stopped answering before it had finished. Try again.
failure-expired = { $machine } did not take it in time. Try again once it is online.
