-- A suite's revision goes up when its corpus or recipe is replaced, and a result has the one that it ran.
ALTER TABLE suites ADD COLUMN revision BIGINT NOT NULL DEFAULT 1;
ALTER TABLE suite_results ADD COLUMN revision BIGINT NOT NULL DEFAULT 1;

-- The redacted text behind one recording's findings. It is case text, so it is kept apart from its result.
CREATE TABLE suite_diffs (
    result    TEXT NOT NULL,
    side      BIGINT NOT NULL, -- of a comparison, or the branch of a fork
    recording TEXT NOT NULL,
    stored_at BIGINT NOT NULL,
    body      BLOB NOT NULL, -- zstd of JSON
    PRIMARY KEY (result, side, recording)
);
