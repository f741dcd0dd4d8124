-- One row, written at the first sign-in.
CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    session_key bytea NOT NULL,
    first_signin_at timestamptz,
    -- The address by which an operator first signed in.
    first_signin_origin text
);

CREATE TABLE machines (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    os text NOT NULL DEFAULT 'other',
    -- The name of the account that last scanned.
    account text,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_scan_at timestamptz
);

CREATE TABLE roots (
    machine_id bigint NOT NULL REFERENCES machines ON DELETE CASCADE,
    path text COLLATE "C" NOT NULL,
    scanned_at timestamptz NOT NULL,
    problems jsonb NOT NULL,
    PRIMARY KEY (machine_id, path)
);

CREATE TABLE tokens (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    label text NOT NULL,
    role text NOT NULL CHECK (role IN ('operator', 'viewer', 'machine', 'agent')),
    -- SHA-256. Null for a browser, whose signed cookie names this row instead.
    secret_hash bytea UNIQUE,
    machine_id bigint REFERENCES machines,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz,
    expires_at timestamptz,
    revoked_at timestamptz,
    CHECK ((role = 'machine') = (machine_id IS NOT NULL))
);
CREATE UNIQUE INDEX tokens_label_in_force ON tokens (label) WHERE revoked_at IS NULL;

CREATE TABLE signin_codes (
    code_hash bytea PRIMARY KEY,
    role text NOT NULL CHECK (role IN ('operator', 'viewer')),
    expires_at timestamptz NOT NULL
);

-- What lasts when folders move. Its facts are its checkouts'.
CREATE TABLE projects (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE checkouts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects,
    machine_id bigint NOT NULL REFERENCES machines,
    path text COLLATE "C" NOT NULL,
    name text NOT NULL,
    remote_key text,
    root_commit text,
    inner_path text NOT NULL,
    -- Whether a search reports it even inside another project.
    is_repository boolean NOT NULL,
    -- Worst first; null when nothing is at risk.
    risk_rank smallint,
    risk_level text CHECK (risk_level IN ('high', 'medium', 'low')),
    -- The checkout as in a scan document of `facts_format`, less what has a table of its own.
    facts jsonb NOT NULL,
    facts_format integer NOT NULL,
    -- SHA-256 of everything that the scan said, to tell a change from a repeat.
    scan_hash bytea NOT NULL,
    dependencies_hash bytea NOT NULL,
    -- What the facts say of who made it.
    lineage jsonb NOT NULL,
    owner_clues_hash bytea NOT NULL,
    -- A copy of it would share one of these.
    family_keys text[] NOT NULL,
    -- Whether the owner, and its family, are yet to be worked out since it changed.
    owner_pending boolean NOT NULL DEFAULT true,
    family_pending boolean NOT NULL DEFAULT true,
    created_at timestamptz NOT NULL DEFAULT now(),
    scanned_at timestamptz NOT NULL,
    missing_since timestamptz,
    UNIQUE (machine_id, path)
) WITH (fillfactor = 85);
CREATE INDEX checkouts_by_project ON checkouts (project_id);
CREATE INDEX checkouts_by_remote ON checkouts USING hash (remote_key);
CREATE INDEX checkouts_by_root_commit ON checkouts USING hash (root_commit);
CREATE INDEX checkouts_at_risk ON checkouts (risk_rank, path, id)
    WHERE risk_rank IS NOT NULL AND missing_since IS NULL;
CREATE INDEX checkouts_by_family_key ON checkouts USING gin (family_keys) WITH (fastupdate = off);
CREATE INDEX checkouts_owner_pending ON checkouts (id) WHERE owner_pending;
CREATE INDEX checkouts_family_pending ON checkouts (machine_id) WHERE family_pending;

CREATE TABLE packages (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ecosystem text NOT NULL,
    name text COLLATE "C" NOT NULL,
    UNIQUE (ecosystem, name)
);

CREATE TABLE dependencies (
    checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    package_id integer NOT NULL REFERENCES packages,
    -- Empty when the files give no exact version.
    version text COLLATE "C" NOT NULL,
    is_direct boolean NOT NULL,
    is_dev boolean,
    is_private boolean NOT NULL,
    source text NOT NULL,
    requirement text,
    manifest text,
    PRIMARY KEY (checkout_id, package_id, version)
);
CREATE INDEX dependencies_by_package ON dependencies (package_id);

-- Each checkout that is a copy, beside the live one of its family on the same machine.
CREATE TABLE copies (
    checkout_id bigint PRIMARY KEY REFERENCES checkouts ON DELETE CASCADE,
    live_checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    redundant_bytes bigint NOT NULL,
    likeness jsonb NOT NULL
);
CREATE INDEX copies_by_live ON copies (live_checkout_id);

CREATE TABLE corrections (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    -- As the API's `Corrections`.
    corrections jsonb NOT NULL,
    icon_media_type text,
    icon bytea,
    icon_version text,
    CHECK (num_nulls(icon_media_type, icon, icon_version) IN (0, 3))
);

CREATE TABLE owner_identities (
    kind text NOT NULL CHECK (kind IN ('email', 'name', 'account')),
    value text NOT NULL,
    is_mine boolean NOT NULL,
    -- The owner's own word, which inference never changes.
    is_stated boolean NOT NULL,
    PRIMARY KEY (kind, value)
);

CREATE TABLE icons (
    checkout_id bigint PRIMARY KEY REFERENCES checkouts ON DELETE CASCADE,
    media_type text NOT NULL,
    image bytea NOT NULL,
    version text NOT NULL
);

-- A checkout's counts at each scan that found a change: the first and the newest 30.
CREATE TABLE snapshots (
    checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    id bigint GENERATED ALWAYS AS IDENTITY,
    taken_at timestamptz NOT NULL,
    health smallint CHECK (health BETWEEN 0 AND 100),
    commits bigint,
    unpushed bigint,
    uncommitted bigint,
    untracked bigint,
    PRIMARY KEY (checkout_id, id)
);

-- All that a list of projects filters, sorts and shows, in one row each.
-- It is derived from the checkouts, and rewritten in the transaction that changes one.
CREATE TABLE listings (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    live_checkout_id bigint NOT NULL REFERENCES checkouts,
    slug text NOT NULL,
    name text NOT NULL,
    -- The name in lower case, without accents.
    name_key text COLLATE "C" NOT NULL,
    search_words text[] NOT NULL,
    search_terms tsvector GENERATED ALWAYS AS (array_to_tsvector(search_words)) STORED,
    search_text text NOT NULL,
    touched_at timestamptz,
    -- Null when the state follows from `touched_at` and today's date.
    undated_state text CHECK (undated_state IN ('no_git', 'no_commits', 'unknown')),
    backup text NOT NULL CHECK (backup IN ('pushed', 'unknown', 'unbacked')),
    needs_attention boolean NOT NULL,
    -- Sort keys: a list ascends by one of these, then by `name_key`.
    recent_rank bigint NOT NULL,
    risk_rank bigint NOT NULL,
    commits_rank bigint NOT NULL,
    commits bigint,
    agent_commits bigint,
    languages text[] NOT NULL,
    language_keys text[] NOT NULL,
    agents text[] NOT NULL,
    -- In the order of `agents`.
    commits_by_agent bigint[] NOT NULL,
    machines text[] NOT NULL,
    technologies text[] NOT NULL,
    categories text[] NOT NULL,
    origin text NOT NULL,
    -- Health's points without those for freshness, which follow from `touched_at` and today's date.
    health_earned integer NOT NULL,
    health_available integer NOT NULL,
    is_copy boolean NOT NULL,
    card jsonb NOT NULL
);
CREATE INDEX listings_by_name ON listings (name_key, project_id);
CREATE INDEX listings_by_recent ON listings (recent_rank, name_key, project_id);
CREATE INDEX listings_by_risk ON listings (risk_rank, name_key, project_id);
CREATE INDEX listings_by_commits ON listings (commits_rank, name_key, project_id);
CREATE INDEX listings_by_state ON listings (undated_state, touched_at);
CREATE INDEX listings_by_origin ON listings (is_copy, origin);
CREATE INDEX listings_by_live_checkout ON listings (live_checkout_id);
CREATE INDEX listings_by_backup ON listings (backup, needs_attention);
-- A pending list would make every search read it whole.
CREATE INDEX listings_search ON listings USING gin (search_terms) WITH (fastupdate = off);
CREATE INDEX listings_facets ON listings USING gin (language_keys, agents, machines, technologies, categories)
    WITH (fastupdate = off);
