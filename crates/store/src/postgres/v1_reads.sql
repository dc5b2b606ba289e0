-- Each read sets its scope and runs its query in one round trip.

CREATE FUNCTION memvouch.read_events(of_tenant text, of_user text, from_seq bigint, most bigint)
RETURNS SETOF memvouch.events LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.events
        WHERE tenant = of_tenant AND user_id = of_user AND seq >= from_seq ORDER BY seq LIMIT most;
END $$;

CREATE FUNCTION memvouch.read_last_event(of_tenant text, of_user text)
RETURNS SETOF memvouch.events LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.events
        WHERE tenant = of_tenant AND user_id = of_user ORDER BY seq DESC LIMIT 1;
END $$;

CREATE FUNCTION memvouch.read_bodies(
    of_tenant text, of_user text, of_kind text, of_role text, ids bigint[])
RETURNS SETOF memvouch.bodies LANGUAGE plpgsql STABLE AS $$
DECLARE
    this_kind text := of_kind;
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, of_role);
    IF of_kind IS NULL THEN
        SELECT kind INTO this_kind FROM memvouch.bodies
        WHERE tenant = of_tenant AND user_id = of_user ORDER BY kind LIMIT 1;
    END IF;
    -- One kind at a time, so that the index reaches the ids.
    WHILE this_kind IS NOT NULL LOOP
        IF ids IS NULL THEN
            RETURN QUERY SELECT * FROM memvouch.bodies
                WHERE tenant = of_tenant AND user_id = of_user AND kind = this_kind
                AND (of_role IS NULL OR role = of_role);
        ELSE
            -- OFFSET 0 keeps this a look-up for each id, never a join with the whole log.
            RETURN QUERY SELECT body.* FROM (SELECT DISTINCT unnest(ids)) AS asked (wanted), LATERAL (
                SELECT * FROM memvouch.bodies
                WHERE tenant = of_tenant AND user_id = of_user AND kind = this_kind AND id = wanted
                AND (of_role IS NULL OR role = of_role) OFFSET 0) AS body;
        END IF;
        EXIT WHEN of_kind IS NOT NULL;
        SELECT kind INTO this_kind FROM memvouch.bodies
        WHERE tenant = of_tenant AND user_id = of_user AND kind > this_kind ORDER BY kind LIMIT 1;
    END LOOP;
END $$;

CREATE FUNCTION memvouch.read_tags(of_tenant text, of_user text)
RETURNS SETOF memvouch.tags LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.tags WHERE tenant = of_tenant AND user_id = of_user;
END $$;

CREATE FUNCTION memvouch.read_tagged(of_tenant text, of_user text, of_tag bigint)
RETURNS SETOF memvouch.tags LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.tags
        WHERE tag = of_tag AND tenant = of_tenant AND user_id = of_user;
END $$;

-- These three look across logs. They run as the owner and give back names alone.

CREATE FUNCTION memvouch.list_tenants()
RETURNS SETOF text LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
    name text;
BEGIN
    PERFORM set_config('memvouch.listing', 'on', true);
    name := least(
        (SELECT tenant FROM memvouch.events ORDER BY 1 LIMIT 1),
        (SELECT tenant FROM memvouch.bodies ORDER BY 1 LIMIT 1),
        (SELECT tenant FROM memvouch.tags ORDER BY 1 LIMIT 1));
    WHILE name IS NOT NULL LOOP
        RETURN NEXT name;
        name := least(
            (SELECT tenant FROM memvouch.events WHERE tenant > name ORDER BY 1 LIMIT 1),
            (SELECT tenant FROM memvouch.bodies WHERE tenant > name ORDER BY 1 LIMIT 1),
            (SELECT tenant FROM memvouch.tags WHERE tenant > name ORDER BY 1 LIMIT 1));
    END LOOP;
    PERFORM set_config('memvouch.listing', '', true);
END $$;

CREATE FUNCTION memvouch.list_users(of_tenant text)
RETURNS SETOF text LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
    name text;
BEGIN
    PERFORM set_config('memvouch.listing', 'on', true);
    name := least(
        (SELECT user_id FROM memvouch.events WHERE tenant = of_tenant ORDER BY 1 LIMIT 1),
        (SELECT user_id FROM memvouch.bodies WHERE tenant = of_tenant ORDER BY 1 LIMIT 1),
        (SELECT user_id FROM memvouch.tags WHERE tenant = of_tenant ORDER BY 1 LIMIT 1));
    WHILE name IS NOT NULL LOOP
        RETURN NEXT name;
        name := least(
            (SELECT user_id FROM memvouch.events
             WHERE tenant = of_tenant AND user_id > name ORDER BY 1 LIMIT 1),
            (SELECT user_id FROM memvouch.bodies
             WHERE tenant = of_tenant AND user_id > name ORDER BY 1 LIMIT 1),
            (SELECT user_id FROM memvouch.tags
             WHERE tenant = of_tenant AND user_id > name ORDER BY 1 LIMIT 1));
    END LOOP;
    PERFORM set_config('memvouch.listing', '', true);
END $$;

CREATE FUNCTION memvouch.list_tagged(of_tenant text, of_tag bigint)
RETURNS SETOF text LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
BEGIN
    PERFORM set_config('memvouch.listing', 'on', true);
    RETURN QUERY SELECT DISTINCT user_id FROM memvouch.tags
        WHERE tenant = of_tenant AND tag = of_tag;
    PERFORM set_config('memvouch.listing', '', true);
END $$;
