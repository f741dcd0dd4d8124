## The Handoff screen

handoff-title = Handoff
handoff-about = Go on with a conversation in another agent, or on another machine. The original is never changed.
project-handoff-about = Go on with it in another agent.
handoff-machine-offline = { $machine } (offline)
handoff-needs-write = Conversations are private, so even listing them takes the “write” class of jobs.
handoff-no-machine = No machine has joined
handoff-unknown-machine = No machine is named “{ $machine }”
handoff-no-machine-hint = Conversations stay on the machine where they were held. Add that one in Machines.
handoff-search = Search what was said
handoff-list-again = Refresh
handoff-asking = Asking { $machine }…
handoff-searching = { $machine } is searching its conversations…
handoff-answer-lost = { $machine } answered, but its answer is no longer there.
handoff-conversations = Conversations
handoff-untitled = Untitled
handoff-ended-on-limit = Ended on a usage limit
handoff-is-copy = Copy
handoff-older = Only the newest { $count } are listed. Search, or choose a project, to find an older one.
handoff-none = No conversations
handoff-none-hint = Those of Claude Code, Codex, Gemini CLI and OpenCode appear here, if they were held in a folder that { $machine } watches.
handoff-none-in-project = None was held in this project’s folders on { $machine }. Try another machine, or any project.
handoff-no-match = No conversation says that
handoff-no-match-hint = A search looks for these words, in this order, in prompts, replies and summaries. It does not read what tools printed.
handoff-store-too-new =
    { $count ->
        [one] { $count } record of { $agent } is not listed: its format is too new. Update Hangar on { $machine }.
       *[other] { $count } records of { $agent } are not listed: their format is too new. Update Hangar on { $machine }.
    }
handoff-store-unreadable =
    { $count ->
        [one] { $count } record of { $agent } could not be read, and is not listed.
       *[other] { $count } records of { $agent } could not be read, and are not listed.
    }

## Where it goes, and how much

handoff-target = Go on in
handoff-target-same = { $agent } (the same agent)
handoff-target-document = { $agent } (a document to paste)
handoff-target-bundle = Another machine (a bundle)
handoff-tier = How much
handoff-tier-full = Full
handoff-tier-full-about = Every turn, with tool calls and their results.
handoff-tier-compact = Compact
handoff-tier-compact-about = A digest and the last turns.
handoff-tier-brief = Brief
handoff-tier-brief-about = A document to paste: a digest and the last turns.
handoff-turns = Turns to keep
handoff-turns-about = From 0 to { $most }. A turn is a prompt, or all that the agent did in answer.
handoff-do = Hand off
handoff-show-steps = Show the steps
handoff-same-about = This conversation is already in { $agent }, so nothing is written. You get the steps to resume it under another account. For a shorter copy, choose Compact.
handoff-in-doubt = It may have been done all the same. Look at the receipts before you try again.

## What travels

handoff-travels = Travels
handoff-stays = Stays behind
handoff-masked = Masked
handoff-masked-about = Only known shapes of key, and the values in files such as .env.
handoff-nothing = Nothing
handoff-only-digest = Only the digest
handoff-tokens =
    { $count ->
        [one] About { $count } token
       *[other] About { $count } tokens
    }
handoff-secrets =
    { $count ->
        [one] { $count } secret
       *[other] { $count } secrets
    }
handoff-count-turns =
    { $count ->
        [one] { $count } turn
       *[other] { $count } turns
    }
handoff-count-calls =
    { $count ->
        [one] { $count } tool call
       *[other] { $count } tool calls
    }
handoff-count-summaries =
    { $count ->
        [one] { $count } summary
       *[other] { $count } summaries
    }
handoff-count-earlier =
    { $count ->
        [one] { $count } earlier turn
       *[other] { $count } earlier turns
    }
handoff-count-shortened =
    { $count ->
        [one] part of { $count } long text
       *[other] parts of { $count } long texts
    }
handoff-count-reasoning =
    { $count ->
        [one] { $count } piece of reasoning
       *[other] { $count } pieces of reasoning
    }
handoff-count-images =
    { $count ->
        [one] { $count } image or file
       *[other] { $count } images or files
    }
handoff-count-subagents =
    { $count ->
        [one] { $count } subagent run
       *[other] { $count } subagent runs
    }
handoff-count-outputs =
    { $count ->
        [one] { $count } long output
       *[other] { $count } long outputs
    }
handoff-count-rewound =
    { $count ->
        [one] { $count } rewound message
       *[other] { $count } rewound messages
    }
handoff-count-unknown =
    { $count ->
        [one] { $count } unknown record
       *[other] { $count } unknown records
    }
handoff-large = This may be more than the model can hold.
handoff-use-compact = Switch to Compact
handoff-still-writing = The agent was still writing, so its last record is left out.
handoff-forked = It was forked from another conversation, whose turns are not in it.
handoff-other-commit = The checkout is at another commit than the bundle was made on.
handoff-uncommitted = The other machine had uncommitted changes, and a bundle holds no files.

## What was made

handoff-copied = { $agent } now has a copy.
handoff-resume = To go on, run this on { $machine }:
handoff-open-app = Or, on { $machine }, open it in the Codex app
handoff-same-done = Nothing had to be written.
handoff-sign-in = First change accounts on { $machine }, one line at a time:
handoff-document = The document
handoff-document-done = The document is ready.
handoff-paste = Paste it into { $agent } as your first message. Hangar does not keep it.
handoff-bundle-done = The bundle is on { $machine }.
handoff-bundle-about = It holds your prompts and code that the agent read, so carry it as you would the code. It holds none of the project’s files, so push your work.
handoff-bundle-agent = The agent on the other machine
handoff-bundle-next = Take the file there, and run this in the folder where you put it:
handoff-counts = What travelled

## Receipts

handoff-receipts = Receipts
handoff-no-receipts = Each handoff leaves a receipt here, with its counts and none of its words.
handoff-receipt = { $source } to { $target }
handoff-receipt-bundle = { $source } to a bundle
handoff-asked-by = asked for by { $agent }
handoff-secrets-masked =
    { $count ->
        [one] { $count } secret masked
       *[other] { $count } secrets masked
    }
handoff-copy-id = The copy:
