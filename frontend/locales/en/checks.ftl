## A rule's checks

checks-title = Checks
checks-none = It has no checks. A check lets Hangar notice when the project’s files stop matching it.
checks-awaited = The note mentions { $paths }. Each of these that the project has will get a check, once its machine has looked.
checks-passing = Its checks pass
checks-failing = One of its checks fails
checks-unsettled = A check has no recent result
check-number = Check { $number }
check-automatic = Added by Hangar
check-muted = It was failing when you approved the note again, so it counts only once it has passed.
check-add = Add a check
check-edit = Edit the check
check-edit-label = Edit check { $number }
check-remove = Remove
check-remove-label = Remove check { $number }
check-remove-question = Remove this check?
check-passes = Passes
check-fails = Fails
check-cannot-tell = Cannot tell
check-unseen = Not looked at yet. A machine that has the project does so while it is online.
check-stale = Out of date: it counts for nothing until the machine looks again.
check-not-decisive = Seen in { $folder }. Only the live checkout, on its default branch, sets a note aside or fulfils a commitment.

## What a check is for

check-purpose = What it tells Hangar
purpose-grounds = What it relies on
purpose-grounds-of-note = If this fails, agents stop getting the note until you decide in the Inbox.
purpose-grounds-about = If this fails, the Inbox tells you that it may be out of date.
purpose-applicability = Where it applies
purpose-applicability-about = In a checkout where this fails, agents do not get it.
purpose-violation = Whether it is followed
purpose-violation-about = If this fails, the Inbox tells you, and agents still get the rule.
purpose-completion = When it is done
purpose-completion-about = The commitment is fulfilled once every check of this sort passes.

## Writing a check

check-kind = What to check
check-kind-path = A file or folder exists, or not
check-kind-hash = A file has not changed
check-kind-text = A file contains a text
check-kind-no-text = A file does not contain a text
check-kind-script = A script is defined
check-kind-dependency = A package is a dependency, or not
check-kind-key = A setting in JSON, TOML or YAML
check-path = Path, from the project’s top
check-file = File, from the project’s top
check-presence = What is expected
check-present = Must be there
check-absent = Must not be there
check-hash = Its fingerprint (SHA-256)
check-hash-hint = “Try it now” fills this in
check-hash-learned = The file’s present fingerprint was filled in.
check-text = The exact text
check-manifest = File, such as package.json, Makefile or justfile
check-script = The script’s name
check-definition = Exactly what it runs (optional)
check-ecosystem = Ecosystem
check-package = Package
check-version = Version, or its first numbers (optional)
check-keys = The keys that lead to it, one on each line
check-value = Its value (optional)
check-try = Try it now

## What a check expects

expect-path = “{ $path }” exists
expect-no-path = “{ $path }” does not exist
expect-hash = “{ $path }” has not changed (fingerprint { $hash })
expect-text = “{ $path }” contains “{ $text }”
expect-no-text = “{ $path }” does not contain “{ $text }”
expect-script = “{ $path }” has the script “{ $name }”
expect-definition = In “{ $path }”, the script “{ $name }” runs “{ $text }”
expect-dependency = { $package } is a direct dependency
expect-no-dependency = { $package } is not a direct dependency
expect-key = “{ $path }” sets { $key }
expect-value = “{ $path }” sets { $key } to “{ $text }”
expect-other = A kind of check that this page does not know. Reload it.

## What a check found

found-as-expected = It is as expected.
found-path-missing = It is not there.
found-path-exists = It is there.
found-other-hash = The file has changed.
found-text-missing = The text is not in the file.
found-text = The text is in the file.
found-text-on-line = The text is on line { $line }.
found-script-missing = There is no such script.
found-other-definition = The script runs something else.
found-dependency-missing = It is not a direct dependency.
found-dependency = It is a direct dependency.
found-version = It is at version { $version }.
found-other-version = It is at another version.
found-key-missing = The file has no such setting.
found-other-value = The setting has another value.
found-file-missing = The file is not there.
found-unreadable = The file could not be read.
found-malformed = The file is malformed.
found-too-large = The file is over 1 MiB.
found-outside = A link leads out of the project.
found-root-missing = The project’s folder is gone, or empty.
found-private = Hangar does not read that file, which may hold secrets.
found-version-unknown = The project’s files give only a range of versions.
found-unsupported = Hangar on that machine cannot read this kind of file or check.

## Notes that were set aside, and incidents

challenge-about = Set aside: something that this note relies on has changed. Agents no longer get it.
challenge-approve = Approve again
challenge-overrules = If you approve it now, agents get it again in spite of this.
challenge-see = See why
evidence-expected = Expected
evidence-found = Found
evidence-where = Where
evidence-now = Now
evidence-back = It is as expected again.
evidence-not-back = Still so, as far as Hangar knows.
incidents-title = Incidents
incidents-about = Checks that failed. Say whether each was a real problem; the rule stands either way.
incidents-waiting = Waiting
incidents-judged = Judged
incidents-none = No incident is waiting
incidents-none-judged = No incident has been judged
incidents-none-about = An incident opens when a check finds that a rule was broken, or has lost what it relied on.
incident-grounds = Something that this relies on has changed.
incident-violation = This rule seems to have been broken.
incident-completion = This was fulfilled, and one of its checks has failed since.
incident-delivered = The agent that last edited the file had been given this rule before it did.
incident-delivery-unknown = Whether an agent had been given this rule beforehand is unknown.
incident-see-delivery = See that delivery
incident-verdict = Your verdict
incident-confirmed = Real problem
incident-false-positive = False alarm
incident-judged = Verdict: { $verdict }

## Conditions that Hangar evaluates

predicates-title = When it applies
predicates-about = Hangar leaves it out where it does not apply. Where Hangar cannot tell, the agent gets it with these conditions.
applies-when = Applies when
except-when = Except when
condition-add = Add a condition
condition-no-room = No more conditions fit here.
condition-remove = Remove: { $condition }
condition-kind = Kind of condition
condition-result = The check’s result
condition-path = The agent works in
condition-operation = The agent is
condition-environment = The machine or system is
condition-task = The task says “kind:” and
condition-project = The project is
condition-check = One of its checks
condition-all = All of these
condition-any = Any of these
condition-not = Not this
when-and = and
when-or = or
when-not = not ({ $condition })
when-project = the project is “{ $project }”
when-path = the agent works in “{ $path }”
when-operation = the agent is { $operation }
when-environment = the machine or system is “{ $name }”
when-task = the task says “kind:{ $label }”
when-check-passes = check { $number } passes
when-check-fails = check { $number } fails
when-not-project = the project is not “{ $project }”
when-not-path = the agent does not work in “{ $path }”
when-not-operation = the agent is not { $operation }
when-not-environment = the machine or system is not “{ $name }”
when-not-task = the task does not say “kind:{ $label }”
operation-read = reading
operation-edit = editing
operation-test = testing
operation-build = building
operation-deploy = deploying
operation-review = reviewing
operation-other = doing something else
