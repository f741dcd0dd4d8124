## The room that memory takes

storage-title = Storage
storage-about = What Hangar itself keeps: agents’ memory, backups, and the record of what you deleted.
quota-title = Room for memory
quota-about = When it is full, Hangar stops reading agents’ histories until there is room. Agents still get their memory, you can still write, and nothing is deleted to fit.
quota-warning = Memory is close to its limit. Once it is full, agents’ histories are no longer read.
quota-full = Memory has reached a limit, so the reading of agents’ histories is paused there. Raise the limit, or purge something.
quota-see = See the limits
quota-nearly-full = Nearly full
quota-is-full = Full
quota-used = { $used } of { $limit }
quota-catalog = All memory
quota-snapshots = Notes, decisions and commitments
quota-offers = Texts given to agents
quota-facts = Facts from sessions
quota-each-project = Each project may take { $limit }. Those that take most are listed here.
quota-unlisted = This project is not among those that take most. It may take { $limit }.
quota-change = Change the limits
quota-catalog-limit = For all memory, in MiB
quota-project-limit = For each project, in MiB

## Export and import

transfer-title = Export and import
transfer-project = This project’s notes, decisions, commitments, tasks and journal, as one JSON file. It holds nothing that was withdrawn or purged.
transfer-all = The notes and decisions that are for all your projects, as one JSON file. A project’s own are under its Memory tab, in Storage.
export = Export
export-quarantined = Nothing can be exported while memory is in quarantine.
import = Import…
import-title = Import memory
import-adds = It would add
import-added = Added
import-nothing = Nothing new.
import-proposals =
    { $count ->
        [one] { $count } proposal for the Inbox
       *[other] { $count } proposals for the Inbox
    }
import-present =
    { $count ->
        [one] { $count } item is here already.
       *[other] { $count } items are here already.
    }
import-forgotten =
    { $count ->
        [one] { $count } item was withdrawn or purged here.
       *[other] { $count } items were withdrawn or purged here.
    }
import-past =
    { $count ->
        [one] { $count } item is no longer in force.
       *[other] { $count } items are no longer in force.
    }
import-refused = Not accepted
import-approves = Importing approves the file’s notes and decisions as your own, and agents get them at once. Import only a file that you trust.
import-confirm = Import and approve
import-done = The file was imported.

## Backups

backups-title = Backups
backups-about = Each holds the whole catalog and its memory. Download one now and then, and keep it away from the server and from other people.
backups-none = There are no backups yet.
backups-scheduled = The server takes one every night and before an upgrade, and keeps the last { $kept } of each kind in { $folder }.
backups-unscheduled = The server is set to take none by itself. Backups are kept in { $folder }.
backups-no-folder = The server has no folder for backups, so it keeps none.
backup-take = Back up now
backup-upload = Upload one…
backup-kept = Kept as { $name }.
backup-nightly = Nightly
backup-upgrade = Before an upgrade
backup-replaced = Before a restore
backup-uploaded = Uploaded
backup-manual = Taken by you
backup-foreign = Another catalog’s
backup-restore = Restore…
backup-delete = Delete
backup-delete-question = Delete this backup?
backup-delete-effect = Its file is removed from the server. This cannot be undone.
restore-title = Restore this backup
restore-sound = The file was checked, and is whole.
restore-taken = Taken
restore-release = By
restore-replaces = It replaces the whole catalog: projects, memory, machines and tokens. What is there now is backed up first, so you can go back.
restore-replays = Whatever you have withdrawn or purged since stays so.
restore-foreign = It is of another catalog. Unless its deletion journal is here too, its memory starts in quarantine.
restore-signs-out = The restored catalog may not know this browser, which is then signed out. For a new link, run this on the server:
restore-confirm = Replace the catalog
restore-running = Restoring. Keep this page open…
restore-done = The catalog is as it was on { $taken }.
restore-kept = What was there before is kept as { $name }.
restore-replayed =
    { $count ->
        [one] { $count } later deletion was done again.
       *[other] { $count } later deletions were done again.
    }
restore-quarantined = Memory is now in quarantine. { $fault }
