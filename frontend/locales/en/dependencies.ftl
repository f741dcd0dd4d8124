## The Dependencies tab

tab-dependencies = Dependencies
dependencies-none = No manifest was read
dependencies-none-hint = Dependencies come from files such as package.json, Cargo.toml and pyproject.toml.
manifests-title = Manifests
lock-read = Locked
lock-absent = No lockfile
lock-unreadable = Unreadable lock
lock-not-needed = No lock needed
lock-alert = A lockfile could not be read
lock-alert-note = Its transitive packages and locked versions are unknown. Repair it, then scan again.
packages-title = Packages
packages =
    { $count ->
        [0] No package to show
        [one] { $count } package
       *[other] { $count } packages
    }
packages-search = Search packages
packages-direct = Direct
packages-transitive = Transitive
packages-use = Use
packages-any-use = Any use
packages-dev = Development only
packages-not-dev = Without development
packages-ecosystem = Ecosystem
packages-any-ecosystem = Any ecosystem
package-direct = direct
package-transitive = transitive
package-dev = dev
package-path = local folder
package-workspace = workspace
package-unpinned = not pinned
