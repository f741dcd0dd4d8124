bridge-title = Bridge
bridge-about = Five steps from an empty catalog to agents that remember. Each ticks itself once it really works.
bridge-done = Memory works. What your agents learn comes to your Inbox.
bridge-rules = Approved rules
bridge-waiting = In the Inbox
bridge-entries = Journal entries
bridge-advanced = Advanced: what is read, for each agent
bridge-skip-ahead = Show how
step-done = Done
step-next = Next

bridge-project = Catalog a project
bridge-project-how = Name the folder that holds your projects, on the machine that has them:
bridge-projects =
    { $count ->
        [one] { $count } project
       *[other] { $count } projects
    }
bridge-model = Connect a model
bridge-model-how = A model finds rules in the journal and in your words, within daily caps. The later steps also work without one.
bridge-agent = Connect an agent
bridge-agent-how = This gives each coding agent on a machine its own key:
bridge-agent-unused = A key was made, and has not been used yet. Start the agent in a project, and ask it to call hangar_context.
bridge-keys =
    { $count ->
        [one] { $count } key has been used
       *[other] { $count } keys have been used
    }
bridge-hooks = Give agents their memory unasked
bridge-hooks-how = Hooks do not work yet for { $agents }. Run there:
bridge-see-hooks = See the hooks
bridge-no-agent = No machine has found Claude Code, Codex, Gemini CLI or OpenCode. Install one, and start it once.
bridge-sessions = Remember sessions
bridge-sessions-how = Hangar can check that your rules arrived, and note what each session did. It keeps none of the text, and calls no model.
bridge-all-read = The history of every agent is read.
bridge-some-read = Read, but for { $agents }.
