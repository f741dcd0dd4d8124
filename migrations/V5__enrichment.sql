-- What each package's registry last said.
CREATE TABLE releases (
    package_id integer PRIMARY KEY REFERENCES packages,
    attempted_at timestamptz NOT NULL,
    -- As the API's `LookupFailure`; null if the last attempt was answered.
    failure jsonb,
    -- Null until an attempt is answered. A failure leaves this and all below as they were.
    checked_at timestamptz,
    is_absent boolean NOT NULL DEFAULT false,
    latest text,
    deprecation text,
    yanked text[] NOT NULL DEFAULT '{}'
);

-- The exact versions of public packages that projects have used.
CREATE TABLE package_versions (
    package_id integer NOT NULL REFERENCES packages,
    version text COLLATE "C" NOT NULL,
    gap text CHECK (gap IN ('current', 'prerelease', 'patch', 'minor', 'major')),
    is_yanked boolean NOT NULL DEFAULT false,
    -- Whether the two above are yet to be worked out from the package's release.
    gap_pending boolean NOT NULL DEFAULT true,
    -- As in `releases`, but of OSV.
    attempted_at timestamptz,
    failure jsonb,
    checked_at timestamptz,
    is_uncheckable boolean NOT NULL DEFAULT false,
    upgrade text,
    -- Whether the listings of the projects that use it are yet to learn of a change.
    listings_pending boolean NOT NULL DEFAULT false,
    PRIMARY KEY (package_id, version)
);
CREATE INDEX package_versions_gap_pending ON package_versions (package_id) WHERE gap_pending;
CREATE INDEX package_versions_listings_pending ON package_versions (package_id) WHERE listings_pending;

-- OSV's records, less what Hangar does not read. One of another `format` is fetched again.
CREATE TABLE osv_records (
    id text PRIMARY KEY,
    modified text NOT NULL,
    format integer NOT NULL,
    record jsonb NOT NULL
);

-- Each advisory of each version, with its aliases merged.
CREATE TABLE vulnerabilities (
    package_id integer NOT NULL,
    version text COLLATE "C" NOT NULL,
    advisory_id text NOT NULL,
    -- That id and its aliases. Which of them leads can change, so compare these.
    ids text[] NOT NULL,
    -- 0 low, 1 unknown, 2 medium, 3 high, 4 critical.
    severity smallint NOT NULL CHECK (severity BETWEEN 0 AND 4),
    is_cleared_by_upgrade boolean NOT NULL,
    -- As the API's `Advisory`.
    advisory jsonb NOT NULL,
    PRIMARY KEY (package_id, version, advisory_id),
    FOREIGN KEY (package_id, version) REFERENCES package_versions ON DELETE CASCADE
);

CREATE TABLE advisory_dismissals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- An id or an alias.
    advisory text NOT NULL,
    -- Null for all projects. It also holds for the project that this one is merged into.
    project_id bigint REFERENCES projects,
    reason text,
    -- Null for good.
    until timestamptz,
    dismissed_at timestamptz NOT NULL DEFAULT now(),
    CHECK (reason IS NOT NULL OR until IS NOT NULL)
);
CREATE UNIQUE INDEX advisory_dismissals_by_advisory ON advisory_dismissals (advisory, (coalesce(project_id, 0)));

ALTER TABLE listings
    -- As the API's `PackageTally`.
    ADD packages jsonb NOT NULL DEFAULT '{}',
    -- The live checkout's, and what that was when its packages were last looked up.
    ADD dependencies_hash bytea NOT NULL DEFAULT '',
    ADD looked_up_hash bytea NOT NULL DEFAULT '';
UPDATE listings SET dependencies_hash = checkouts.dependencies_hash FROM checkouts WHERE checkouts.id = live_checkout_id;
CREATE INDEX listings_lookup_pending ON listings (project_id) WHERE dependencies_hash <> looked_up_hash;

-- Each advisory, once for each version of a package and each checkout that uses it.
CREATE VIEW checkout_exposures AS
SELECT checkouts.project_id, dependencies.checkout_id, dependencies.is_direct, dependencies.is_dev, vulnerabilities.*,
       coalesce(quiet.until = 'infinity', false) AS is_dismissed,
       coalesce(quiet.until > now(), false) AS is_dismissed_or_snoozed
FROM vulnerabilities
JOIN dependencies USING (package_id, version)
JOIN checkouts ON checkouts.id = dependencies.checkout_id
CROSS JOIN LATERAL (
    SELECT max(coalesce(until, 'infinity')) AS until
    FROM advisory_dismissals AS dismissals LEFT JOIN projects ON projects.id = dismissals.project_id
    WHERE dismissals.advisory = ANY (vulnerabilities.ids)
      AND (dismissals.project_id IS NULL OR checkouts.project_id IN (projects.id, projects.merged_into))
) AS quiet
WHERE dependencies.source = 'registry' AND NOT dependencies.is_private;

-- Those of live checkouts, which are their projects'.
CREATE VIEW exposures AS
SELECT * FROM checkout_exposures WHERE checkout_id IN (SELECT live_checkout_id FROM listings);

-- Who uses each registry package, among the projects that are neither hidden nor a copy.
-- It is counted outside ingest, where writers of shared counters would deadlock.
CREATE TABLE package_uses (
    package_id integer PRIMARY KEY REFERENCES packages,
    projects bigint NOT NULL,
    direct_projects bigint NOT NULL,
    -- Whether every one of them may take it from a private index.
    is_private boolean NOT NULL,
    versions text[] COLLATE "C" NOT NULL,
    -- In the order of `versions`.
    projects_by_version bigint[] NOT NULL
);
CREATE INDEX package_uses_by_projects ON package_uses ((-projects));

CREATE TABLE enrichment (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Passes that were asked for are numbered: the last, the last that was forced, and the last done.
    requested bigint NOT NULL DEFAULT 0,
    forced bigint NOT NULL DEFAULT 0,
    finished bigint NOT NULL DEFAULT 0,
    finished_at timestamptz,
    next_pass_at timestamptz NOT NULL DEFAULT now(),
    -- One replica looks packages up at a time, under the lease of this number.
    lease bigint NOT NULL DEFAULT 0,
    lease_expires_at timestamptz,
    -- As the API's `PassProgress`.
    progress jsonb,
    -- The addresses that were asked when a server last started.
    addresses text[] NOT NULL DEFAULT '{}',
    -- `HANGAR_PRIVATE_PACKAGES`, as a server was last given it.
    private_packages text NOT NULL DEFAULT '',
    -- Stands for the listings that `package_uses` was counted from.
    counted_from text NOT NULL DEFAULT ''
);
INSERT INTO enrichment DEFAULT VALUES;
