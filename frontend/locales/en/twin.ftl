twin-title = Twin
twin-about = Your taste, learned once and read by every agent.
twin-view-taste = Taste
twin-view-questions = Questions
twin-view-lab = Lab
twin-view-critic = Critic
twin-project = Project
twin-awaits-model = It waits for a model to be connected.

twin-next = Next
twin-next-allow = Let Hangar read what you type to an agent, or write a preference yourself.
twin-next-talk = Work with an agent as usual, or have older history read.
twin-next-observe =
    { $count ->
        [one] Have your model read { $count } new message.
       *[other] Have your model read { $count } new messages.
    }
twin-next-synthesise =
    { $count ->
        [one] Have { $count } remark summed up as a preference.
       *[other] Have { $count } remarks summed up as preferences.
    }
twin-next-wait = Your model is at work.
twin-next-review =
    { $count ->
        [one] Keep or veto { $count } suggested preference.
       *[other] Keep or veto { $count } suggested preferences.
    }
twin-next-mend = Mend TASTE.md. Step 4 says what is wrong.
twin-next-grade = Grade the answers that your Twin drafted.
twin-next-rest = Nothing waits for you.
twin-no-model = No model is connected.
twin-cap-reached = Today’s calls are used up.
twin-served = In use
twin-waiting = Suggested
twin-reached = Projects

twin-step-allow = Let it read what you type
twin-step-note = Find what you like and dislike
twin-step-sign = Choose what to keep
twin-step-publish = Give it to your agents
twin-open-step = Show
twin-allow-how = Only your own messages are read, never an agent’s replies. First let Hangar open the agents’ histories, then allow each agent.
twin-open-histories = Open the histories
twin-note-how = Your model picks out the remarks that show a preference, and keeps your exact words. You see the number of calls first. It also does this by itself after a quiet half hour.
twin-sign-how = Your model sums the remarks up as preferences. Keep those that are right, and veto the others.
twin-read =
    { $count ->
        [one] { $count } message to { $agents }
       *[other] { $count } messages to { $agents }
    }
twin-noted =
    { $count ->
        [one] { $count } remark found
       *[other] { $count } remarks found
    }
twin-reviewed = No suggestion waits.
twin-reaches =
    { $count ->
        [one] Agents get it in { $count } project.
       *[other] Agents get it in { $count } projects.
    }
twin-locked-note = Opens once a message of yours has been found.
twin-locked-sign = Opens once a remark has been found.
twin-locked-publish = Opens once there is a preference.
twin-nothing-new = There is nothing new to read.
twin-see-noted = See the remarks
study-observe = Read my messages
study-synthesise = Suggest preferences
study-ask = Draft an answer
study-rehearse = Rehearse a question
study-critique = Judge a screenshot
found-count = Found: { $count }

criterion = Preference
twin-criteria = Your preferences
twin-criteria-about = Each agent gets them when it starts. Writing, keeping and vetoing are free.
twin-empty = No preference yet
twin-empty-about = Write one that you are tired of repeating. That takes no model.
twin-no-past = None was vetoed or replaced.
twin-teach = Write a preference
twin-edit = Change a preference
twin-text = What agents should do
twin-text-hint = Prefer early returns to nested conditions.
twin-topic = Topic
twin-save = Give it to agents
twin-sign = Keep
twin-veto = Veto
twin-support =
    { $count ->
        [one] You said so in { $count } conversation (days: { $days }, projects: { $projects })
       *[other] You said so in { $count } conversations (days: { $days }, projects: { $projects })
    }
twin-replaces = It would take the place of
twin-doubted = Its line was deleted on { $machine }, where edits are only suggestions. Agents still get it.
twin-proposed-by = Written in { $actor }
twin-thin = You have said this too rarely for it to go out by itself.
twin-near-veto = It is close to one that you vetoed, so it waits for your yes.
error-taste-full = Your preferences have no room left. Veto or shorten one, or limit one to a project.
criterion-signed = Your word
criterion-published = Inferred, in use
criterion-inferred = Suggested by a model
criterion-proposed = Suggested
criterion-vetoed = Vetoed
criterion-retired = Replaced
topic-design = Design
topic-frontend = Front end
topic-backend = Back end
topic-cli = Command line
topic-testing = Testing
topic-copy = Wording
topic-workflow = Workflow
topic-tooling = Tools
topic-data = Data
topic-other = Other

twin-room = { $used } of { $most } characters used
twin-permit = Use well-backed suggestions without asking
twin-permit-about = Those that you said in three conversations, on two days or in two projects.
twin-permit-question = Use well-backed suggestions without asking?
twin-permit-effect = Agents get them in a model’s words, marked as inferred, before you have read them. You can veto each one. Turning this off takes them all back.
twin-file = TASTE.md on { $machine }
twin-file-current = Up to date
twin-file-waits = Waits for its machine
twin-file-none = There is none, since that machine does not allow writing. Its agents still get your preferences.
twin-file-personal = Edits there count as your word: delete a line to veto it, or rewrite it to change it.
twin-file-shared = Edits there are only suggestions, unless you allow them to count as your word.
twin-personal-question = Take edits on { $machine } as your word?
twin-personal-effect = Whoever can write TASTE.md there can then instruct all your agents.
join-personal = Only I use it: edits of TASTE.md there are my word
twin-digest = Copy them into AGENTS.md
twin-digest-about = For agents that are not connected to Hangar. They go into the block that Hangar manages, in projects that have one.
twin-digest-add = Add a project
twin-digest-effect = Everyone who can read its repository will see your preferences.

twin-questions-about = When an agent asks what you would prefer, your Twin drafts an answer that only you see. Grade it to learn how well it knows you.
twin-coverage = Could answer (coverage)
twin-fidelity = You agreed (fidelity)
twin-share = { $part } of { $whole }
twin-no-question = No agent has asked
twin-no-question-about = Connected agents ask with the tool hangar_ask.
twin-lab-about = Try a question against your preferences and decisions. Nothing is learned from the answer.
twin-question = Question
twin-question-hint = Should this list have pages, or scroll without end?
twin-ask = Ask
twin-abstained = No answer: nothing that you hold settles it.
twin-draft-by = Drafted by a model, { $model }
twin-going-by = Going by “{ $text }”
twin-agree = I agree
twin-disagree = I disagree
twin-remove-question = Remove the question

twin-critic-about = Your model says what in a screenshot goes against your preferences. It must be one that takes pictures.
twin-pick-screenshot = Choose a screenshot
twin-project-first = First name the project that it shows.
twin-screenshot-goes = A PNG, JPEG or WebP of up to 3.5 MB. It goes to your model at once, and is deleted when it has been judged.
twin-no-flaw = Nothing in it goes against your preferences.
twin-make-task = Make a task
twin-task-made = Task made

twin-grant-title = Your taste, from your own words
twin-grant-about = Your model reads what you type to an agent, and your Twin learns your preferences from it.
twin-to-model = Those messages, with keys masked and without code blocks. Later, to the model of any of your machines: the quotes that were kept, and your preferences.
twin-to-server = Each message’s time, length and hash. The remarks that were found, with their quotes.
twin-cost = Unasked, at most 6 calls a day, and 4 in one project.
family-read = Learning your taste
family-look = Judging screenshots
family-ask = Drafts for agents’ questions
item-observation = Remark
item-critique = Screenshot
count-criteria =
    { $count ->
        [one] { $count } preference
       *[other] { $count } preferences
    }
count-observations =
    { $count ->
        [one] { $count } remark
       *[other] { $count } remarks
    }
count-questions =
    { $count ->
        [one] { $count } question or screenshot
       *[other] { $count } questions or screenshots
    }
audit-criterion-sign = Preference signed
audit-criterion-propose = Preference suggested
audit-criterion-unpublish = Inference taken back
audit-criterion-veto = Preference vetoed
audit-criterion-change = Preference changed
audit-twin = Twin setting changed
twin-trust = Trust its edits
twin-distrust = Stop trusting its edits
twin-kept = The remarks and their quotes: for a year, or for as long as a preference stands on them.
