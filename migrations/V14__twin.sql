-- Null until the owner, or `hangar up`, has said.
ALTER TABLE machines ADD is_personal boolean;
ALTER TABLE machine_codes ADD is_personal boolean NOT NULL DEFAULT false;

CREATE TABLE taste_observations (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    -- The id of its session, which is its origin.
    source text NOT NULL REFERENCES captured_sessions (id),
    project_id bigint NOT NULL REFERENCES projects,
    kind text NOT NULL,
    referent text NOT NULL,
    topic text NOT NULL,
    quotes text[] NOT NULL,
    -- When it was said.
    at timestamptz NOT NULL,
    is_withdrawn boolean NOT NULL DEFAULT false,
    is_synthesised boolean NOT NULL DEFAULT false,
    stored_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX taste_observations_by_topic ON taste_observations (topic, at);
CREATE INDEX taste_observations_by_source ON taste_observations (source);
CREATE INDEX taste_observations_new ON taste_observations (topic) WHERE NOT is_synthesised;

CREATE TABLE criteria (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    revision bigint NOT NULL,
    state text NOT NULL CHECK (state IN ('inferred', 'signed', 'proposed', 'vetoed', 'retired', 'withdrawn', 'purged')),
    is_served boolean NOT NULL,
    -- These two are never edited, so that a line with its id means one thing in every TASTE.md.
    text text NOT NULL,
    project_id bigint REFERENCES projects,
    everywhere boolean GENERATED ALWAYS AS (project_id IS NULL) STORED,
    topic text NOT NULL,
    predicates jsonb,
    authority text NOT NULL,
    -- The ids of observations. One that is purged stays named here.
    citations text[] NOT NULL,
    replaces text,
    successor text,
    doubted_on text,
    decided_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    changed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX criteria_served ON criteria (project_id) WHERE is_served;

-- Each revision of each criterion, the current one included. Rows are only added.
CREATE TABLE criterion_revisions (
    criterion_id text NOT NULL REFERENCES criteria,
    revision bigint NOT NULL,
    state text NOT NULL,
    is_served boolean NOT NULL,
    topic text NOT NULL,
    predicates jsonb,
    decided_by text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (criterion_id, revision)
);

CREATE OR REPLACE VIEW units AS
    SELECT id, 'note' AS kind, revision, state, project_id, everywhere, valid_until, predicates,
           text AS headline, concat_ws(E'\n', text, place) AS body
    FROM notes
    UNION ALL
    SELECT id, 'decision', revision, state, project_id, everywhere, valid_until, predicates,
           coalesce(parts->>'decision', parts->>'goal', ''),
           CASE WHEN jsonb_typeof(parts) = 'object' THEN (SELECT string_agg(value, E'\n') FROM jsonb_each_text(parts)) END
    FROM decisions
    UNION ALL
    SELECT id, 'commitment', revision, state, project_id, false, NULL::date, NULL::jsonb,
           text, concat_ws(E'\n', text, conditions)
    FROM commitments
    UNION ALL
    SELECT id, 'criterion', revision, state, project_id, everywhere, NULL::date, predicates, text, text
    FROM criteria;

-- The outbox: what each machine's TASTE.md has been sent, and what it has been seen to hold.
CREATE TABLE taste_files (
    machine_id bigint PRIMARY KEY REFERENCES machines ON DELETE CASCADE,
    path text NOT NULL,
    -- Of the last bytes whose edits were taken.
    hash text,
    edition bigint NOT NULL,
    -- By a criterion's id: the edition that brought its line, its topic, and whether it was read back.
    lines jsonb NOT NULL,
    problem text,
    synced_at timestamptz NOT NULL
);

-- A row outlasts its project's opting out, so that every checkout comes to lose the digest.
CREATE TABLE taste_digests (
    project_id bigint PRIMARY KEY REFERENCES projects,
    is_on boolean NOT NULL
);

CREATE TABLE questions (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    project_id bigint REFERENCES projects,
    -- Null in the Lab.
    agent_id bigint REFERENCES agents,
    text text NOT NULL,
    state text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'drafted', 'abstained')),
    draft text,
    model text,
    citations text[] NOT NULL DEFAULT '{}',
    is_agreed boolean,
    is_withdrawn boolean NOT NULL DEFAULT false,
    -- No foreign key: a job is kept for 14 days, and a question is drafted once.
    job_id bigint,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX questions_waiting ON questions (project_id) WHERE state = 'waiting';

CREATE TABLE critiques (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    project_id bigint NOT NULL REFERENCES projects,
    name text NOT NULL,
    hash text NOT NULL,
    -- Of the criteria that it was judged against.
    criteria_hash text NOT NULL,
    -- Kept only until it is judged.
    image bytea,
    -- Each has `text`, `criterion` and `task`.
    findings jsonb,
    citations text[] NOT NULL DEFAULT '{}',
    model text,
    is_withdrawn boolean NOT NULL DEFAULT false,
    job_id bigint,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX critiques_by_hash ON critiques (hash);
