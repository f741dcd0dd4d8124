## The Agents screen

connect-title = Agents
connect-about = With a key, a coding agent reads a project’s context, keeps its journal and works on tasks. It can propose a note, and only you can approve one.
connect-add = Connect an agent
connect-keys = Keys
connect-keys-title = What an agent can ask for
connect-none = No agent is connected
connect-none-hint = Make a key here, or connect one from its machine with a single command.
connect-all-projects = All projects
connect-any-machine = No particular machine
connect-created = created { $date }
connect-used = used { $when }
connect-unused = never used
connect-revoke-effect = The agent loses access at once. Its journal entries and notes stay.
connect-handoff = Allow handoffs
connect-handoff-named = Allow handoffs: { $label }
connect-handoff-about = With handoffs allowed, an agent can list a project’s conversations on its own machine, read a brief of one, and hand one to another agent. That machine must allow “write” jobs.
connect-handoff-no-machine = This key belongs to no machine, so it reaches no conversation. Make one that names its machine.
connect-terminal = From a terminal
connect-terminal-about = On a machine that has your operator token, this makes the key and adds it to the agent’s settings.
connect-terminal-check = Then restart the agent, and check the connection:

## Making a key

connect-program = Agent
connect-other = Other
connect-name = Its name
connect-machine = The machine that it runs on
connect-projects = What it may see
connect-some-projects = Only some
connect-no-match = No project matches.
connect-pick-one = Tick at least one project.
connect-replaces = This agent already has such a key. It stops working when you make the new one.
connect-create = Make the key

## The new key

connect-ready = The key for { $name }
connect-once = Copy it now. It is not shown again.
connect-replaced = The earlier key no longer works.
connect-with-cli = On a machine that has joined this catalog, run this and paste the key:
connect-by-hand = Or merge this into { $file }, and keep that file private and out of git:
connect-full-path = Replace the command with the full path of hangar: a desktop app does not have your shell’s PATH.
connect-any-client = Any MCP client that speaks streamable HTTP can use this address, with the key as its bearer token:
