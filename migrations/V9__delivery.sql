CREATE TABLE decisions (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    revision bigint NOT NULL,
    state text NOT NULL CHECK (state IN ('active', 'dismissed')),
    -- As the API's `Parts`. Never edited: revising makes another decision of the same family.
    parts jsonb NOT NULL,
    words tsvector NOT NULL,
    -- The id of its first.
    family text NOT NULL,
    project_id bigint REFERENCES projects,
    everywhere boolean NOT NULL,
    valid_until date,
    authority text NOT NULL,
    decided_by text NOT NULL,
    successor text REFERENCES decisions DEFERRABLE INITIALLY DEFERRED,
    created_at timestamptz NOT NULL DEFAULT now(),
    changed_at timestamptz NOT NULL DEFAULT now(),
    CHECK (everywhere OR project_id IS NOT NULL)
);
CREATE INDEX decisions_by_project ON decisions (state, project_id);
CREATE INDEX decisions_everywhere ON decisions (state) WHERE everywhere;
CREATE INDEX decisions_by_family ON decisions (family);
CREATE INDEX decisions_revised ON decisions (family) WHERE state = 'active' AND id <> family;
CREATE INDEX decisions_search ON decisions USING gin (words) WITH (fastupdate = off);

-- Each revision of each decision, the current one included. Rows are only added.
CREATE TABLE decision_revisions (
    decision_id text NOT NULL REFERENCES decisions,
    revision bigint NOT NULL,
    state text NOT NULL,
    decided_by text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (decision_id, revision)
);

-- How often what agents get in a project has changed. The scope is its id, or 0 for all projects.
CREATE TABLE memory_generations (
    scope bigint PRIMARY KEY,
    generation bigint NOT NULL
);

-- What one recipient in one session has in view of one project.
CREATE TABLE contexts (
    id text PRIMARY KEY,
    machine_id bigint NOT NULL REFERENCES machines,
    agent text NOT NULL,
    -- The agent's own ids. The recipient is a subagent's, or empty for the main agent.
    session text NOT NULL,
    recipient text NOT NULL,
    project_id bigint NOT NULL REFERENCES projects,
    generation bigint NOT NULL DEFAULT 1,
    invoked_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (machine_id, agent, session, recipient, project_id)
);

-- What offers of the same content share, by its SHA-256.
CREATE TABLE offer_bodies (
    hash text PRIMARY KEY,
    body text NOT NULL
);

CREATE TABLE offers (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    project_id bigint NOT NULL REFERENCES projects,
    road text NOT NULL,
    event text,
    -- The names that are shown.
    agent text NOT NULL,
    machine text,
    context_id text REFERENCES contexts,
    context_generation bigint,
    status text NOT NULL,
    content_hash text NOT NULL,
    rendered_hash text NOT NULL,
    -- As the API's `Account`.
    account jsonb NOT NULL,
    -- Its text is these three in a row. It loses the body after 30 days.
    opening text NOT NULL,
    body_hash text REFERENCES offer_bodies,
    closing text NOT NULL,
    units bigint NOT NULL,
    bytes bigint NOT NULL,
    attempt text NOT NULL DEFAULT 'unknown' CHECK (attempt IN ('sent', 'failed', 'unknown')),
    latency_ms bigint,
    reception text NOT NULL DEFAULT 'unknown' CHECK (reception IN ('full', 'partial', 'not_observed', 'unknown')),
    doubt text,
    at timestamptz NOT NULL,
    CHECK ((reception = 'unknown') = (doubt IS NOT NULL))
) WITH (fillfactor = 90);
CREATE INDEX offers_by_project ON offers (project_id, serial);
CREATE INDEX offers_by_context ON offers (context_id) WHERE context_id IS NOT NULL;
CREATE INDEX offers_by_body ON offers (body_hash) WHERE body_hash IS NOT NULL;

CREATE TABLE offer_units (
    offer bigint NOT NULL REFERENCES offers,
    position bigint NOT NULL,
    -- The offer's, so that an index finds a unit's last one in a project.
    project_id bigint NOT NULL,
    kind text NOT NULL,
    unit_id text NOT NULL,
    revision bigint NOT NULL,
    -- Its UTF-8 bytes in the offer's text, and their SHA-256.
    start_byte bigint NOT NULL,
    end_byte bigint NOT NULL,
    hash text NOT NULL,
    -- Whether a partial reception holds it.
    is_intact boolean NOT NULL DEFAULT false,
    PRIMARY KEY (offer, position)
);
CREATE INDEX offer_units_by_unit ON offer_units (unit_id, project_id, offer);

-- An agent program on a machine. Each column is null until the machine has told it.
CREATE TABLE machine_agents (
    machine_id bigint NOT NULL REFERENCES machines,
    agent text NOT NULL,
    -- As the API's `HookStatus` and `HistorySize`.
    hooks jsonb,
    history jsonb,
    invoked_at timestamptz,
    PRIMARY KEY (machine_id, agent)
);

CREATE TABLE agent_versions (
    machine_id bigint NOT NULL REFERENCES machines,
    agent text NOT NULL,
    -- Empty if the history names none.
    version text NOT NULL,
    invoked_at timestamptz,
    verified_at timestamptz,
    PRIMARY KEY (machine_id, agent, version)
);

-- The agent programs whose histories may be opened.
CREATE TABLE sources (
    agent text PRIMARY KEY,
    allowed_at timestamptz NOT NULL
);

-- Every change to a grant. Rows are only added: their order tells since when each has held.
CREATE TABLE grant_settings (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    agent text NOT NULL,
    purpose text NOT NULL,
    -- Null for all projects.
    project_id bigint REFERENCES projects,
    -- 0 is off. Null makes a project follow the setting for all.
    notice smallint,
    at timestamptz NOT NULL
);

-- When a project was last merged, split or readmitted. No grant reaches further back in it.
CREATE TABLE capture_floors (
    project_id bigint PRIMARY KEY REFERENCES projects,
    at timestamptz NOT NULL
);

CREATE TABLE captured_sessions (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    machine_id bigint NOT NULL REFERENCES machines,
    agent text NOT NULL,
    -- The agent's own id.
    session text NOT NULL,
    project_id bigint NOT NULL REFERENCES projects,
    version text,
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL,
    UNIQUE (machine_id, agent, session, project_id)
);
CREATE INDEX captured_sessions_by_project ON captured_sessions (project_id, last_at);

CREATE TABLE facts (
    serial bigint GENERATED ALWAYS AS IDENTITY,
    session bigint NOT NULL REFERENCES captured_sessions,
    record text NOT NULL,
    index integer NOT NULL,
    at timestamptz,
    -- As the API's `Happening`.
    happening jsonb NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (session, record, index)
);
CREATE INDEX facts_by_age ON facts USING brin (stored_at);

-- The commits that a session's history says it made. The id may be abbreviated.
CREATE TABLE commit_claims (
    session bigint NOT NULL REFERENCES captured_sessions,
    commit_id text NOT NULL,
    PRIMARY KEY (session, commit_id)
);
CREATE INDEX commit_claims_by_prefix ON commit_claims (left(commit_id, 7));

-- Those that a scan has since found in a checkout, unsigned.
CREATE TABLE credited_commits (
    checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    commit_id text NOT NULL,
    session bigint NOT NULL REFERENCES captured_sessions,
    committed_at timestamptz NOT NULL,
    PRIMARY KEY (checkout_id, commit_id)
);
