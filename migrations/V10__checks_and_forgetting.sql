-- `predicates` is as the API's `Predicates`, or null for none.
ALTER TABLE notes
    ADD predicates jsonb,
    DROP CONSTRAINT notes_state_check,
    ADD CONSTRAINT notes_state_check
        CHECK (state IN ('proposed', 'approved', 'challenged', 'superseded', 'discarded', 'withdrawn', 'purged'));
ALTER TABLE note_revisions ADD predicates jsonb;
ALTER TABLE decisions
    ADD predicates jsonb,
    DROP CONSTRAINT decisions_state_check,
    ADD CONSTRAINT decisions_state_check CHECK (state IN ('active', 'dismissed', 'withdrawn', 'purged'));

-- Null for a claim from before this was kept.
ALTER TABLE tasks ADD claimed_at timestamptz;

CREATE TABLE commitments (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    revision bigint NOT NULL,
    state text NOT NULL CHECK (state IN ('open', 'fulfilled', 'cancelled', 'withdrawn', 'purged')),
    -- Never edited, so that the row is its own snapshot.
    text text NOT NULL,
    conditions text,
    project_id bigint NOT NULL REFERENCES projects,
    -- No foreign key: a task can be forgotten.
    task_id text,
    follows text REFERENCES commitments,
    by_criteria boolean NOT NULL,
    decided_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    changed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX commitments_by_project ON commitments (state, project_id);
CREATE INDEX commitments_by_task ON commitments (task_id) WHERE task_id IS NOT NULL;

-- What notes, decisions and commitments share.
CREATE VIEW units AS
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
    FROM commitments;

CREATE TABLE checks (
    id text PRIMARY KEY,
    unit_id text NOT NULL,
    number bigint NOT NULL,
    revision bigint NOT NULL,
    purpose text NOT NULL CHECK (purpose IN ('grounds', 'applicability', 'violation', 'completion')),
    -- As the API's `Expectation`.
    expect jsonb NOT NULL,
    is_automatic boolean NOT NULL,
    is_muted boolean NOT NULL DEFAULT false,
    decided_by text NOT NULL,
    UNIQUE (unit_id, number)
);

-- The paths that an approved note names, until its live checkout has said which of them exist.
CREATE TABLE awaited_grounds (
    note_id text PRIMARY KEY REFERENCES notes,
    paths text[] NOT NULL,
    -- That of its `where`.
    base text,
    -- The live checkout's HEAD at its first approval.
    approved_on text
);

-- Rows are never changed. One outlasts its check, for the sake of an incident.
CREATE TABLE observations (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    check_id text NOT NULL,
    check_revision bigint NOT NULL,
    unit_id text NOT NULL,
    unit_revision bigint NOT NULL,
    checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    environment text NOT NULL,
    branch text,
    head text,
    result text NOT NULL CHECK (result IN ('pass', 'fail', 'unknown')),
    reason text NOT NULL,
    found text,
    observed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX observations_by_check ON observations (check_id, checkout_id, serial);
CREATE INDEX observations_by_unit ON observations (unit_id);

CREATE TABLE latest_observations (
    check_id text NOT NULL REFERENCES checks ON DELETE CASCADE,
    checkout_id bigint NOT NULL REFERENCES checkouts ON DELETE CASCADE,
    -- Null for an automatic ground whose path was found, and that has yet to be checked.
    observation bigint REFERENCES observations ON DELETE CASCADE,
    seen_at timestamptz NOT NULL,
    -- The checkout's at that time. With another, the observation is stale.
    scan_hash bytea,
    is_mainline boolean NOT NULL,
    -- Whether it has ever passed here, on the default branch.
    has_passed boolean NOT NULL,
    -- Whether its current run of failures has had its incident.
    has_raised boolean NOT NULL DEFAULT false,
    PRIMARY KEY (check_id, checkout_id)
) WITH (fillfactor = 70);
CREATE INDEX latest_observations_by_observation ON latest_observations (observation);

CREATE TABLE incidents (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    observation bigint NOT NULL UNIQUE REFERENCES observations ON DELETE CASCADE,
    -- The check, as it was.
    purpose text NOT NULL,
    expect jsonb NOT NULL,
    -- Whether it set a note aside. The owner then decides on the note, and gives no verdict.
    is_challenge boolean NOT NULL,
    verdict text CHECK (verdict IN ('confirmed', 'false_positive')),
    judged_by text
);

-- The withdrawals and purges that this database has applied. Each is in the deletion journal first.
CREATE TABLE deletions (
    id text PRIMARY KEY,
    serial bigint GENERATED ALWAYS AS IDENTITY,
    action text NOT NULL CHECK (action IN ('withdraw', 'purge')),
    -- As the API's `DeletionTarget` and `DeletionCounts`.
    target jsonb NOT NULL,
    counts jsonb NOT NULL,
    item_ids text[] NOT NULL,
    actor text NOT NULL,
    is_replayed boolean NOT NULL,
    at timestamptz NOT NULL
);

-- Each id that a deletion named, whether or not this database ever had it.
CREATE TABLE forgotten (
    id text PRIMARY KEY,
    is_purged boolean NOT NULL,
    -- A withdrawn entry or task, or a withdrawn session's facts, which have left their own tables.
    kind text,
    project_id bigint REFERENCES projects,
    kept jsonb,
    at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE deletion_journal (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Names the very database that last found the file sound. A copy of it has another name.
    origin text,
    -- Of the file, as it was when this database last caught up with it.
    digest text,
    -- How many deletions have been applied.
    generation bigint NOT NULL DEFAULT 0,
    quarantine_cause text,
    quarantined_at timestamptz,
    restored_at timestamptz,
    CHECK (num_nulls(quarantine_cause, quarantined_at) <> 1)
);
INSERT INTO deletion_journal DEFAULT VALUES;

CREATE TABLE memory_quota (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    catalog_limit bigint NOT NULL DEFAULT 268435456 CHECK (catalog_limit > 0),
    project_limit bigint NOT NULL DEFAULT 67108864 CHECK (project_limit > 0),
    measured_at timestamptz
);
INSERT INTO memory_quota DEFAULT VALUES;

-- Bytes as last measured, with the facts that have come since. The scope is a project's id, or 0.
CREATE TABLE memory_usage (
    scope bigint PRIMARY KEY,
    snapshots bigint NOT NULL,
    offers bigint NOT NULL,
    facts bigint NOT NULL
) WITH (fillfactor = 70);
