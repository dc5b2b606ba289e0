CREATE TABLE events (
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    key_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    payload TEXT NOT NULL,
    mac BLOB NOT NULL,
    PRIMARY KEY (tenant, user_id, seq)
) STRICT;

-- A deleted body stays as a row of zeros with live = 0 until the table is compacted.
CREATE TABLE bodies (
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    role TEXT NOT NULL,
    live INTEGER NOT NULL DEFAULT 1,
    sealed BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX bodies_by_key ON bodies (tenant, user_id, kind, id) WHERE live = 1;
CREATE INDEX bodies_blank ON bodies (live) WHERE live = 0;

CREATE TABLE tags (
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    PRIMARY KEY (tenant, user_id, kind, id, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_tag ON tags (tenant, tag, user_id);
