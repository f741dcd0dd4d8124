-- A coding agent on a machine. It outlasts its keys. The machine need not be in the catalog.
CREATE TABLE agents (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    machine text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX agents_by_name ON agents (lower(name), coalesce(machine, ''));

ALTER TABLE tokens
    ADD agent_id bigint REFERENCES agents,
    -- The only projects that an agent's key may see, ascending; null for all.
    ADD project_ids bigint[];
INSERT INTO agents (name) SELECT label FROM tokens WHERE role = 'agent' ORDER BY id ON CONFLICT DO NOTHING;
UPDATE tokens SET agent_id = agents.id FROM agents WHERE role = 'agent' AND lower(name) = lower(label);
ALTER TABLE tokens ADD CHECK ((role = 'agent') = (agent_id IS NOT NULL));

-- Each key's calls in its current minute.
CREATE UNLOGGED TABLE mcp_calls (
    token_id bigint PRIMARY KEY,
    since timestamptz NOT NULL,
    calls bigint NOT NULL
) WITH (fillfactor = 20);

CREATE INDEX checkouts_by_path ON checkouts (path);
CREATE INDEX projects_merged ON projects (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE audit_log (
    sequence bigint PRIMARY KEY,
    -- How `hash` is worked out.
    format integer NOT NULL,
    at timestamptz NOT NULL,
    actor text NOT NULL,
    operation text NOT NULL,
    target text NOT NULL,
    -- JSON, kept as text because these very bytes are hashed.
    details text NOT NULL,
    previous_hash text NOT NULL,
    hash text NOT NULL
);
CREATE INDEX audit_log_by_target ON audit_log (target, sequence);
CREATE INDEX audit_log_by_operation ON audit_log (operation, at);

-- Names the ledger file, so that a new database is not held to an old one's.
CREATE TABLE audit_chain (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id text NOT NULL
);
INSERT INTO audit_chain (id) VALUES (left(md5(random()::text || clock_timestamp()::text), 12));

-- Notes, the journal and tasks keep the project that they were written in. After a merge they are
-- read through `merged_into`, so that a split gives them back.
CREATE TABLE notes (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    revision bigint NOT NULL,
    state text NOT NULL CHECK (state IN ('proposed', 'approved', 'superseded', 'discarded')),
    -- Never edited: other words are another note.
    text text NOT NULL,
    project_id bigint REFERENCES projects,
    everywhere boolean NOT NULL,
    place text,
    valid_until date,
    authority text NOT NULL,
    -- Who proposed it.
    agent_id bigint REFERENCES agents,
    decided_by text,
    successor text REFERENCES notes DEFERRABLE INITIALLY DEFERRED,
    created_at timestamptz NOT NULL DEFAULT now(),
    changed_at timestamptz NOT NULL DEFAULT now(),
    CHECK (everywhere OR project_id IS NOT NULL)
);
CREATE INDEX notes_by_project ON notes (state, project_id);
CREATE INDEX notes_everywhere ON notes (state) WHERE everywhere;
CREATE INDEX notes_by_successor ON notes (successor) WHERE successor IS NOT NULL;

-- Each revision of each note, the current one included. Rows are only added.
CREATE TABLE note_revisions (
    note_id text NOT NULL REFERENCES notes,
    revision bigint NOT NULL,
    state text NOT NULL,
    everywhere boolean NOT NULL,
    place text,
    valid_until date,
    authority text NOT NULL,
    decided_by text,
    successor text,
    -- The first audit row of the decision that made it; null for a proposal.
    decision bigint,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (note_id, revision)
);
CREATE INDEX note_revisions_by_decision ON note_revisions (decision);

CREATE TABLE journal_sessions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects,
    agent_id bigint NOT NULL REFERENCES agents,
    entries bigint NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    last_entry_at timestamptz NOT NULL DEFAULT now(),
    closed_at timestamptz
);
CREATE INDEX journal_sessions_by_project ON journal_sessions (project_id);
CREATE UNIQUE INDEX journal_sessions_open ON journal_sessions (project_id, agent_id) WHERE closed_at IS NULL;

CREATE TABLE journal (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    session_id bigint NOT NULL REFERENCES journal_sessions,
    project_id bigint NOT NULL REFERENCES projects,
    agent_id bigint NOT NULL REFERENCES agents,
    kind text NOT NULL,
    summary text NOT NULL,
    details text,
    files text[] NOT NULL,
    words tsvector NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX journal_by_project ON journal (project_id, serial);
CREATE INDEX journal_by_agent ON journal (project_id, agent_id, serial);
-- A pending list would make every search read it whole.
CREATE INDEX journal_search ON journal USING gin (words) WITH (fastupdate = off);

CREATE TABLE tasks (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    revision bigint NOT NULL DEFAULT 1,
    project_id bigint NOT NULL REFERENCES projects,
    state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'in_progress', 'done', 'discarded')),
    title text NOT NULL,
    description text,
    result text,
    -- Null for the owner.
    creator_id bigint REFERENCES agents,
    holder_id bigint REFERENCES agents,
    -- When its holder last claimed it or wrote in the project's journal. A day later the claim has lapsed.
    held_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    changed_at timestamptz NOT NULL DEFAULT now(),
    CHECK (state <> 'in_progress' OR num_nulls(holder_id, held_at) = 0)
);
CREATE INDEX tasks_by_project ON tasks (project_id, state);
