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

CREATE TABLE bodies (
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    role TEXT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (tenant, user_id, kind, id)
) STRICT;

CREATE TABLE tags (
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    PRIMARY KEY (tenant, user_id, kind, id, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_tag ON tags (tenant, tag, user_id);
