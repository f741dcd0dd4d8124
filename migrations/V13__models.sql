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
