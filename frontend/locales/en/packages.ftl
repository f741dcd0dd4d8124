## The Packages screen

packages-about = Who uses what, and at which versions.
packages-none = No project has a package yet
packages-no-match-hint = Try fewer letters, or fewer filters.
packages-only-checked = A package that has not been checked cannot show here.
projects =
    { $count ->
        [one] { $count } project
       *[other] { $count } projects
    }
package-direct-in = direct in { $count }
package-runtime = runtime
package-deprecated = deprecated
package-yanked = yanked
package-vulnerable = vulnerable
filter-outdated = Outdated
filter-vulnerable = Vulnerable
sort-projects = Most projects
sort-versions = Most versions

## Latest versions

latest = latest
latest-checked = The registry answered { $when }.
latest-absent = not found in the registry
latest-not-checked = latest not checked
latest-private = may be private: not looked up
latest-not-from-registry = not from a registry
gap-current = up to date
gap-prerelease = pre-release
gap-patch = patch
gap-minor = minor
gap-major = major
outdated = { $count } outdated
outdated-major = { $count } by a major version

## A project’s packages as a whole

standing-title = Upkeep
standing-outdated-about = direct, without development
standing-not-compared = not compared
standing-not-checked = not checked
standing-so-far = none so far
standing-none = none known
finding-not-compared = no version compared with the latest
finding-current =
    { $count ->
        [one] its direct dependency is at the latest version
       *[other] all { $count } direct dependencies are at the latest version
    }
finding-behind = { $count } of { $total } behind
finding-no-versions = no exact runtime version to check
finding-clear =
    { $count ->
        [one] none open in its { $count } runtime version
       *[other] none open in its { $count } runtime versions
    }

## Look-ups

lookups-title = Look-ups
lookups-about = Only the ecosystem, name and version of public packages leave the server. An answer is kept for a day.
lookups-running = Checking…
lookups-checked = Checked { $when }
lookups-partly = Partly checked { $when }
lookups-sources = Sources
lookups-check = Check now
lookups-kept = Answers less than a day old were kept.
lookups-force = Ask again about everything
lookups-oldest = Oldest answer: { $when }
lookups-last = Last pass: { $when }
lookups-next = Next pass: { $when }
lookups-failed =
    { $count ->
        [one] { $count } look-up failed
       *[other] { $count } look-ups failed
    }; any earlier answer is kept.
lookup-offline = Not asked, because the server runs with HANGAR_OFFLINE. Start it without that to check.
lookup-unreachable = No connection. Check the server’s network, proxy and certificates.
lookup-timed-out = No answer in time. Try again later.
lookup-rate-limited = Too many requests for now. Try again later.
lookup-server-error = The service has a fault of its own. Try again later.
lookup-refused = The request was refused. Check the address, and any credentials in it.
lookup-too-large = The reply was too large to read.
lookup-bad-reply = The reply was not in the expected format. Check the address, and any proxy.
packages-sbom = Download the bill of materials (CycloneDX)
