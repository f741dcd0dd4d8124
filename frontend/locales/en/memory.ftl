## The Inbox

inbox-title = Inbox
inbox-about = No agent gets a note from here until you approve it.
inbox-empty = Nothing is waiting
inbox-empty-about = When an agent proposes a note, an upgrade leaves a branch, or a check fails, it waits here for you.
inbox-gone = That note is no longer waiting.
inbox-all-projects = All projects
inbox-key-next = Next
inbox-key-previous = Previous
nav-waiting =
    { $count ->
        [one] { $count } thing is waiting for you
       *[other] { $count } things are waiting for you
    }
nav-proposals =
    { $count ->
        [one] { $count } note is waiting in the Inbox
       *[other] { $count } notes are waiting in the Inbox
    }
proposal-approve = Approve
proposal-edit = Edit, then approve
proposal-make-room = Make room…
proposal-everywhere = This one is for all your projects.
proposal-similar = Similar notes
proposal-replace = Replace
proposal-replace-label = Replace “{ $text }” with this proposal
memory-edit = Edit
memory-discard = Discard
memory-undo = Undo
agent-on-machine = { $agent } on { $machine }

## Notes

notes-current = Approved
notes-past = Past
notes-empty = No notes yet
notes-empty-about = A note is a short rule that every agent gets in this project. Write one, or approve an agent’s.
notes-no-past = No past notes
notes-no-past-about = Notes that you replace, discard, withdraw or purge are listed here.
note-proposed = Proposed
note-approved = Approved
note-superseded = Replaced
note-discarded = Discarded
note-challenged = Set aside
note-withdrawn = Withdrawn
note-purged = Purged
commitment = Commitment
note-expired = Expired
note-everywhere = All projects
note-unverified = No agent gets it: the audit log has no such approval. Edit and save it to approve it anew.
note-by-agent = Proposed by { $agent }
note-by-owner = Written by you
note-wakes = only for
note-until = until { $day }
note-write = Write a note
note-edit = Edit the note
note-text = Note
note-length = { $used } of { $most } characters
note-place = Only for this path (optional)
note-last-day = Last day (optional)
note-for-all = For all my projects
note-replaces = In place of
note-replaces-none = No other note
note-history = History
note-predecessors = It took the place of
note-undo-last = Undo the last change
note-discard-question = Discard this note?
note-discard-effect = Agents stop getting it. It stays under Past, where you can undo this.
room-characters = { $used } / { $most } characters
room-sleeping = { $used } / { $most } notes with a path
room-title = Room for notes
room-project = This project
room-about = Every agent gets the notes without a path, so their length is limited. One with a path takes a slot instead.
room-taken = Room taken: { $usage }

## The journal

tab-journal = Journal
journal-search = Search the journal
journal-search-hint = Words or “a phrase”
journal-empty = The journal is empty
journal-empty-about = Connected agents write here what they did, for you and for each other.
journal-no-match = No entry matches
journal-no-match-about = Words are matched whole, and all must occur.
entry-kind = Kind
entry-any-kind = Any kind
entry-change = Change
entry-decision = Decision
entry-note = Remark
entry-blocker = Blocker
entry-details = Details

## Tasks

tab-tasks = Tasks
tasks-unfinished = Unfinished
tasks-closed = Closed
tasks-empty = No unfinished tasks
tasks-none-closed = No closed tasks
tasks-empty-about = You and your agents can add tasks. An agent claims one before it starts.
task-add = Add a task
task-edit = Edit the task
task-title = Title
task-description = Description
task-description-hint = What an agent needs to know to do it
task-result = Result
task-open = Open
task-held = Held by { $agent }
task-done = Done
task-done-by = Done by { $agent }
task-discarded = Discarded
task-by-agent = Added by { $agent }
task-by-owner = Added by you
task-finish = Mark done
task-release = Release
task-reopen = Reopen

## The audit log

audit-title = Audit log
audit-about = Your decisions and refused tokens. Each row is sealed with the one before it.
audit-empty = Nothing has been decided yet
audit-empty-about = The first note that you approve or write starts the log.
audit-verify = Verify
audit-sound =
    { $count ->
        [one] The chain is sound: { $count } row.
       *[other] The chain is sound: { $count } rows.
    }
audit-unanchored = The ledger outside the database may lack rows, whose loss would not show.
audit-altered = Row { $row } was altered. Review your notes.
audit-missing = Row { $row } is missing. Review your notes.
audit-reordered = Row { $row } is out of order. Review your notes.
audit-cut-off = The log was cut off from row { $row } on, by an edit or by restoring a backup. Review your notes.
audit-note = The note { $id } is marked approved, and no row says so. No agent gets it.
audit-decision = The decision { $id } is marked active, and no row says so. No agent gets it.
audit-commitment = The commitment { $id } is marked open, and no row says so. No agent gets it.
audit-approve = Approved
audit-reject = Rejected
audit-write = Written
audit-change = Changed
audit-supersede = Replaced
audit-discard = Discarded
audit-undo = Undone
audit-decision-write = Decision written
audit-decision-revise = Decision revised
audit-decision-dismiss = Decision dismissed
audit-decision-restore = Decision restored
audit-note-challenge = Set aside
audit-note-import = Imported
audit-check-add = Check added
audit-check-change = Check changed
audit-check-remove = Check removed
audit-incident-judge = Incident judged
audit-commitment-write = Commitment written
audit-commitment-fulfil = Commitment fulfilled
audit-commitment-cancel = Commitment called off
audit-memory-withdraw = Withdrawal
audit-memory-purge = Purge
audit-memory-import = Memory imported
audit-memory-reconcile = Quarantine ended
audit-quota-change = Limits changed
audit-restored = Backup restored
audit-consent-allow = Reading allowed
audit-consent-revoke = Reading revoked
audit-consent-inherit = Reading set as for all projects
audit-list = Looked at the proposals
audit-unknown-token = Unknown token refused
audit-wrong-role = Refused for its role
