spend-title = Spend
spend-about = Every call to a model is counted before it leaves, so no cap can be passed.
spend-pause = Pause all calls
spend-resume = Allow calls again
spend-paused = Calls to models are paused on every machine.
spend-today = Today
spend-today-about = Each kind of work has its own daily cap.
spend-resets = The count starts again { $when }, at midnight in { $zone }.
spend-history = The last 30 days
spend-history-about = Tokens are as each provider reported them. A cost comes only from rates that you enter.
spend-calls = { $count ->
    [one] { $count } call
   *[other] { $count } calls
}
spend-day = { $count ->
    [one] { $date }: { $count } call
   *[other] { $date }: { $count } calls
}
spend-unmetered = { $count } unmetered
spend-input = Tokens in
spend-output = Tokens out
spend-cost = Cost of the metered calls
spend-no-rate = No rate
spend-machines = Models
spend-machines-about = A key stays on the machine where you gave it.
spend-offline = Offline
model-none = No machine has a model. Connect one on a machine whose worker runs:
model-others = In place of anthropic: openai, gemini, openrouter, ollama, lmstudio or compatible. Or an agent that you have: claude-code, codex, gemini-cli or opencode.
family-card = Descriptions and reviews
cap-used = { $used } of { $cap }
cap-off = Off
cap-reached = Reached
cap-by-pause = Paused
cap-by-environment = Set by { $variable } on the server, which overrules yours
cap-by-owner = Set by you
cap-by-factory = The default
cap-change = Change the cap
cap-field = Calls a day for “{ $family }”
cap-field-about = 0 switches it off. Left empty, it is { $factory }.
rate-change = Set its rate
rate-input = A million tokens in
rate-output = A million tokens out
rate-about = In your own currency. Empty both to remove the rate.
zone-change = Change the time zone
zone-field = Time zone
zone-about = A name such as Europe/Madrid.
audit-spend-change = Caps on models changed
task-describe = Describe with a model
describe-about = Calls your model, and adds what it says to the overview.
describe-sends = Your model is sent the project’s name, description and stack, and the start of its README, with keys masked.
describe-costs = It takes one call, or two if the answer is cut off. Today: { $used } of { $cap }.
describe-now = Describe it
describe-again = Describe it again
describe-remove = Remove
describe-unchanged = Nothing had changed, so no call was made.
described-title = Written by a model
described-by = { $model }, { $when }. It may be wrong.
failure-no-model = { $machine } has no model, or no key for it.
failure-cap-reached = No call is left today, or calls are switched off. Spend shows the cap.
failure-model-failed = The model gave no answer that could be used.
error-no-model = No machine has a model that can do this.
family-memory = Rules from your words and the journal
family-rehearse = The Lab, and trials of a model
family-episodes = Decisions, on request
family-handoff = Digests for a handoff
cap-share = Your words take at most { $all } unasked, and { $each } in one project
handoff-model-digest = Have that machine’s model write the summary
