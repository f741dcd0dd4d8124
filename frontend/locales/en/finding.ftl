finding-title = Find rules
finding-about = What is found waits in your Inbox. No agent gets it until you approve it.
finding-start = Start
cost-free = Free
cost-model = Calls your model

adopt = Bring in written rules
adopt-about = From AGENTS.md, CLAUDE.md and your agents’ own memory files. One that stands in several projects comes once.
adopt-read = Once, in your own projects on { $machines }: AGENTS.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md and .claude/rules. No file is changed.
adopt-sent = The sentences that read like rules, with keys masked.
adopt-kept = Those that are proposed: 30 at a time.
adopt-agent-files = Also read the agents’ own memory files
adopt-now = Read them
adopt-no-machine = No machine can do this. Machines shows what each one lacks.

study-distil = Find notes in the journal
study-extract = Find rules in your words
study-extract-about = In what you typed to agents, where you have allowed that. It also happens by itself after a quiet half hour.
study-episodes = Find decisions
study-episodes-about = In the journal and in your words, 12 records a call.
study-nothing = Nothing is unread. What you type to an agent is found within a minute, once you have allowed that.
study-unread = Unread records
study-calls = Calls to read them all
study-left = Calls left today
study-pay =
    { $count ->
        [one] Make { $count } call
       *[other] Make { $count } calls
    }
study-retry = Try again
study-hasten = Try now
study-put-off = It is tried again { $when }.
failure-queue-full = This project’s Inbox is full. Approve or discard some proposals.
failure-memory-paused = Memory is full, or in quarantine. Storage shows which.

found-proposed =
    { $count ->
        [one] { $count } proposal in the Inbox
       *[other] { $count } proposals in the Inbox
    }
found-nothing = Nothing new to propose
found-repeats = Known already: { $count }
found-dropped = Dropped as unfit: { $count }
found-left = Left for next time: { $count }
found-in-file = It is written in
found-in-words = A model, { $model }, found it in your words
found-in-journal = A model, { $model }, found it in the journal
found-by-model = A model, { $model }, found it here
found-revises = It would update “{ $text }”, which stays unless you replace it.
found-conflicts = It contradicts “{ $text }”, which stays unless you replace it.
found-decisions = Decisions that a model found
found-decisions-about = Once you approve one, an agent gets it when it bears on its task.
note-by-hangar = Found by Hangar
audit-decision-propose = Decision proposed
retained-other-support = Found in it, but approved or backed by another source

extract-title = Rules from your own words
extract-about = Your model reads what you type to an agent, and proposes the lasting rules in it.
extract-to-model = Those turns, with keys masked and without code blocks. The paths that were edited, test results, and your rules for the project.
extract-to-server = Each turn’s time, length and hash. What is proposed, with its quotes.
extract-cost = Unasked, at most 4 calls a day, and 2 in one project.
turns-on = On
turns-off = Off
turns-need-capture = First allow its history to be read.
turns-except = Except in { $projects }
turns-question = Send what you type to { $agent } to your model?
turns-off-question = Stop sending what you type to { $agent }?
turns-off-effect = Work under way is dropped, even if it was paid for. What you approved stays.
turns-read = What you type to the agent from now on, by the worker on that machine.
turns-to-model = Sent to your model
turns-never = The agent’s replies, what its tools read or printed, or anything from before now.
turns-kept = What was found and its quotes, until you purge them.

review = Review with a model
review-now = Make one call
review-sends = That machine’s model is sent these files with keys masked, and the project’s stack and commands. It changes nothing.
review-remarks =
    { $count ->
        [one] { $count } remark
       *[other] { $count } remarks
    }
review-by = Written by a model, { $model }. It may be wrong.
review-cut = Only the start of the files was sent.
remark-contradiction = Contradiction
remark-vague = Vague
remark-outdated = Outdated
remark-redundant = Said twice
remark-other = Remark
