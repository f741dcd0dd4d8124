## What may be read

consent-tab = Histories
consent-title = What Hangar may read, in all projects
consent-about = Receipts, read from an agent’s own history, show whether your notes arrived. Activity shows what it did. Until you allow it, only the size of its files is measured.
consent-project-title = What Hangar may read in this project
consent-project-about = Receipts, read from an agent’s own history, show whether your notes arrived. Activity shows what it did. A choice here beats the one for all projects.
consent-see-all = All projects
consent-for-all = For all projects: { $level }
consent-size = { $size } in { $files } on { $machine }
consent-no-history = No machine has reported a history.
consent-since = Allowed since { $date }
consent-not-allowed = May not be read
consent-except = Own setting:
level-follow = As for all
level-off = Off
level-receipts = Receipts only
level-activity = Receipts and activity
level-label-all = What is read of { $agent } in all projects
level-label-project = What is read of { $agent } in this project
consent-allow = Allow
consent-allow-all = Allow every agent
consent-follow = Follow the setting for all
consent-turn-off = Turn off
consent-question-all = Read the history of { $agent } in all projects?
consent-question-project = Read the history of { $agent } in { $project }?
consent-off-all = Turn off reading for { $agent }?
consent-off-project = Turn off reading for { $agent } in { $project }?
consent-off-effect = Nothing more is read. The agent still gets your approved memory, but its arrival cannot be checked.
consent-own-stay = Projects with a setting of their own keep it.
consent-revoke-for = Revoke the reading of { $agent }
consent-revoke-question = Stop reading the history of { $agent } everywhere?
consent-revoke-effect = It stops at once, on every machine and in every project, whatever its own setting. Your approved memory stays.

## The notices. Their numbers are stored as what the owner agreed to.

notice-title = Notice { $number }: { $level }
notice-read = Read
notice-read-text = The worker on each machine opens the agent’s session history there, read-only, from now on.
notice-sent = Sent to your server
notice-sent-session = The session’s id, the agent’s version, and when sessions start, compact and end
notice-sent-receipts = The ids and hashes of the Hangar memory that it finds
notice-sent-paths = Which project files were read or edited, as paths only
notice-sent-commands = The kind of each command, such as build or test, but never the command
notice-sent-results = Test results as counts, and tool failures
notice-sent-commits = The ids of commits, which credits them to the agent
notice-never = Never sent
notice-never-text = Any text: prompts, replies, code or output.
notice-cost = Cost
notice-cost-text = None. No model is called.
notice-kept = Kept
notice-kept-text = What happened in a session, for 90 days. Receipts, and which agent made a commit, have no end date. Revoking deletes nothing.
notice-revoke = To stop
notice-revoke-text = Revoke it under Agents, Histories. It stops at once, and your approved memory stays.

## Older history

backfill = Read older history
backfill-about = Sessions from before you allowed it are read only on request, and only for what is allowed now. You see how much there is first. Days are in UTC.
backfill-machine = Machine
backfill-from = First day
backfill-until = Last day
backfill-project = Project
backfill-all-projects = All that may be read
backfill-preview = Preview
backfill-confirm =
    { $count ->
        [one] Read { $count } session
       *[other] Read { $count } sessions
    }
backfill-nothing = There is no session to read in those days.
backfill-planned =
    { $count ->
        [one] { $count } session, { $size }. Model calls: { $calls }.
       *[other] { $count } sessions, { $size }. Model calls: { $calls }.
    }
backfill-done =
    { $count ->
        [one] Read { $count } session, { $size }. Events found: { $facts }.
       *[other] Read { $count } sessions, { $size }. Events found: { $facts }.
    }
task-backfill-preview = Measure older history of { $agent }
task-backfill = Read older history of { $agent }
