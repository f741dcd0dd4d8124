## Disk

disk-title = Disk
disk-about = What each checkout takes, and how much of that a tool can make again.
disk-measure = Measure
disk-none = Not measured yet
disk-none-hint = “Measure” has each machine add up its checkouts. It changes nothing.
disk-total = On disk
disk-regenerable = Regenerable
disk-git = Git
disk-rest = Other files
disk-measured-checkouts = Checkouts measured
disk-unmeasured =
    { $count ->
        [one] { $count } checkout has not been measured, and is not in these figures.
       *[other] { $count } checkouts have not been measured, and are not in these figures.
    }
disk-measured = measured { $when }
disk-folders =
    { $count ->
        [one] { $count } regenerable folder
       *[other] { $count } regenerable folders
    }
disk-restore = Comes back with
disk-restore-unknown = No command is known for it
disk-ignored = git ignores it
worktrees-title = Worktrees
worktrees =
    { $count ->
        [one] { $count } worktree
       *[other] { $count } worktrees
    }
worktrees-unbacked = { $count } with unbacked work
worktree-safe = No unbacked work
worktree-gone = Its folder is gone

## Cleaning

clean = Clean
clean-question = Clean { $project } on { $machine }?
clean-effect = The ticked folders are deleted for good. The machine checks each again first, and keeps any that is no longer regenerable.
clean-caution = A folder that is here only because git ignores it may hold more than a build made, such as a shipped release or a signing key.
clean-verb = Delete { $size }
clean-will-wait = { $machine } is offline, so this will wait for it.
clean-freed =
    { $count ->
        [one] Freed { $size }: { $count } folder deleted.
       *[other] Freed { $size }: { $count } folders deleted.
    }
clean-kept =
    { $count ->
        [one] { $count } folder was kept:
       *[other] { $count } folders were kept:
    }

## Unused assets

assets-title = Unused assets
assets-about = Images, sounds, fonts and the like that no source names. Look before you delete one: Hangar deletes none.
assets-check = Check
assets-none-hint = “Check” has each machine look for its assets’ names in the sources. It changes nothing.
assets-unused = Unused files
assets-size = On disk
assets-checked-checkouts = Checkouts checked
assets-checked = checked { $when }
assets-tally =
    { $count ->
        [one] Unused: { $unused } of { $count } asset
       *[other] Unused: { $unused } of { $count } assets
    }
assets-no-assets = No assets to check
assets-quiet =
    { $count ->
        [one] { $count } checkout where none was found
       *[other] { $count } checkouts where none was found
    }
assets-exempt =
    { $count ->
        [one] { $count } exempt folder
       *[other] { $count } exempt folders
    }
assets-exempt-why = The code names these files by a pattern, or loads the whole folder, so all count as used.
asset-image = Image
asset-audio = Audio
asset-video = Video
asset-font = Font
asset-animation = Animation
asset-model = 3D model
asset-other = Other
