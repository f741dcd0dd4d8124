## The Projects screen

catalog-title = Projects
catalog-search = Search projects
catalog-search-hint = Name, technology or folder
catalog-matches =
    { $count ->
        [one] { $count } project
       *[other] { $count } projects
    }
catalog-no-match = No project matches
catalog-no-match-hint = Try fewer words, or remove a filter.
catalog-clear = Show all
catalog-empty = No projects yet
catalog-empty-elsewhere = Is your code on another machine? Add it
catalog-empty-hint = Scan the folder that holds your code. Projects appear here as soon as it is done.

## Totals

summary-states = Activity
summary-active =
    { $count ->
        [one] active in the last 60 days
       *[other] active in the last 60 days
    }
summary-unbacked-title = Unbacked work
summary-unbacked =
    { $count ->
        [one] project has work that no remote holds
       *[other] projects have work that no remote holds
    }
summary-see-risks = See what is at risk
summary-agents = Made by agents
summary-agent-commits =
    { $total ->
        [one] of { $total } commit
       *[other] of { $total } commits
    }
summary-no-commits = No commits have been read.
summary-languages = Projects by language

## Filters, order and layout

filters = Filters
filter-all = All
filter-attention = Needs attention
filter-favourites = Favourites
filter-language = Language
filter-any-language = Any language
filter-agent = Agent
filter-any-agent = Any agent
filter-machine = Machine
filter-any-machine = Any machine
sort = Order
sort-relevance = Best match
sort-recent = Last touched
sort-name = Name
sort-risk = Worst risk
sort-commits = Most commits
layout = Layout
layout-grid = Grid
layout-list = List

## States

state-active = Active
state-paused = Paused
state-dormant = Dormant
state-no-git = No git
state-no-commits = No commits
state-unknown = History unknown

## Cards

no-description = No description
card-missing = Folder not found
card-problems =
    { $count ->
        [one] { $count } problem found
       *[other] { $count } problems found
    }
card-agent =
    { $count ->
        [one] { $agent } made { $count } commit
       *[other] { $agent } made { $count } commits
    }
preview = Preview
preview-open = Open project

## More filters and marks

filters-more = More filters
filter-owner = Owner
filter-any-owner = Any owner
filter-mine = Mine
filter-not-mine = Not mine
filter-category = Category
filter-any-category = Any category
filter-technology = Technology
filter-any-technology = Any technology
filter-copies = Show copies
sort-health = Lowest health
category-web = Web
category-mobile = Mobile
category-backend = Backend
category-tools = Tools
category-ai = AI
category-other = Other
card-foreign = Not yours

## The daily brief

brief-since = Since { $when }
brief-quiet = No new commits or projects
brief-commits-at-least =
    { $count ->
        [one] at least { $count } commit
       *[other] at least { $count } commits
    }
brief-joined-total =
    { $count ->
        [one] { $count } new project
       *[other] { $count } new projects
    }
brief-joined = joined from { $machine }
brief-joined-title = New in the catalog
brief-all = See all
