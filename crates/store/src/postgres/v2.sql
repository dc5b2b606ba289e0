-- The writer's only way to delete events: the start of one log, and never its last event.
CREATE FUNCTION memvouch.drop_events(of_tenant text, of_user text, keep_from bigint)
RETURNS void LANGUAGE plpgsql STRICT SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    head_seq bigint;
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    SELECT seq INTO head_seq FROM memvouch.events
    WHERE tenant = of_tenant AND user_id = of_user ORDER BY seq DESC LIMIT 1;
    DELETE FROM memvouch.events
    WHERE tenant = of_tenant AND user_id = of_user AND seq < keep_from AND seq < head_seq;
END $$;

REVOKE ALL ON FUNCTION memvouch.drop_events FROM PUBLIC;

-- It runs as the tables' owner even if a superuser migrates, and is for the roles that append.
DO $$
DECLARE
    events pg_catalog.pg_class;
    writer regrole;
BEGIN
    SELECT * INTO events FROM pg_catalog.pg_class WHERE oid = 'memvouch.events'::regclass;
    EXECUTE format('ALTER FUNCTION memvouch.drop_events OWNER TO %s', events.relowner::regrole);
    FOR writer IN SELECT grantee FROM aclexplode(events.relacl)
        WHERE privilege_type = 'INSERT' AND grantee <> 0
    LOOP
        EXECUTE format('GRANT EXECUTE ON FUNCTION memvouch.drop_events TO %s', writer);
    END LOOP;
END $$;
