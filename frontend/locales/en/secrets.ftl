## Keys that were committed

secrets-title = Secrets
secrets-about = Keys that were committed. Files are checked whenever a project changes, and history when you ask.
project-secrets-about = Keys in its files or its history.
secrets-check-files = Check files
secrets-check-history = Check history
secrets-findings = Findings
secrets-files-checked = Checkouts checked
secrets-history-checked = Histories checked
secrets-stale =
    { $count ->
        [one] { $count } checkout has changed since its check.
       *[other] { $count } checkouts have changed since their check.
    }
secrets-files-incomplete =
    { $count ->
        [one] The files of { $count } checkout could be read only in part.
       *[other] The files of { $count } checkouts could be read only in part.
    }
secrets-history-incomplete =
    { $count ->
        [one] { $count } history could be read only in part, as with a shallow clone.
       *[other] { $count } histories could be read only in part, as with a shallow clone.
    }
secrets-without-history =
    { $count ->
        [one] { $count } checkout has no git, and so no history.
       *[other] { $count } checkouts have no git, and so no history.
    }
secrets-no-history = No history to check
secrets-no-history-hint = A folder without git has only today’s files.
secrets-rotate = Rotate first.
secrets-rotate-why = Revoke each key with its provider and make a new one. Deleting it from the file leaves it in history, and in every clone.
secrets-in-files = In files
secrets-in-history = In history
secrets-dismissed = Dismissed
secrets-vanished = Dismissed, and not found in any checkout now
secrets-none = No keys found
secrets-none-hint = Hangar looks for the shapes of known providers’ keys, so a plain password can go unseen.
secrets-none-in-files = No keys found in today’s files
secrets-none-so-far = None in what was checked
secrets-none-so-far-hint = Not everything has been checked, so there may be keys in the rest.
secrets-none-dismissed = No dismissed findings
secrets-none-dismissed-hint = Dismiss a finding once its key is revoked, or if it never was one.
secrets-files-hint = “Check files” reads the tracked files of each checkout.
secrets-history-hint = A deleted key stays in history. “Check history” reads every commit.
severity-critical = Critical
severity-high = High
severity-medium = Medium
secret-in-files = in today’s files
secret-committed = committed { $when }
secret-found = first seen { $when }
secret-pushed = pushed
secret-not-pushed = not pushed
secret-pushed-unknown = may have been pushed
secret-dismiss = Dismiss
secret-dismiss-question = Dismiss this key?
secret-dismiss-effect = It will no longer be reported, in any project or commit. You can undo this under Dismissed.
secret-reason = Reason
secret-reason-hint = Such as: revoked today
secret-dismissed = Dismissed { $when }:
secret-undo = Undo
