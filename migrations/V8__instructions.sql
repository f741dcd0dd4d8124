-- A checkout's latest answer about its instruction files, as the API's `ProjectInstructions`.
-- Its `items` are its findings.
ALTER TABLE measurements
    DROP CONSTRAINT measurements_kind_check,
    ADD CONSTRAINT measurements_kind_check CHECK (kind IN ('disk', 'assets', 'instructions'));
