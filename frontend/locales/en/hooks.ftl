## Agents' hooks

hooks-tab = Hooks
hooks-title = What is verified for each agent
hooks-about = Hooks give an agent your notes when a session starts, without its asking. They are installed once on a machine, for all its projects.
hooks-no-machine = No machine has joined yet. Add one in Machines.
hooks-no-agent = This machine has reported no agent.
hooks-none-found = No agent was found there.
hooks-install = Install
hooks-remove = Remove
hooks-install-for = Install hooks for { $agent }
hooks-remove-for = Remove hooks from { $agent }
hooks-install-all = Install all hooks
hooks-remove-all = Remove all hooks
hook-installed = Installed
hook-not-installed = Not installed
hook-broken = Broken
hook-awaiting-trust = Waiting for your trust
hook-disabled = Switched off
hook-blocked = Blocked
hook-unreported = Not reported
hook-trust-about = { $agent } skips these hooks until you trust them. Open it on that machine and type /hooks.
hook-broken-about = Some are missing, or start a program that is gone. Install them again.
hook-disabled-about = The agent’s own settings switch hooks off. Switch them on there.
hook-blocked-about = Hangar cannot change its settings. Mend them on that machine, then install.
hook-misses =
    { $count ->
        [one] A hook got no answer { $count } time in the last seven days, { $when }.
       *[other] A hook got no answer { $count } times in the last seven days, most recently { $when }.
    }
verified-installed = Hooks
verified-calling = Seen calling
verified-arrival = Arrival verified
verified-not-yet = Not yet
verified-impossible = Cannot be verified
verified-unchecked = Not checked

## Git's hook

commit-hook-title = Rescan after each commit
commit-hook-about = Git’s post-commit hook has Hangar read a checkout again as soon as you commit. Another program’s hook is left alone.
commit-hook-install = Install the post-commit hook
commit-hook-remove = Remove the post-commit hook
