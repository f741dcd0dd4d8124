-- An update proposal or a build check. Its job says where and when, and lasts as long.
CREATE TABLE runs (
    job_id bigint PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- Null for a build check.
    package_id integer REFERENCES packages,
    -- The checkout's version and constraint when it was asked for. With others, it was applied.
    version text COLLATE "C",
    requirement text,
    report_format integer NOT NULL,
    -- As the API's `RunReport`: without logs, patch and excerpt, and then whole.
    outline jsonb NOT NULL,
    report jsonb NOT NULL,
    discarded_at timestamptz
);
CREATE INDEX runs_by_package ON runs (package_id, job_id);

-- `proposal` is as the API's `ProposalState`, or null.
CREATE VIEW run_standings AS
    SELECT job_id, outline, jobs.checkout_id, checkouts.project_id, CASE
        WHEN outline->>'branch' IS NULL THEN NULL
        WHEN discarded_at IS NOT NULL THEN 'discarded'
        WHEN EXISTS (SELECT FROM runs AS later JOIN jobs AS its ON its.id = later.job_id
                     WHERE later.package_id = runs.package_id AND later.job_id > runs.job_id
                       AND its.checkout_id = jobs.checkout_id AND later.outline->>'branch' IS NOT NULL) THEN 'superseded'
        WHEN EXISTS (SELECT FROM dependencies AS used
                     WHERE (used.checkout_id, used.package_id, used.version) = (jobs.checkout_id, runs.package_id, runs.version)
                       AND (used.version <> '' OR used.requirement IS NOT DISTINCT FROM runs.requirement)) THEN 'waiting'
        ELSE 'applied' END AS proposal
    FROM runs JOIN jobs ON jobs.id = job_id JOIN checkouts ON checkouts.id = jobs.checkout_id;

-- Whoever hears of proposed notes hears of proposed upgrades.
UPDATE channels SET events = events || 'update'::text WHERE 'proposal' = ANY (events);
