## Copies of one project

copies-title = Copies
copies-about = Folders on one machine that hold the same project. Hangar deletes nothing.
copies =
    { $count ->
        [one] { $count } copy
       *[other] { $count } copies
    }
copies-families = Projects with copies
copies-redundant = Redundant source
copies-none = No copies found
copies-none-hint = When a scan finds two folders with the same history, remote or dependencies, they appear here with the live one marked.
copies-no-match-hint = No copy passes these filters.
copies-of-live =
    { $count ->
        [one] This is the live one. It has { $count } copy.
       *[other] This is the live one. It has { $count } copies.
    }
copies-compare = See the copies
copy-mark = Copy
copy-of = This is a copy of
copy-same-history = Same history
copy-same-remote = Same remote
copy-same-dependencies = Same name, similar dependencies
copy-same-names = Same names
copy-age-unknown = age unknown
copy-level = less than a day apart
copy-behind =
    { $days ->
        [one] { $days } day behind
       *[other] { $days } days behind
    }
copy-newer =
    { $days ->
        [one] { $days } day newer
       *[other] { $days } days newer
    }
copy-size = { $size } of source
copy-unbacked = Holds unbacked work
