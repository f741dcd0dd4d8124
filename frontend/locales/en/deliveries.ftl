## What an agent would get

preview-about = See just what an agent would get. Nothing is sent or recorded.
preview-when = When it
preview-start = Starts
preview-edit = Edits a file
preview-task = Asks
preview-task-text = The task that it asks about
preview-task-hint = Add a refund to the invoice
preview-operation = What it is doing
preview-no-operation = not stated
preview-path = The file, from the project’s top
preview-path-optional = A file (optional)
preview-show = Show
preview-nothing-on-edit = No note is limited to this path, so this edit brings the agent nothing more.
preview-chosen = Why each is there
preview-none-chosen = No note or decision applies.
preview-left-out = Left out
preview-none-left-out = Nothing.
preview-did-not-fit = Did not fit
preview-too-many = So many matched that only the best were considered.
preview-continues = The agent can ask for the rest.
chosen-always = always given
chosen-place = limited to this path
chosen-id = the task names it
chosen-path = it names this file
chosen-word = “{ $word }”
chosen-words = matches { $words }
omitted-no-room =
    { $count ->
        [one] { $count } rule did not fit.
       *[other] { $count } rules did not fit.
    }
omitted-unrelated =
    { $count ->
        [one] { $count } rule is for other paths, tasks or conditions.
       *[other] { $count } rules are for other paths, tasks or conditions.
    }
omitted-required =
    { $count ->
        [one] { $count } required rule did not fit.
       *[other] { $count } required rules did not fit.
    }
omitted-no-project =
    { $count ->
        [one] { $count } rule belongs to no known project.
       *[other] { $count } rules belong to no known project.
    }
omitted-conflict =
    { $count ->
        [one] { $count } decision is in conflict with another.
       *[other] { $count } decisions are in conflict.
    }
omitted-other =
    { $count ->
        [one] { $count } rule, for another reason.
       *[other] { $count } rules, for other reasons.
    }
exact-text = The exact text
exact-length =
    { $count ->
        [one] { $count } character
       *[other] { $count } characters
    }
whole-ready = Complete: no required rule is missing.
whole-conditional = Complete, but some of it holds only under conditions, which the agent is told to check.
whole-conflict = Decisions that contradict each other were withheld. Dismiss one of them under Decisions.
whole-incomplete = Incomplete: a required rule did not fit. Shorten or discard some notes.
whole-unavailable = No memory could be given at that moment, and the text says so.

## Deliveries

deliveries-empty = Nothing has been delivered yet
deliveries-empty-about = Once its hooks are installed, an agent gets this project’s notes whenever a session starts.
deliveries-see-hooks = See the hooks
deliveries-recent = Recent deliveries
delivery-title = Delivery
delivery-rules =
    { $count ->
        [one] { $count } rule
       *[other] { $count } rules
    }
delivery-latency = answered in { $milliseconds } ms
delivery-text-gone = The text is gone. It is kept for 30 days, or until a rule in it is purged.
occasion-start = Session start
occasion-resume = Session resumed
occasion-clear = Session cleared
occasion-compact = After compaction
occasion-edit = On an edit
occasion-asked = At its request

## Whether it arrived

arrival-full = Arrived whole
arrival-partial = Arrived in part
arrival-not-found = Not in its record
arrival-unknown = Unconfirmed
receipts-about = Deliveries, by what each agent’s own record shows. That a rule arrived does not prove that it was followed.
delivered-never = Not delivered yet.
delivered-last = Last delivered to { $agent } { $when }, { $arrival }.
delivered-earlier = An earlier version was delivered to { $agent } { $when }, { $arrival }.
delivered-full = arrived whole
delivered-not-found = not found in its record
delivered-unknown = arrival unconfirmed
doubt-not-allowed = Hangar may not read its history.
doubt-not-read = That part of its history has not been read.
doubt-no-site = Its record does not tell memory from typed text.
doubt-asked = What an agent asks for leaves no receipt.
doubt-no-session = It went to a subagent, or to an unnamed session.
doubt-gone = The agent had stopped waiting for it.
