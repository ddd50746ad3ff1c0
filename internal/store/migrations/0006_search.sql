CREATE INDEX recordings_by_turn ON recordings (conversation, turn);

-- The search_ tables are made from the recordings, and hold nothing else. A
-- migration that empties them has them made again.

-- One row for each recording, under its seq. A facet is named by its term.
CREATE TABLE search_turns (
    seq       INTEGER PRIMARY KEY,
    recording TEXT NOT NULL, -- the id that it had when it was indexed
    likeness  TEXT NOT NULL,
    path      TEXT NOT NULL,
    facets    TEXT NOT NULL -- all that count it, separated by spaces
);

-- How many recordings have each label, tool, sequence of tools and likeness.
CREATE TABLE search_facets (
    term    TEXT PRIMARY KEY,
    kind    TEXT NOT NULL,
    name    BLOB NOT NULL,
    turns   BIGINT NOT NULL,
    example BIGINT NOT NULL -- the seq of one of them
);
CREATE INDEX search_facets_by_turns ON search_facets (kind, turns DESC, term);

-- The terms of each recording's words and facets, with its seq as rowid. They
-- come split and folded, so that both engines find the same.
CREATE VIRTUAL TABLE search_terms USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE search_vocabulary USING fts5vocab(search_terms, instance);
