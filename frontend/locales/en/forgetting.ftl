## Withdrawing and purging

forget-title = Withdraw or purge
forget-button = Withdraw or purge…
forget-label = Withdraw or purge “{ $name }”
forget-confirm = { $verb } for good
forget-versions = Its earlier and later versions too
forget-nothing = There is nothing left to do this to.
forget-covers = It covers
forget-retains = Left as it is
forget-beyond = Out of Hangar’s reach
forget-project = Forget this project’s memory
forget-project-about = Its notes, decisions, commitments, tasks, journal and sessions. The project stays in the catalog. You see a preview first.
forget-project-name = All the memory of { $project }
forget-source = Forget what was read…
forget-source-label = Forget what was read from { $agent }
forget-source-name = All that was read from the histories of { $agent }
withdraw = Withdraw
withdraw-effect = No agent or export gets it again. Its text stays in the database. This cannot be undone.
purge = Purge
purge-effect = No agent or export gets it again, and its text is erased from the database. This cannot be undone.
text-purged = Its text was purged.
item-entry = Journal entry
item-task = Task
item-session = Session
retained-version = It is another version.
retained-same-words = It has the same words, and was written separately.
retained-all-projects = It now holds for all your projects.
retained-other = Something else relies on it.
beyond-delivered =
    { $count ->
        [one] It was given to an agent once, and may be in that agent’s context and history.
       *[other] It was given to agents { $count } times, and may be in their contexts and histories.
    }
beyond-transcripts =
    { $count ->
        [one] { $count } session is still in its agent’s own history files.
       *[other] { $count } sessions are still in their agents’ own history files.
    }
beyond-backups =
    { $count ->
        [one] { $count } older backup on the server still holds the text. Restoring it purges it again; to be rid of the text, delete that backup.
       *[other] { $count } older backups on the server still hold the text. Restoring one purges it again; to be rid of the text, delete them.
    }
beyond-files = Any older backup or export that you keep elsewhere still holds the text.
beyond-machines = An offline copy may be on { $machines }. It is cleared at the next contact with the server.

## How many of each

count-notes =
    { $count ->
        [one] { $count } note
       *[other] { $count } notes
    }
count-decisions =
    { $count ->
        [one] { $count } decision
       *[other] { $count } decisions
    }
count-commitments =
    { $count ->
        [one] { $count } commitment
       *[other] { $count } commitments
    }
count-entries =
    { $count ->
        [one] { $count } journal entry
       *[other] { $count } journal entries
    }
count-tasks =
    { $count ->
        [one] { $count } task
       *[other] { $count } tasks
    }
count-sessions =
    { $count ->
        [one] { $count } session
       *[other] { $count } sessions
    }
count-facts =
    { $count ->
        [one] { $count } fact from a session
       *[other] { $count } facts from sessions
    }
count-checks =
    { $count ->
        [one] { $count } check
       *[other] { $count } checks
    }
count-incidents =
    { $count ->
        [one] { $count } incident
       *[other] { $count } incidents
    }
count-deliveries =
    { $count ->
        [one] { $count } stored delivery
       *[other] { $count } stored deliveries
    }
count-deletions =
    { $count ->
        [one] { $count } deletion
       *[other] { $count } deletions
    }

## Receipts

deletions-title = Deletions
deletions-see = See all deletions
deletions-none = Nothing has been withdrawn or purged
deletions-none-about = Each withdrawal and purge leaves a receipt here, without the text.
deletion-withdrew = Withdrawn: { $things }
deletion-purged = Purged: { $things }
deletion-of-nothing = nothing that was here
deletion-versions = { $id } and its other versions
deletion-purge = Purge…
deletion-replayed = Redone after a restore or a crash

## Quarantine

quarantine-title = Quarantine
quarantine-banner = Memory is in quarantine: agents get none of it.
quarantine-see = See why, and the way out
quarantine-none = Memory is not in quarantine
quarantine-none-about = Agents get their memory as usual.
quarantine-effect = Agents get no memory. Exports, checks and the reading of histories are paused. Proposals still arrive.
quarantine-why = Hangar lists every withdrawal and purge in a file outside the database, the deletion journal, so that an old backup cannot bring them back. Without a sound journal, it cannot tell whether this memory holds something that you deleted.
quarantine-cause = Cause
quarantine-since = Began
quarantine-known = Known here
quarantine-missing = The journal is not there, as happens on a new machine.
quarantine-corrupt = A line of the journal is damaged, or was taken out.
quarantine-foreign = The journal belongs to another catalog.
quarantine-lagging = The journal is older than the database, and lacks a deletion.
quarantine-unreadable = The journal cannot be read.
quarantine-ask-operator = Only an operator can end the quarantine.
quarantine-put-back = If you have the journal, put it back
quarantine-put-back-about = This is the safe way. Copy the newest journal, from the old machine or from wherever you keep it, to this file on the server:
quarantine-no-folder = The server has no folder in which to keep the journal. Start it with one, and put the journal there.
quarantine-now = At the last look: { $fault }
quarantine-look-again = Look again
quarantine-accept = If it is lost, go on without it
quarantine-accept-about = Deletions that the database knows of stay done. Whatever you withdrew or purged after this database was backed up is unknown, and may reach agents again.
quarantine-accept-button = Go on without it…
quarantine-accept-question = Go on without the journal?
quarantine-accept-effect = Agents get this memory again at once. Afterwards, look for anything that you had deleted and is back, and purge it again.
quarantine-accept-verb = Go on without it
quarantine-sound = The journal is sound now
quarantine-sound-about = Hangar will redo any deletion that the database lacks, and then give agents their memory again. Nothing stays unknown.
quarantine-end = End the quarantine
