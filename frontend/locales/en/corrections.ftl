## The Corrections tab

tab-corrections = Corrections
corrections-about = A rescan keeps what you correct here. The project’s files are not changed.
corrections-unsaved = You have unsaved changes.
corrections-saved = Saved. A rescan keeps it.
corrections-refused = Nothing was saved. See the marked field.
corrections-identity = What it is
corrections-technologies = Technologies
corrections-commands = Commands
corrections-commands-note = A command runs in the project’s top folder, and replaces all those found for its purpose. Clear one to have none.
field-name = Name
field-description = Description
field-icon = Icon
field-scanned = As scanned
field-corrected = Corrected
field-changed = Not saved
field-resetting = Reset when saved
field-resetting-hint = Whatever the scan finds
field-reset = Reset
field-undo = Undo
icon-choose = Choose an image
icon-remove = Remove
icon-hint = PNG, JPEG, WebP, ICO or SVG. Large pictures are scaled to { $side } px.
icon-ready = { $file } becomes the icon when you save.
icon-unreadable = { $file } is not an image that this browser can read. Choose another.
icon-too-large = { $file } is over { $most } KiB. Choose a smaller SVG, or a PNG.
technology-add = Add a technology
technology-remove = Remove
technology-added = added
technology-removed = removed
command-in = { $command }, in { $folder }
command-none = No command

## Who counts as the owner

owner-title = Who counts as you
owner-about = The emails, names and git accounts that make a project yours. Hangar infers them from your commits, unless you say otherwise.
owner-none = Nothing has been inferred or stated yet.
identity-email = Email
identity-account = Account
identity-kind = Kind
identity-new = Another one of yours
identity-inferred = inferred
identity-claimed = you said it is you
identity-disowned = you said it is not you
identity-claim = This is me
identity-disown = Not me
