-- A run's place in its CI job. Both are empty for a run of no job.
ALTER TABLE runs ADD COLUMN purpose TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN follows TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_followed ON runs (follows);

-- Fresh repeats were known by their id alone.
UPDATE runs SET purpose = 'confirmation', follows = substr(id, 1, length(id) - 6)
WHERE id IN (SELECT id || '_fresh' FROM runs);

-- The verdict that a run was given when it ended. The shards of a job share
-- one, and a run that follows another has that one's.
ALTER TABLE runs ADD COLUMN verdict_id TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_verdict ON runs (verdict_id);
CREATE TABLE verdicts (
    id          TEXT PRIMARY KEY,
    decided_at  BIGINT NOT NULL,
    baseline_id TEXT NOT NULL,
    body        BLOB NOT NULL -- zstd of JSON
);

-- The baselines that verdicts used, each once and named by its hash.
CREATE TABLE verdict_baselines (
    id   TEXT PRIMARY KEY,
    body BLOB NOT NULL -- zstd of JSON
);
