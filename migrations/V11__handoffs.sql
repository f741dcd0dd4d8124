-- As the API's `KeyScope`.
ALTER TABLE tokens ADD scopes text[] NOT NULL DEFAULT '{}';

-- Receipts. They hold counts, and no word of a conversation.
CREATE TABLE handoffs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    machine_id bigint NOT NULL REFERENCES machines ON DELETE CASCADE,
    project_id bigint REFERENCES projects ON DELETE SET NULL,
    -- An agent's name. Null for the owner.
    requested_by text,
    -- As the API's `HandoffRecord`.
    record jsonb NOT NULL
);
CREATE INDEX handoffs_by_machine ON handoffs (machine_id, id);

-- The agent that asked for it, if one did.
ALTER TABLE jobs ADD requested_by text;
