## The Advisories screen

advisories-title = Advisories
advisories-about = Known vulnerabilities in your packages, most urgent first.
advisories-search = Search advisories
advisories-search-hint = Package, or a whole id or CVE
advisories =
    { $count ->
        [one] { $count } advisory
       *[other] { $count } advisories
    }
advisories-serious = { $count } high or critical
advisories-checked = checked { $when }
advisories-not-checked = advisories not checked
advisories-none-known = no advisories
advisories-set-aside = { $count } set aside
advisories-see-set-aside = See { $count } dismissed or snoozed
advisories-see-ranked = See them ranked
advisories-alert =
    { $count ->
        [one] { $count } high or critical advisory affects its runtime packages.
       *[other] { $count } high or critical advisories affect its runtime packages.
    }
advisories-alert-see = See which
advisories-nothing = Nothing to check
advisories-nothing-hint = Advisories are looked up for exact versions of public packages, which a lockfile gives.
advisories-not-checked-hint = OSV has not answered for any version, so there may be advisories.
advisories-so-far = None in what was checked
advisories-so-far-hint = Not every version has been checked, so there may be advisories in the rest.
advisories-all-set-aside = No open advisories
advisories-all-set-aside-hint = Each one that was found is dismissed or snoozed.
advisories-none = No known advisories
advisories-none-hint = OSV lists none for the versions that were checked.
coverage-checked =
    { $total ->
        [one] { $count } of { $total } version checked
       *[other] { $count } of { $total } versions checked
    }
coverage-unpinned = { $count } not pinned, so not checked
coverage-private = { $count } private, so not checked
triage-found = Found
triage-in-projects =
    { $count ->
        [one] advisory
       *[other] advisories
    } in { $projects ->
        [one] { $projects } project
       *[other] { $projects } projects
    }
triage-urgent = Fix first
triage-see-urgent =
    { $count ->
        [one] { $count } package is serious, at run time, in an active project
       *[other] { $count } packages are serious, at run time, in active projects
    }
triage-calm = Nothing high or critical is in the runtime packages of an active project.
triage-calm-so-far = In what was checked, nothing high or critical is in the runtime packages of an active project.
triage-upgrade = The upgrade that clears the most
triage-clears =
    Clears { $count ->
        [one] { $count } finding
       *[other] { $count } findings
    } in { $projects ->
        [one] { $projects } project.
       *[other] { $projects } projects.
    }
triage-see-upgrade = See where
filter-dismissed = Dismissed and snoozed
filter-severity = Severity
filter-any-severity = Any severity
filter-high-up = High or worse
filter-medium-up = Medium or worse
filter-depth = Direct or transitive
filter-any-depth = Any depth
filter-any-activity = Any activity
filter-active = Active projects
filter-inactive = Inactive projects
sort-urgency = Most urgent
sort-clears = Clears the most

## One advisory

severity-low = Low
severity-unrated = Unrated
advisory-no-summary = No summary
advisory-fixed = fixed in { $version }
advisory-unfixed = no fix yet
upgrade-clears = Upgrade to { $version } clears { $count } of { $total }
upgrades-clear = Upgrading { $versions } versions clears { $count } of { $total }
upgrade-none = No upgrade is known to help

## Dismissing and snoozing

snooze = Snooze
snooze-length = For how long
snoozed-until = Snoozed until { $date }
days =
    { $count ->
        [one] { $count } day
       *[other] { $count } days
    }
advisory-dismiss = Dismiss
advisory-dismiss-question = Dismiss { $id }?
advisory-dismiss-effect = It leaves the lists, health and notifications until you undo this.
advisory-snooze-question = Snooze { $id }?
advisory-snooze-effect = It leaves the lists, health and notifications, and comes back by itself.
dismissal-reason = Reason
dismissal-reason-optional = Reason (optional)
dismissal-reason-hint = Such as: that function is never called
dismissal-scope = Where
dismissal-everywhere = In all projects
dismissal-only-in = Only in { $project }
dismissal-made = Dismissed { $when }
dismissal-idle = no listed project has it now
dismissal-undo = Undo
dismissed-none = Nothing dismissed or snoozed
dismissed-none-hint = Dismiss an advisory that does not apply to you, or snooze one that can wait.
