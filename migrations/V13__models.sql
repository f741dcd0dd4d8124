-- As the API's `ConnectedModel`. Its key and its address stay on the machine.
ALTER TABLE workers ADD COLUMN model jsonb;

CREATE TABLE spend_settings (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    is_paused boolean NOT NULL DEFAULT false,
    -- Null until the owner sets it, or the first call brings its machine's.
    time_zone text,
    -- By family, and by model.
    caps jsonb NOT NULL DEFAULT '{}',
    rates jsonb NOT NULL DEFAULT '{}'
);
INSERT INTO spend_settings DEFAULT VALUES;

-- The ledger. Every row but a released one counts against its family's cap.
CREATE TABLE model_calls (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    machine_id bigint REFERENCES machines ON DELETE SET NULL,
    family text NOT NULL,
    provider text NOT NULL,
    model text NOT NULL,
    state text NOT NULL CHECK (state IN ('reserved', 'sent', 'completed', 'uncertain', 'released')),
    reserved_at timestamptz NOT NULL,
    -- Set if it counts against the automatic share: its project's id, or 0.
    share_scope bigint,
    input_tokens bigint,
    output_tokens bigint
);
CREATE INDEX model_calls_by_time ON model_calls (reserved_at);

CREATE TABLE model_descriptions (
    project_id bigint REFERENCES projects ON DELETE CASCADE,
    language text,
    body text NOT NULL,
    model text NOT NULL,
    -- Of the prompt that it answers.
    input_hash text NOT NULL,
    written_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (project_id, language)
);

-- Where the owner's own turns are. Their words stay on their machine.
CREATE TABLE turns (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    session bigint NOT NULL REFERENCES captured_sessions,
    -- The grant that it was found under, and when that began. It goes when that ends.
    purpose text NOT NULL,
    since timestamptz NOT NULL,
    at timestamptz NOT NULL,
    chars bigint NOT NULL,
    hash text NOT NULL,
    -- As the API's `TurnPlace`.
    place jsonb NOT NULL,
    is_taken boolean NOT NULL DEFAULT false,
    is_mined boolean NOT NULL DEFAULT false,
    seen_at timestamptz NOT NULL DEFAULT now(),
    -- An agent may write a turn again: in a compaction, or in a fork of its session.
    UNIQUE (session, purpose, hash),
    UNIQUE (hash, purpose, at)
);
CREATE INDEX turns_waiting ON turns (session) WHERE NOT is_taken;

ALTER TABLE journal ADD is_mined boolean NOT NULL DEFAULT false;

-- What a job of the kind `study` reads, frozen before it pays.
CREATE TABLE studies (
    job_id bigint PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    key text NOT NULL,
    purpose text NOT NULL,
    project_id bigint REFERENCES projects,
    -- Whether it counts against its family's automatic share.
    is_background boolean NOT NULL,
    turns bigint[] NOT NULL,
    -- The ids of the journal entries, or of the sessions of its turns.
    sources text[] NOT NULL,
    calls bigint NOT NULL DEFAULT 0,
    -- From a call's reservation until its worker says what came of it.
    is_in_doubt boolean NOT NULL DEFAULT false,
    is_void boolean NOT NULL DEFAULT false,
    -- A paid answer, or the rest of one, as the API's `Findings`.
    staged jsonb,
    -- As the API's `StudyOutcome`.
    outcome jsonb NOT NULL DEFAULT '{}'
);

-- For the rules that Hangar found.
CREATE TABLE provenance (
    unit_id text PRIMARY KEY,
    method text NOT NULL,
    model text,
    relation text NOT NULL,
    target text
);
CREATE TABLE quotes (
    unit_id text NOT NULL REFERENCES provenance,
    position bigint NOT NULL,
    text text NOT NULL,
    -- A session's or a journal entry's id. Null for a file.
    source text,
    place text NOT NULL,
    at timestamptz,
    PRIMARY KEY (unit_id, position)
);
CREATE INDEX quotes_by_source ON quotes (source);
