-- A tag is stored twice, with its index, so the names that many tags share become one number.
-- A group lasts only while it has tags.
CREATE TABLE tag_groups (
    number INTEGER PRIMARY KEY,
    tenant TEXT NOT NULL,
    user_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    UNIQUE (tenant, user_id, kind)
) STRICT;
INSERT INTO tag_groups (tenant, user_id, kind) SELECT DISTINCT tenant, user_id, kind FROM tags;

DROP INDEX IF EXISTS tags_by_tag;
ALTER TABLE tags RENAME TO named_tags;
CREATE TABLE tags (
    number INTEGER NOT NULL,
    id INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    PRIMARY KEY (number, id, tag)
) STRICT, WITHOUT ROWID;
INSERT INTO tags
    SELECT number, id, tag FROM tag_groups CROSS JOIN named_tags USING (tenant, user_id, kind);
DROP TABLE named_tags;
CREATE INDEX tags_by_tag ON tags (tag);
