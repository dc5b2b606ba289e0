CREATE TABLE memvouch.migrations (version integer PRIMARY KEY);

-- The tenant and user are in every key, so a unique-key error tells nothing of another scope.
CREATE TABLE memvouch.events (
    tenant text COLLATE "C" NOT NULL,
    user_id text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    key_id text NOT NULL,
    agent text NOT NULL,
    payload text NOT NULL,
    mac bytea NOT NULL,
    PRIMARY KEY (tenant, user_id, seq)
);

CREATE TABLE memvouch.bodies (
    tenant text COLLATE "C" NOT NULL,
    user_id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    id bigint NOT NULL,
    role text COLLATE "C" NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (tenant, user_id, kind, id)
);

CREATE TABLE memvouch.tags (
    tenant text COLLATE "C" NOT NULL,
    user_id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    id bigint NOT NULL,
    tag bigint NOT NULL,
    PRIMARY KEY (tenant, user_id, kind, id, tag)
);
CREATE INDEX tags_by_tag ON memvouch.tags (tag, tenant, user_id);

-- Ciphertext does not compress, and nothing erasable may be sampled into pg_stats.
ALTER TABLE memvouch.bodies ALTER sealed SET STORAGE EXTERNAL, ALTER sealed SET STATISTICS 0;
ALTER TABLE memvouch.tags ALTER tag SET STATISTICS 0;

-- Confines the rest of the transaction to one log and one role, or every role if that is NULL.
-- A setting reads '' once it is reset, and '' is a real name, so names are stored after an '='.
CREATE FUNCTION memvouch.enter(tenant text, user_id text, role text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('memvouch.tenant', coalesce('=' || tenant, ''), true),
            set_config('memvouch.user_id', coalesce('=' || user_id, ''), true),
            set_config('memvouch.role', coalesce('=' || role, '*'), true);
END $$;

-- True only inside the functions that list names: they alone run as the owner.
CREATE FUNCTION memvouch.is_listing() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF current_setting('memvouch.listing', true) IS DISTINCT FROM 'on' THEN
        RETURN false;
    END IF;
    RETURN (SELECT pg_has_role(relowner, 'USAGE') FROM pg_catalog.pg_class
            WHERE oid = 'memvouch.events'::regclass);
END $$;

ALTER TABLE memvouch.events ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE memvouch.bodies ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE memvouch.tags ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

CREATE POLICY scope ON memvouch.events USING (
    '=' || tenant = current_setting('memvouch.tenant', true)
    AND '=' || user_id = current_setting('memvouch.user_id', true));
CREATE POLICY scope ON memvouch.bodies USING (
    '=' || tenant = current_setting('memvouch.tenant', true)
    AND '=' || user_id = current_setting('memvouch.user_id', true)
    AND current_setting('memvouch.role', true) IN ('*', '=' || role));
CREATE POLICY scope ON memvouch.tags USING (
    '=' || tenant = current_setting('memvouch.tenant', true)
    AND '=' || user_id = current_setting('memvouch.user_id', true));

-- As a subquery it runs once a statement, not once a row.
CREATE POLICY listing ON memvouch.events FOR SELECT USING ((SELECT memvouch.is_listing()));
CREATE POLICY listing ON memvouch.bodies FOR SELECT USING ((SELECT memvouch.is_listing()));
CREATE POLICY listing ON memvouch.tags FOR SELECT USING ((SELECT memvouch.is_listing()));
