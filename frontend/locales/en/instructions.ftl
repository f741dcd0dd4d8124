## A project's instruction files

instructions-tab = Instructions
instructions-title = Instruction files
instructions-about = What AGENTS.md and CLAUDE.md tell agents, held against the project. Their text stays on the machine.
instructions-check = Check
instructions-unchecked = “Check” has each machine read the files. It changes nothing.
instructions-checked = checked { $when }
instructions-other-checkouts =
    { $count ->
        [one] { $count } other checkout
       *[other] { $count } other checkouts
    }
instructions-none = There is no AGENTS.md or CLAUDE.md.
instructions-link = a link to { $file }
instructions-weight =
    { $count ->
        [one] ≈ { $count } token
       *[other] ≈ { $count } tokens
    }
instructions-weight-about = Characters divided by 4
instructions-findings = Findings
instructions-sound = Nothing wrong was found.
instructions-claims =
    { $count ->
        [one] { $count } path, script, version or variable was looked up.
       *[other] { $count } paths, scripts, versions and variables were looked up.
    }
instructions-inherited = Inherited
instructions-inherited-about = These lie outside the project, and agents may read them too. They are not checked.
instructions-edits = Last edits
instructions-no-history = There is no history to read.
instructions-no-edits = No commit here is known to have changed them.
task-instructions = Check the instruction files
block-current = Block up to date
block-stale = Block out of date
block-broken = Broken block
block-unknown = Block not compared
claim-path = Missing path
claim-path-hint = It is not in the project. Correct the path, or remove it.
claim-script = Missing script
claim-script-hint = The project has no script of this name.
claim-version = Wrong version
claim-version-hint = The project has several versions, and none is this one.
claim-variable = Missing variable
claim-variable-hint = Neither an example file nor the code has it.
claim-block-hint = Put back the other marker, or remove this one.
claim-other = Finding

## Changing them

instructions-fix = Fix findings
instructions-init = Set up for agents
instructions-sync = Update the block
instructions-effect = Only what is shown changes, and nothing is committed.
instructions-preview = Preview
instructions-write = Write on { $machine }
instructions-refused = This cannot be done yet.
instructions-new-file = New file
instructions-line = Line { $line }
instructions-dropped =
    { $count ->
        [one] { $count } line of the present block goes.
       *[other] { $count } lines of the present block go.
    }
instructions-written = Wrote { $files }.
