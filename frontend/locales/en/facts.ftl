## A description made from facts

composed-mark = Inferred
composed-note = It has no description of its own. Hangar wrote this from what it found.
composed-kind = { $kind }.
composed-built-with = { $kind } built with { $names }.
composed-services = Uses { $names }.
composed-stores = Set up for { $names }.
composed-agent = Written with { $agent }.
kind-mobile-app = Mobile app
kind-desktop-app = Desktop app
kind-web-app = Web app
kind-cli = Command-line tool
kind-package = Package
kind-backend = Backend
kind-container = Container
kind-project = Project

## Runbook

runbook-title = Pick it up again
runbook-none = No file says how to install, start, test or build it.
runbook-from = from { $file }
runbook-in = in { $folder }
set-by-you = set by you
purpose-install = Install
purpose-start = Start
purpose-test = Test
purpose-build = Build
variables-no-file =
    { $count ->
        [one] There is only the example file, so its variable is not set
       *[other] There is only the example file, so its { $count } variables are not set
    }
variables-unreadable = { $file } could not be read, so missing variables are unknown
variables-set = { $file } has every variable of the example
variables-missing =
    { $count ->
        [one] { $count } variable is not set in { $file }
       *[other] { $count } variables are not set in { $file }
    }

## Technologies

stack-title = Stack · select one to see why
technology-framework = Framework
technology-language = Language
technology-database = Database
technology-model = AI model
technology-platform = Platform
technology-runtime = Runtime
technology-tool = Tool
technology-package-manager = Package manager
evidence-file = It has the file { $value }
evidence-folder = It has the folder { $value }
evidence-content = { $file } contains “{ $value }”
evidence-dependency = { $file } depends on { $value }
evidence-script = A script in { $file } runs { $value }
evidence-language = It is { $value }% of the code
evidence-correction = You said so
evidence-some-file = one of its files

## Health

health-score = Health { $score } of 100
health-graded = Health { $score } · grade { $grade }
health-unmeasured = Health not measured
health-skipped = not measured
health-skipped-note = What was not measured counts neither for nor against.
health-history = At each scan with a change
health-today = Today
health-trend = Health history, from { $first } to { $last }
signal-freshness = Recent activity
signal-lockfile = Lockfiles
signal-ci = Continuous integration
signal-tests = Tests
signal-readme = README
signal-licence = Licence
signal-up-to-date = Dependencies up to date
signal-advisories = Advisories
finding-freshness =
    { $days ->
        [0] last commit within a day
        [one] last commit { $days } day ago
       *[other] last commit { $days } days ago
    }
finding-lockfile =
    { $total ->
        [one] { $count } of { $total } manifest locked
       *[other] { $count } of { $total } manifests locked
    }
finding-readme =
    { $count ->
        [one] { $count } character
       *[other] { $count } characters
    }
finding-none = none found

## Origin

origin-title = Origin
origin-own = Yours
origin-forked = Your fork
origin-foreign = Someone else’s
origin-template = Untouched template
origin-no-signals = Nothing shows whose it is
origin-fork-of = Fork of { $who }’s project
origin-started-by = started by { $who }
origin-others-account = The remote is under the account { $value }, which is not yours
origin-own-account = The remote is under your account { $value }
origin-others-first-commit = { $value } made the first commit
origin-own-first-commit = You made the first commit, as { $value }
origin-others-licence = The licence names { $value }
origin-restarted-history = Every commit is yours but the licence names { $value }, so the history was started anew
origin-owner-share = You made { $value }% of its recent commits
origin-generator = The generator { $value } made the first commit
origin-tutorial-wording = The README opens like a tutorial: “{ $value }”
origin-archive-suffix = The folder’s name ends in “{ $value }”, like a downloaded archive

## Targets and services

targets-title = Set up for
targets-note = Its files set these up. That does not show that it is live there.
target-web = Web
target-desktop = Desktop
target-cli = Command line
services-title = Services
service-deep = This project
service-console = Console
