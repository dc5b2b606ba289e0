--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: memvouch; Type: SCHEMA; Schema: -; Owner: memvouch_owner
--

CREATE SCHEMA memvouch;


ALTER SCHEMA memvouch OWNER TO memvouch_owner;

--
-- Name: enter(text, text, text); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.enter(tenant text, user_id text, role text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM set_config('memvouch.tenant', coalesce('=' || tenant, ''), true),
            set_config('memvouch.user_id', coalesce('=' || user_id, ''), true),
            set_config('memvouch.role', coalesce('=' || role, '*'), true);
END $$;


ALTER FUNCTION memvouch.enter(tenant text, user_id text, role text) OWNER TO memvouch_owner;

--
-- Name: is_listing(); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.is_listing() RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF current_setting('memvouch.listing', true) IS DISTINCT FROM 'on' THEN
        RETURN false;
    END IF;
    RETURN (SELECT pg_has_role(relowner, 'USAGE') FROM pg_catalog.pg_class
            WHERE oid = 'memvouch.events'::regclass);
END $$;


ALTER FUNCTION memvouch.is_listing() OWNER TO memvouch_owner;

--
-- Name: list_tagged(text, bigint); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.list_tagged(of_tenant text, of_tag bigint) RETURNS SETOF text
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
BEGIN
    PERFORM set_config('memvouch.listing', 'on', true);
    RETURN QUERY SELECT DISTINCT user_id FROM memvouch.tags
        WHERE tenant = of_tenant AND tag = of_tag;
    PERFORM set_config('memvouch.listing', '', true);
END $$;


ALTER FUNCTION memvouch.list_tagged(of_tenant text, of_tag bigint) OWNER TO memvouch_owner;

--
-- Name: list_tenants(); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.list_tenants() RETURNS SETOF text
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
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


ALTER FUNCTION memvouch.list_tenants() OWNER TO memvouch_owner;

--
-- Name: list_users(text); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.list_users(of_tenant text) RETURNS SETOF text
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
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


ALTER FUNCTION memvouch.list_users(of_tenant text) OWNER TO memvouch_owner;

--
-- Name: lock_logs(text[], text[]); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.lock_logs(tenants text[], users text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    most CONSTANT integer := 128;
    tenant_keys bigint[];
    log_keys bigint[];
    key bigint;
BEGIN
    SELECT coalesce(array_agg(DISTINCT tenant_key ORDER BY tenant_key), '{}'),
           coalesce(array_agg(DISTINCT log_key ORDER BY log_key), '{}')
    INTO tenant_keys, log_keys
    FROM unnest(tenants, users) AS log (tenant, user_id),
         hashtextextended(tenant, 1) AS tenant_key,
         hashtextextended(user_id, tenant_key) AS log_key;
    PERFORM memvouch.lock_store(cardinality(tenant_keys) > most);
    IF cardinality(log_keys) <= most THEN
        FOREACH key IN ARRAY tenant_keys LOOP PERFORM pg_advisory_xact_lock_shared(key); END LOOP;
        FOREACH key IN ARRAY log_keys LOOP PERFORM pg_advisory_xact_lock(key); END LOOP;
    ELSIF cardinality(tenant_keys) <= most THEN
        FOREACH key IN ARRAY tenant_keys LOOP PERFORM pg_advisory_xact_lock(key); END LOOP;
    END IF;
END $$;


ALTER FUNCTION memvouch.lock_logs(tenants text[], users text[]) OWNER TO memvouch_owner;

--
-- Name: lock_store(boolean); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.lock_store(exclusive boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- An acknowledged write is durable, whatever the server's default.
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    IF exclusive THEN
        PERFORM pg_advisory_xact_lock(hashtextextended('memvouch store', 0));
    ELSE
        PERFORM pg_advisory_xact_lock_shared(hashtextextended('memvouch store', 0));
    END IF;
END $$;


ALTER FUNCTION memvouch.lock_store(exclusive boolean) OWNER TO memvouch_owner;

--
-- Name: lock_tenant(text); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.lock_tenant(tenant text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM memvouch.lock_store(false);
    PERFORM pg_advisory_xact_lock(hashtextextended(tenant, 1));
END $$;


ALTER FUNCTION memvouch.lock_tenant(tenant text) OWNER TO memvouch_owner;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: bodies; Type: TABLE; Schema: memvouch; Owner: memvouch_owner
--

CREATE TABLE memvouch.bodies (
    tenant text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    role text NOT NULL COLLATE pg_catalog."C",
    sealed bytea NOT NULL
);
ALTER TABLE ONLY memvouch.bodies ALTER COLUMN sealed SET STATISTICS 0;
ALTER TABLE ONLY memvouch.bodies ALTER COLUMN sealed SET STORAGE EXTERNAL;

ALTER TABLE ONLY memvouch.bodies FORCE ROW LEVEL SECURITY;


ALTER TABLE memvouch.bodies OWNER TO memvouch_owner;

--
-- Name: read_bodies(text, text, text, text, bigint[]); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.read_bodies(of_tenant text, of_user text, of_kind text, of_role text, ids bigint[]) RETURNS SETOF memvouch.bodies
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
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


ALTER FUNCTION memvouch.read_bodies(of_tenant text, of_user text, of_kind text, of_role text, ids bigint[]) OWNER TO memvouch_owner;

--
-- Name: events; Type: TABLE; Schema: memvouch; Owner: memvouch_owner
--

CREATE TABLE memvouch.events (
    tenant text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    key_id text NOT NULL,
    agent text NOT NULL,
    payload text NOT NULL,
    mac bytea NOT NULL
);

ALTER TABLE ONLY memvouch.events FORCE ROW LEVEL SECURITY;


ALTER TABLE memvouch.events OWNER TO memvouch_owner;

--
-- Name: read_events(text, text, bigint, bigint); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.read_events(of_tenant text, of_user text, from_seq bigint, most bigint) RETURNS SETOF memvouch.events
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.events
        WHERE tenant = of_tenant AND user_id = of_user AND seq >= from_seq ORDER BY seq LIMIT most;
END $$;


ALTER FUNCTION memvouch.read_events(of_tenant text, of_user text, from_seq bigint, most bigint) OWNER TO memvouch_owner;

--
-- Name: read_last_event(text, text); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.read_last_event(of_tenant text, of_user text) RETURNS SETOF memvouch.events
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.events
        WHERE tenant = of_tenant AND user_id = of_user ORDER BY seq DESC LIMIT 1;
END $$;


ALTER FUNCTION memvouch.read_last_event(of_tenant text, of_user text) OWNER TO memvouch_owner;

--
-- Name: tags; Type: TABLE; Schema: memvouch; Owner: memvouch_owner
--

CREATE TABLE memvouch.tags (
    tenant text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    tag bigint NOT NULL
);
ALTER TABLE ONLY memvouch.tags ALTER COLUMN tag SET STATISTICS 0;

ALTER TABLE ONLY memvouch.tags FORCE ROW LEVEL SECURITY;


ALTER TABLE memvouch.tags OWNER TO memvouch_owner;

--
-- Name: read_tagged(text, text, bigint); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.read_tagged(of_tenant text, of_user text, of_tag bigint) RETURNS SETOF memvouch.tags
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.tags
        WHERE tag = of_tag AND tenant = of_tenant AND user_id = of_user;
END $$;


ALTER FUNCTION memvouch.read_tagged(of_tenant text, of_user text, of_tag bigint) OWNER TO memvouch_owner;

--
-- Name: read_tags(text, text); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.read_tags(of_tenant text, of_user text) RETURNS SETOF memvouch.tags
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
BEGIN
    PERFORM memvouch.enter(of_tenant, of_user, NULL);
    RETURN QUERY SELECT * FROM memvouch.tags WHERE tenant = of_tenant AND user_id = of_user;
END $$;


ALTER FUNCTION memvouch.read_tags(of_tenant text, of_user text) OWNER TO memvouch_owner;

--
-- Name: write(text, text[], text[], bigint[], bytea[], bigint[], text[], bigint[], bigint[], bigint[], text[], text[], text[], bytea[], bigint[], text[], bigint[], text[], bytea[], bigint[], text[], bigint[], bigint[]); Type: FUNCTION; Schema: memvouch; Owner: memvouch_owner
--

CREATE FUNCTION memvouch.write(locking text, tenants text[], users text[], after_seqs bigint[], after_macs bytea[], delete_ends bigint[], delete_kinds text[], delete_ids bigint[], event_ends bigint[], seqs bigint[], key_ids text[], agents text[], payloads text[], macs bytea[], put_ends bigint[], put_kinds text[], put_ids bigint[], roles text[], sealeds bytea[], tag_ends bigint[], tag_kinds text[], tag_ids bigint[], digests bigint[]) RETURNS SETOF text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
DECLARE
    of_tenant text;
    of_user text;
    head_seq bigint;
    head_mac bytea;
    a integer;
    z integer;
    doomed record;
    fenced text[] := '{}';
BEGIN
    IF locking = 'skip' THEN
        PERFORM memvouch.lock_store(false);
        fenced := ARRAY(SELECT name FROM unnest(tenants) AS name
            WHERE NOT pg_try_advisory_xact_lock_shared(hashtextextended(name, 1)));
    END IF;
    IF locking <> 'held' THEN
        PERFORM memvouch.lock_logs(array_agg(log.tenant), array_agg(log.user_id))
        FROM unnest(tenants, users) AS log (tenant, user_id) WHERE log.tenant <> ALL (fenced);
    END IF;
    FOR i IN 1 .. cardinality(tenants) LOOP
        of_tenant := tenants[i];
        of_user := users[i];
        IF of_tenant = ANY (fenced) THEN
            RETURN NEXT 'fenced';
            CONTINUE;
        END IF;
        PERFORM memvouch.enter(of_tenant, of_user, NULL);
        SELECT seq, mac INTO head_seq, head_mac FROM memvouch.events
        WHERE tenant = of_tenant AND user_id = of_user ORDER BY seq DESC LIMIT 1;

        IF after_seqs[i] IS NULL THEN
            IF head_seq IS NOT NULL THEN
                IF NOT has_table_privilege('memvouch.events', 'DELETE') THEN
                    RETURN NEXT 'needs_owner';
                    CONTINUE;
                END IF;
                DELETE FROM memvouch.events WHERE tenant = of_tenant AND user_id = of_user;
            END IF;
            DELETE FROM memvouch.bodies WHERE tenant = of_tenant AND user_id = of_user;
            DELETE FROM memvouch.tags WHERE tenant = of_tenant AND user_id = of_user;
        ELSIF head_seq < 1 THEN
            RETURN NEXT 'corrupt';
            CONTINUE;
        ELSIF coalesce(head_seq, 0) <> after_seqs[i] OR coalesce(head_mac, '') <> after_macs[i] THEN
            RETURN NEXT 'conflict';
            CONTINUE;
        END IF;

        a := delete_ends[i] + 1;
        z := delete_ends[i + 1];
        IF a <= z THEN
            -- Key by key: as a join, the planner may read the whole log to delete one row.
            FOR doomed IN SELECT * FROM unnest(delete_kinds[a:z], delete_ids[a:z]) AS key (kind, id)
            LOOP
                DELETE FROM memvouch.bodies WHERE tenant = of_tenant AND user_id = of_user
                    AND kind = doomed.kind AND id = doomed.id;
                DELETE FROM memvouch.tags WHERE tenant = of_tenant AND user_id = of_user
                    AND kind = doomed.kind AND id = doomed.id;
            END LOOP;
        END IF;

        a := event_ends[i] + 1;
        z := event_ends[i + 1];
        IF a <= z THEN
            INSERT INTO memvouch.events SELECT of_tenant, of_user, *
            FROM unnest(seqs[a:z], key_ids[a:z], agents[a:z], payloads[a:z], macs[a:z]);
        END IF;

        a := put_ends[i] + 1;
        z := put_ends[i + 1];
        IF a <= z THEN
            INSERT INTO memvouch.bodies SELECT of_tenant, of_user, *
            FROM unnest(put_kinds[a:z], put_ids[a:z], roles[a:z], sealeds[a:z])
            ON CONFLICT (tenant, user_id, kind, id)
            DO UPDATE SET role = excluded.role, sealed = excluded.sealed;
        END IF;

        a := tag_ends[i] + 1;
        z := tag_ends[i + 1];
        IF a <= z THEN
            INSERT INTO memvouch.tags SELECT of_tenant, of_user, *
            FROM unnest(tag_kinds[a:z], tag_ids[a:z], digests[a:z]) ON CONFLICT DO NOTHING;
        END IF;
        RETURN NEXT 'written';
    END LOOP;
END $$;


ALTER FUNCTION memvouch.write(locking text, tenants text[], users text[], after_seqs bigint[], after_macs bytea[], delete_ends bigint[], delete_kinds text[], delete_ids bigint[], event_ends bigint[], seqs bigint[], key_ids text[], agents text[], payloads text[], macs bytea[], put_ends bigint[], put_kinds text[], put_ids bigint[], roles text[], sealeds bytea[], tag_ends bigint[], tag_kinds text[], tag_ids bigint[], digests bigint[]) OWNER TO memvouch_owner;

--
-- Name: migrations; Type: TABLE; Schema: memvouch; Owner: memvouch_owner
--

CREATE TABLE memvouch.migrations (
    version integer NOT NULL
);


ALTER TABLE memvouch.migrations OWNER TO memvouch_owner;

--
-- Data for Name: bodies; Type: TABLE DATA; Schema: memvouch; Owner: memvouch_owner
--

INSERT INTO memvouch.bodies VALUES
	('acme', '', 'incident', 8873623429541413137, '', '\x646639346164343595dd96fc0ba7fac4e860955b051beba9a8c747eaeb9f597e47b8b8f0684af9e9de89104ea82d1a0e32f9b7d24531f2a25f115bf217a27b548e409372f6bb35b5c6281c3e3580938f0a6e6b8bac6cfe74602ce1c152b13c695c2bedd86a214dc8ed226bc5f949551e4560354b2d34cafb5b92d7c8918a63191d4a3b6444b4bb29ae04fb44db20c3fdb275145c351c48ace3c4c731445fde7c2d5df0062cfaf1bd9aa9596755b96ccb952da2999f1a832276f0312d6d77834cc439755b87c4f70ba5979b5087662a6623e0b764e2e20e1d457653970c6439a1a1fc00f3984fbc92b6540626cdecf409ccbeb0b9c34fb3c7741a3f9ebe6fdd63c0a6a76548338d39701188daf81574aadc0f12198a47b20ddd2c1e920e0a11632a228f'),
	('acme', '', 'text', 3141904751896368281, 'default', '\x6466393461643435434f1890b01fbcc837d557261f3ffff40c5cbd8619921fea983a171690ff9c3bf0e782e1d7649921d00a04c750f8334ff4df350333a008d15ccf4682b81f40694c2e9e136cfffcd36fbd795b545a14bc6e037b5334ed8267e488a0585e'),
	('acme', '', 'vector', 3141904751896368281, 'default', '\x6466393461643435794312558b4b099069073d7f5f471e9be4bb18deaed171833108f552d0be29c55bb5a41ea0b26cc9067e9e96ab646d86e97cd5a3c6cff59f351d812a1c2e58f284bf995e32ea60f41210068f49317c23d961d25ef19f3ecbee840ed0fd8affcec055cef51d074d060c0b999d5c99d0cdf5846c7117c0113f2ee1523c658b67e58e9e7fad6301559c2b20ee03093c66df545698b68c70e30469ebb7027f9dbea989d8e0360ee16e795c838d6d4483cf50f4081b0167e1e880b2debf13fc35ecf948f56466ccc1823483cba7c3f205ed372a47a709842c8839dccc0c7cc2f2704fbd13ffabd61ae11bc115be801b8e3d687beb2bfbfc48a6f790cd8af5db2bdc20442fcdefad53c7f4a1dcd02687da62e65ba6bf61d4f1bd6bdff4b5fa3fe13236be2e0f0938f356783948f6efb8456230f921d622d6cb44cfcc02ab0ace9d3ef28eec8b0fa67477a440561a494ad483738742dbf73aaec0b3d5a749cdf7adddc88c8887af7e75cafee877fa0233339c4514bbb2b995044e36dec1e76539604d536600aa9973226f4014eecf128c60b7b27939806604fd982a64fbdd3c45d910168d8f10a441609efc31238b19e43e12864f39771ba76c710bb58c4c2b0ae1bb82d570c87d14bdf94d7aa2628a5f57683c1fa33f1324c604854f209be3457f0a3f1810c3d60de829c416b7ce9d939e9fd8640e956ac87a1987592bd76449f60632b36b4d94e4276d682f7c5125f199606b423c4aed74bdb7953fde072092520a4d75a15e0b04ba7a298da795594fd7e2eb8cdcc520c294c69a1ec265ba6d6e883bc97f8f0b82076b59dd4bbeee106e38a84d59d19d14e337f4d4acb64e63a96142c8fbb1e78c42538af4e4322fd891e4ac47bed741f09dc4f052ad4a39bd4cf41242e0c8986ad38cc1a86a0aea1b07bff2354df134c667547de3aab0bf6046f382907a2a1ffdd2fe44fb469cbb8af20198b750a23227c654e8a63d799cdd8463b121e2f7c34172cc85c21c17bac04e76cc75b69ffa9d530f8fc7ec7e3892fc608e96b6e85c42687c5d28dd783546553f6add285b1d7cf1a09be13a79fb70bd2a97deb8f6961f6f94f522851a5625e5f40ea219cd776884e0a1f64a3bc921f71dbe7e4ec90e558a6d6be0564804'),
	('acme', 'ana', 'call', 6346476539014338904, 'default', '\x646639346164343594b92b6bb0bec06b4beb8cf792ee8d67b48fdfe2cc6e9767dbbd1e34b863ee068341543371994edeab9a3f981972206c1b1411f25d30291a90f1a2412b86bbf77726681cad989c06dce5be066223280f371c902524591a821a34362d9a4a36949a9703750ed628ad348c90c624ccb558ab5051486d698776a92369c6d8d1e440c754e07cd0efbfbcc3e252e473dc9649249736'),
	('acme', 'ana', 'call', 8804554699086365383, 'default', '\x64663934616434355b36d24380208c07915a7d9f82294ded2a9f0de76509f771a35677a75a69e9bb675379e5f2d48ac46ace05b34651ebbb6cd552ad83641324e17bf2c1b1ee6fbcffc53fd96b30761b79b9051542b2a55bcb37214f8aeb4efabb05b6e4455afd0f56989494ed3b4cc7c2d787ef81c559bd75dbfc4b35e7998aa3baf34433cf9a13a221aedf2afdd9a50f63c1eee7'),
	('acme', 'ana', 'call', -3332493742260512448, 'default', '\x6466393461643435f12c63509ccac6057bdad8532cf854d04e438613f1ca184fc4c8bf6d15be881a0ce34c80deca6ae8a042ca24b11adffebdb96a445b5fa77d01a4c2f15aa404525020836132149c8c7196c51c1755b52c2e2d97bf02d065'),
	('acme', 'ana', 'call', -2339136814958518210, 'default', '\x6466393461643435b25e2fb13606923a44dbd5bc4fd017425e21be4f9e7190d2f48aa60da99b4b1e49b194639e872dec278e0880e8b3c76058e4860156fd441f8546a8292fd3b9fcd5bfa014441ff49a954c57af57915d0ff2f69fd648deb65c5c36497c63d6d06c1670cb4c4f'),
	('acme', 'ana', 'call', -1059477325270809558, 'default', '\x6466393461643435c1428119e6b4cb9f54fc57ee69106d9079bbfd718b1aa4316dc88bf03cf51c853ceba25fdadb6e86071caea3613f70daf037bdbb7b9afa3fee0af8d310466c06f51b5c5e3fa1b82a02d9aa2f87cf77f93b1cac6072b3cca04a18c950f05877493b66e1a7350b1aa1da9d525ffd9000'),
	('acme', 'ana', 'origin', -4870374675981240887, 'default', '\x64663934616434354e4d48c9c18b49ac157f2bc1105dc581dba399684f7e47f650b282ad1942ffcdaacc303a604b409b7b6d01bd99e268805f0ca2460625319c2bce3e4e86b6ed65a4467f3cf9b5a312a9781ace0fb84e7d25d46f258c8a57255ce4fa2b82028ce84b3e8c1cac3e397979d8d45048dacee9eb'),
	('acme', 'ana', 'prints', -4870374675981240887, 'default', '\x64663934616434353bb946379f1f3707770e0b8132ba7b3a95395334e2ae5fc8cd5bcde5ef873c5579891efc049b00955cab7c25721fe485a80602d73cfc1fa81af31e84'),
	('acme', 'ana', 'task', 973384816509140707, 'default', '\x646639346164343519084cf976f371befe7faf19c39a122a2940b23afef9d563fc566cada152f64af4f73632f900cdf443e75ce6af736fbf263b723cb0a8989131'),
	('acme', 'ana', 'text', 317087689798480425, 'default', '\x6466393461643435c81a488f6fb5b532bf9253084f2318f893a5377fee9ff16d848d1e5df148174626cfd4ecba540da61c3bb79c81ac9b323ed3bb15927e3c420aa9d482d0d2f154c157bab7a43f16abbec6beb0360c31b98e62fdf1e6'),
	('acme', 'ana', 'text', 846396225606919755, 'default', '\x6466393461643435ea44efdc7189f3cf3bbc902e3dd24c4e0e60b7c634562ea81223f7eee50a979ea118d1ba817a3f6c76d7cf5dd9efa247bdb76f0fefda3c5af711d0596477c2780ce1f0eecfb3ab62b74839bc286f3ee7b71f2b16223fc9c78ff2488546'),
	('acme', 'ana', 'text', 2185488303566201691, 'default', '\x646639346164343526584433cd004b159f0c505b3d1a0ea024f3c40831b6eaf0882dc7bfabba4f86fa4f02376519fc13a21f8ac3d139dbae7259cddecffa1007853ffbd79bfd0e18e62ed65e2938cbba34707072c0fa8509160403a80e969169'),
	('acme', 'ana', 'text', 3101855015308648985, 'coder', '\x6466393461643435b969c22f82437c0e9e08ef828c8c8ba3401c0576601f7a403660a18f46f33628be7fc690737067f12ce2d1543a161f92e72e5d68dbc943bf1706b89988a5ab76b52f2656facbce8f6de7aa2a21ce277e8cb2'),
	('acme', 'ana', 'text', 7366381384739126326, 'default', '\x6466393461643435790b47256b0cf334f4f6dc7a62cf6128736190a8182c8e045a33337d89cd49f9e3d9cef45eb9db76a3aafcf2a805256fff650955c17d24387bb02eb96d67660a88c362'),
	('acme', 'ana', 'text', 8088221719962454019, 'default', '\x6466393461643435a4459ebe42ee07048d94ed2f83db2ef90a0383a9ee16dcaac2e828e44161f563b53d73dfab769719cb77e1a57b10ea41715a8c3f7fa208683e986716c3b37963ec0a6f9d9c77e1bf3d47f7a9cb5230'),
	('acme', 'ana', 'text', 8473454482095257987, 'default', '\x64663934616434355376c8927d52783fc13aa22f1d178b94923e9a4ec44ff0a713531bffa81ef63e0808b6e6629c9230f94bb55053be18012364c9cf38241b301155c32b751aa2bc4798d43895eddd3e38cff63f6df7ad2d267c8f24fd6d437dfbb78a524c666da3a89135cb6b739c84d209fac525a22feb20df5ff25fd2a15ff120d776bf7bcb98f1'),
	('acme', 'ana', 'text', 8711136430930348305, 'default', '\x64663934616434359a8bbe8eca92f92833284afa99cce955c204ad024258bd0dff9902d291908608453875353d7c83008525aa04382c2ec607fd1e4e72079f0f8f8ddb8fa7575e498ace672c512d809d37e98a73fd5e8cc9'),
	('acme', 'ana', 'text', -5308666298285584761, 'default', '\x64663934616434358bd6f1cdf5bd3be2fb07b08dd453292398495d5868e3c52b529dd54739bba261ee11085d4a6d95b16be020ede56261b76f6ba68d7cc2000aa3a1f4af45148bbc812f41e0f96e302bbd5a1034be93e7cc329bc372d0c0718bc2997642a9'),
	('acme', 'ana', 'text', -4646133531745628269, 'default', '\x6466393461643435853ce1112f65f401cacfebe5ff15893a356e92fa8754b15a92a8866df96a790b5d3484adbc0135b622104434520152b9dd1fc7ee8dede6cfb5c94353bd7e6521fd1874801666424b5632115b6c6df7733f01675dbce2fe'),
	('acme', 'ana', 'text', -4297323247610763083, 'default', '\x64663934616434357ddb4f96d15552bed1ba5895c7e23203d17b2e0cb1d377531258632f77fd594d4cc23803bd8441495c4474b54355df809f30338176cb5b945b3c458f28c1eb99df961541f4e43635b6d5282402ace965610639a6fafcee71848b'),
	('acme', 'ana', 'text', -4084313801165046237, 'default', '\x646639346164343562aa3a6b0324091cabb096491262b9c06ed462ccc546f62bdb94242776a3eebb2da481dfb896c9885ac5d09d4ac895f434bc7cb2ebf9a6d6edd38f3edf47e8503088d2d29a661adc5c78f550e8a5a95ebd4e73b1fc'),
	('acme', 'ana', 'text', -2613796641442396579, 'default', '\x646639346164343531c7ae6f4fc8b7b0dabe3b2f1c3a0d6af1b7512b7ba476968b99fc4546dc02d622c30f010e752ef5ae220b9e4865119482153688c79799c04763fa74553da26cea8dd25ee0ff7e084cedb709504f4e440f9e4521d59c6a002d0a35d8f183bb8aa8b7621257d1bfd1a36953eaf96a1f1b413aec15d914e6dee40c0f945e5856609a3a'),
	('acme', 'ana', 'text', -2428898854664329937, 'default', '\x646639346164343544a127a7ba0a1346424f4f389e812f37138792ec3eb4c76c7f2fef27316b65a81037e474fa52753762ca0b91ca424e2dd38a8881407fd58e76f142417ca9e09bbce6f955a90a5aa966944f0ad8a8d3dc223cd97468'),
	('acme', 'ana', 'text', -742464689925382253, 'default', '\x64663934616434356a6744ff52a7946d98effebfa87495b579f76816272489d4fb36ce5a42313dc7d2378f907ab9df3d0ad1f134445afcc19c04dbd1e622619f4f092c9774e448f57356e4945b07f792fe17bb3e7c6618'),
	('acme', 'ana', 'vector', 317087689798480425, 'default', '\x646639346164343567ee90c9cd48b289349c84d5052d1649f5d6934cb1a19249c829577c2248fcecc7b24551f2f29005fc6c0dd9b38718657cf3c667fa4954de4080ab5ea632290abbc1c11dcadf53e084a972f448e92d8d911ca3eac9bf536eaaf6c99cb28c8a8d52014906c2af30488cd5d32e2e2eb912cb906cb0ece90c9a312840d6b2c618703b17922d0d5910eef65368033a01a024218b3754a98e0c229414aeb58f538f1b0f96c39647409c78ed9b27e47f7ae7439185fa20eada2f4ec9350fa18e3302b93a8c8dee32e3332b51fbb1f98058b1fd6a139b5cf6dd743a4f2c285bcfca35da37ab7a5ca6bea564b2dd52c1b5b10a9e3f02f67698c8d72d6cb2901001705b1af39159c5d0fa7c9bc726bb78fbd89b101830e41b25bac31caa08c6d752ae1e06c8e4772f7a71114dcb07f546957ba80d6d90633b4bb26e405a8d258046407910ab5305b8032de3daf971c06fabdc1319326c651ce4db8238864e445818a70d8fb59edf83c308feeeb538a768ae38870557daf99e044e9f66f5400abeee42c8a0ccfaaffa9fef510555fba0f958c745178031a7956e5fd1edf80a85d7101e1c3e06dc01ae20468a4b90496d02f5cbc5b9a2470d69c3123cce51cec08de7127093b2ed22df948b27a4deba351df6b59e0f2fc2d4277a2b207a521f70476bd99af06b3d249b10cf8aec27fa7c8d5425d4ace86bf4425b1aad2cd4cbdb48bf3528d1041cc781339381ec58b27a2e0169a8626c6a09a7bb479adfc176ca7da083a51173d6ea703ab6e4e0fcbb3a319e907f9d9cd9d7228220a9aeb22bbd6bc3f5654f594a39bfe10fe5f1b679ac5310537ee5aaa8d5ee262d20d09ac9719fe73a9a6612ee8382f57360ef871ec2876ce5fcb509b6b983186a9ffa6f1a7f2276cf2e31e90263b1c92033401b89d56bcdd112f553422895e7b51c53be94b93e4122463255c14a4a2f58e37d7fde427da9b1ab7c2945cfe78cab8462d3aa4836f0927257ca39184cc34935327467f02b4169a7aa62e4186184a2797b0f234be815660f251e17ddc9f00a46bc2c947d5a73a309720d3767197eee591f07912f252312f425466629f75fbc5fb043bd29e40a3a061f6e3a58f2e8fdc016f89da50673df4ff8c24ee39ce092cce7029941dc'),
	('acme', 'ana', 'vector', 846396225606919755, 'default', '\x6466393461643435ca9c12fbf0fa939d97ff6896cdea104ca02af5e229bd4415c07f8f83796cc829baa10d16dd433e4dd6500ca06d6e86fbc26e5c8e74ee1d37756adbf94e6857a2643ec537a153e24d94621215014f301452c8dbbc4aac2bd1cfcd909e2223ec2a5f9640d7b76d0ce467bafafb551db1ab4c5d034fda4d48c8a2856d87f096506c6f8cc7af29daea7968d1389f81e6c86a9b9ca2c8fe171238bbd5fe83a79539a9ad76db62b21930feb4dea423a14031d02fa98cc4f31189ac2269ee0284cef22635335c24b45e15175bd8dea6dd399551b390068a299dbfb502ad0a2065da2bff330a5207bb7e167cd386372db70c0da84dbdccfe89df937884005aabe4fea95eafaa3f5cffca1b8338e8d03216ba640ef56370984b582d699af5ebb529e45de127f8754ef939d49551dff763ddf34692c42cf60de1a34f47bc5c50038a79f437a2b0a17b98a002418e4aa3e98124d17d2a79f50f223a7f47b9a8a3a216b52104df583a375120156b572a077665416d7ffb9b32a99fa93705331c16dd58e3dae03b55cffb1e9ab3ad918e7a73167bd927a16d53ae52c651d803878a3ba1f320f9eb8caa45af4c60e5761acb27e85bc3bce57bac94f7d494a0e19260a0dd3c1d2f89a83095aa2944f0521c96d1e0a4dc4fc18a574d8d8d0f57aabc6358e6fb8c843f7bb03784cdb8251d09aeab0835496825bbecc5cad991a5577dd0167a939a449eae42d657db5401f97be3f74c73c0b61a5e0acd557c1f1ec63adc6db71b3b967e757b38ccf98c30e12b08eea1f3900823e620f868c9237e80d7cc578494af81c7b922a1a2830ef4c102b2ab7618823f43e7afceb31d2a0bcef1f3d97991ca65a2a4f2a00f2c8091aaf611030763f6cdca0b351c298bfce3ecab6f91d34e0298810192c5efd534b1836a35afdf24a33da930a085646c31dc927fcadcc09aa52c54629846cc1ca27a0fa0f9a178715bbd913ad8387ffed460ae16f3af1ca0f6152f17eb5d28fc975dbff863d7d5a2791531b1673eb34968f6c56ce11f02c094c4eb139fee2565bfea11f2b5f802329116a1c533a5efab2df91145ad6baf284d62a5ecb8183f99ff4fd7e44f9177135667b1ba62be0015853b571015785de502a3fd159e008a7c78bfbce60c88'),
	('acme', 'ana', 'vector', 2185488303566201691, 'default', '\x646639346164343571c6be3e2bcff3ee0eadf4c6cada54b6f22a9b882c4f6e081750b03f715c0b6486cd955e6eade2589e9ed4c74bdc508a8b865f7bd6d4fd6a0c77a289bb09e9bbf4ef33ea4f6d0a5adcccc35b98c8c23b5f58f3f12cea5814e6dea6f01e738c05342158bf7beee33fd957d438857ac28ac264728c0ef13dc37b5996e35ccaa8ceb98455796a4015ae76b635fd2616a10034619de4046654d4158c8a47aee3068933b89b14fbe643fc9659d2fab91a95ae9244e926580e4da720392985761e927def4a051627107962c122b45bf69cafcfe374ccab720c7f3b4eb4f9c26838108cc89c53003f0b36e723ddfc3b7fc9e909de7eecc3a1fc856942caab8059c0fffdfacead5d46fe20d4b9dd59f9313f76406edaa4bed54ff4be5af882d1d543755ab04b2cf0c54dba38506ed388b3c4112c277dc819b3774e2e5077b54d9757a0de88583c0281c405e48e7bfedc54fc2f46d6016aeb18f5fb32df0278feaf68e4b3100f16dd406c90ab9b3cb08af83b058a0978ebdc041972e7633527d8b2fc5a2716a011a12165fd37c69345aadc673601c0e0e749d7dce6a04191d746b151fbaf0b736fd777dda4b0b1eee27ed12676865191014bdfb4d632796acbdd655d1f4822515f6d746be78c00199bfa0d406609cdb723ea4ef5703e74bb72a176c38b8729a3dee6bbde9727a85c1f7e5648223dc93fb54aef57878b7f4dd6362e62ece8ea35a0daf0ff23282059b55dc4fdaf27b6d530b12739faaed3b8c2ddd976cc468894d4d93564bc9e31335f77480664e4bc9c2fef5667e6fc47bfd2d8c8c0350b3daadbed2ba1c8c9e5488b8ee6cd1e558ec443fdc1dc88802c7a8b780defa02ea88c060ef0a9110cee20088754bea8537fe85aed57792c5668a0dc67f74210c70a47dfb49d032faada340695de49460f4806d86d1a6ace1f046eaa718d490922e3398163279d0f3f73b7172d0d8c1d75f8049cdb1841cd67d06a1c0019fb293be9cb6a5b9fb9bab77d27e947e633a327c794090be60d657bd4db308a02fc568767695ab3bee82903542f9ff2a708ba648118a3a2094999384acf8df9e0befc0047855bba9352996ab40f74d60cc501f1cc4e2a3f423ccc4b9683a03c251cf0bc067f715e732f9131fe253705'),
	('acme', 'ana', 'vector', 3101855015308648985, 'coder', '\x646639346164343536cea9fcd59f151ffed44a7f45da1ac21efc482cc424358e53b80915f48b6c0204f48cde51c395b1d69afacb8fde42ff95d165d2630b9494aa35d2046e84ebf1ad313570e94632570172dfba831ed6c608bce9d10ef2802bd274dc4efba6317cf2c0146e84d1f09fa8550d7c12892b40fbde28ad9313fe4b4732c7320886e76e7463b6952b8b95ea04956d9e8d254804b5fd72401d97ba640dd36c24e8865f19b1ad58aac756f979c8869919bfd2d7e2984ebf95c40516d06217c5d1fba783e323b14a0bfd4b523c1127301ec8027030044b3c70eb9af2bf5e7c3a6828ae1a3cc23e872cc731053cbe3da07aa5204420ec46499b3f31fc9375025d54117b86c9b3df7c95a6240107b8bd6af97840957415b792cf66a07be339b3f0e966ffe0030a480ace7dcf12f7ae1619930ade489989783a6eb9f1831e8734e79ce9926cee28b79047c2678322c434fb929babe5a0ea58a300eb23839e7789000a6b30a04689e384bdc1a3a1fc75d40e2b75c4bcdce69253ec6d065a2c73390c901eecf3b860fea0a64fd510e7272984b5314ed30fb2ca92683d0cddd3c141f19ed67479894b083c40c2026d850ad34523f1db0b3d8ebad2b48756ebf97bb91ca14a5c133697d7e9bada004989b46fe22136135d0a6ea82578a16001a746f07f7b7170ba5a01e76ab08e3bf62df42f55ca7dec5b0648461a93e6899ace49dc016d8d40c337ddea8cd6fc36332af0dc60648838aadf0ad93aea98fbb1b12270d604a1fd72cd2b8dc4d635fa28ca1f19dbc7bd526f256cc2ad3f714d985866b7e417257cbc872fd8cecc4ebd16f38a5f5160bcda6424ecd58b85a95accc092ab494ed3d66ca7ac4600392bcb340e6eb63d4a8ac93ed31ec88cb05d5f2ed9761ce89c36b4049a31e11ab305207f8e7581729d8097f09990a72141faf10b45376f0d75f99c88d653d1650d4d14bf71ac363ab66e74ee86e60ffa726c7a491faf70438656b13e48b3f67e9c6cf065654dd3da2a63648006fb2d2a58debb0bf5adee4fb005e5a205fa59587d9447fbe4a99b6d5be3d6e179081b6da42cfab6967dda42d8aaf74d8d19d4a373f7eacc2e7eca1a9b37d73e8bad03e12b7cca82de17a717db86dbcac6107a3c6938f012267fe63c61'),
	('acme', 'ana', 'vector', 7366381384739126326, 'default', '\x6466393461643435002d9511db96e1978f109f702f0543855a34e172cd484c2b736f99505d6cca39473598da59e639bd53a6392028c2972a3d6a26c1802b1b7e7bd2a00673c813478de78d49c4a5b4b0485c2a73b697d8cdcf62ff9c77d6a88184c964ada37534fc4aeb812ce6c0ee94d7dcc80ca30701ab9c8b2aefcf0894674da44136211443ec00fb73070dbf78fafba2e93170c5668bca9099110e1adb5077d022c1a035208fd4e7edd64ce97e14ee27e331d48f23931737ed307776ed47592ff4be23d1921cdba00ef6797d8f0623b355cac785dd2e6005fa3247b276a85170b418b2f0b39ddbdc50480986b64e682ffd35e56235f86fb802c629f27328e75493c18564443106c77639bd681b4e3beb46e726fe24cdeaa533cdb71f85138f27a8e74a5c006d81c54c00eb2a08b2fb4f9e7e332abd041e84d6d98b75a5e24755ca3467a6c0a6b3d309c926e00c52c7f7540239f9ae6ff867125cb8038efa57e3958b773cf2874d55b87d2812c99501dacc02a74ef020daa3dba984bef1a9fa3176bc8d3a9800c4191a88b6bc73eeed1018aefd356adda7a7676c40f3bf7b3b66ab01628b77719037ac5af97f55506bec7364e316a36aef98979233fa9aebb44a346004cba6b99ba941a4632e487b31049318e1b94901cf0764d44987de92991c70f9baa3dbd63022def6ffd86e344a87c30316782f861a72e3674989fbdfe64f3774fc8777170f21045c6afb68434a70aca9e630b8a9de2af2edf9fc9a2f45b577244e0545caa378909b24c33742bf3573a41aaf45cf6b68a666f92b861bbe3a4928c49e3fd18687359e4e6381a78d22b64e3a9dacfc5d63d5c1046f375bf3ac19f28b32c0f49743ecbaf784fc8ccebc68c44e84c2d151ef8e1f523f325396c866a7a81f1d4fec1f574cea3592aba6439a895a31246e460a509c4ad11686cad218305ac83352f43c30bc2b37b7aab7f3403f26af7a183e91c8db6b73a889b8251072f6be3aa6cfe1219fcac1d25e2f1b87b9e5f2f1e26d9ba607b370cd72cef42dd42ff9ad667904b961f93ffc0c0b3b1954c7d32c367eaa77fead3fa3debfad0a5e77bbeff572faa06bfe4a454f09f2a81c2a34de2610217c3fd13d79c0864dfcba5a858bd9f18d05ec030ceee814179e03'),
	('acme', 'ana', 'vector', 8088221719962454019, 'default', '\x6466393461643435504747b484e9580f175a9acb7353b9f4b346b1653a6d0673d4cc9b3bef7ae1e18f1d6765ed63fd302913d24076edea3142fabff418ac18fd1f5bb2ca4d998471b0bcdc732276dc8d4aa3b408713d145a05e28c88aaf90353ea98e241bebf46797ed497ec92dabf236ecf1e82173613aba76a87a8f4cf8eafecec93bdc0da409f4d506f423bd95586468412360cbbc26fab216f8ba182442af0647b6388d52dd42ca5ec752c8ecf959c9a3318fe967a479693b9087e39ff0fa57b226add487e644f12c12a87675d3874b8f1a34aea4f201d48904a6dfcd4575d7ee9cbf324150d1c1064a50848e0ca43d210da105b5efdded06d26bba91b68e0b60996b61362e410d42bcd74de7887ed1685058fb921a4d1d4d256ca78ad2aaa02a163fc4ae2676ae7254c5afba8ed68f153c389517b7d084639739f1684c0e8234c521e4d28cb43b6de327a70ac541e562439c472408038c3433fa36901d7276620eef572d8f5dd4f717010a60ec445b9428a44331bcc0af80cb14b48426ac8549c29c271ca1631db11ab1faa41d432c862343157b252fee0ab6ccc33cb12034984ebb4cda7c37d61382ab80a4cb10555767df0eabaf3c28cff707a2f94a2e9cd730948f3a413cbaeef60e70573a7cc75a28c4355eb5de432657c18c4050984d3ae970152890c85f486c20884061e4929595360409f21bf6e8a21ddf4eb1104fb0a1c8ddfd2d89970cec9da93c1b42930d1ac59500632db0dda8c08d9283e3dc2f2a6c87f9322b6c139476e360c412542a30e191ba71c8bcfb60fffd5e9f652c498305380f9b27d4a2150c7b58e6c27e5466b28840562855352f3187b6d804733647507543f2b5e0aa4377b79b92d5d1567bc675b329d9630eb4386eaa078ec05e912b7fcb42bfa3c2f34322cf460eb67c4de35909d0d763ae5d339b08a93162bc11e0406d466036171ea67d2ef116488cd00441e12fa5c797807bed9722d6f0165496d7aefea23022e8b57e8741dd52d47a2e7482a1a2b850829c7adfd33e5614ac230879cc742fb3d7a4f2ce44054aace83a71062151b7354a47f6c0b2163a8433b4347f54479015b0d0b0b92e008081ddcdf87b2e76c50fe649a37300c48c2687a209b2cddd5cebbd1eec270c31f850a58'),
	('acme', 'ana', 'vector', 8473454482095257987, 'default', '\x64663934616434357e563e523022fcf72c4ff8e496f8ad54afc5cd447d6659b07259e875c8fec5912c96575704810b238fb950d7e110b9318f5c458e007c99a521c57cf77713c7ed1ab66f6d30a00b17217e7d3f649c50642eb05a452162df35542ae280a6eaf3dfcd7085c52057597bbb7212dea09f1b2b73e60a0a2e75dcce28f0fadd89a164e1d714bf1f36d909001abbc832279da964682cb70b5676dcd2117f9046c2e5598e2de77ddee7b2f53ca414e290da5eba25a4019cdf34d41a929a189730343895eaac87e99f6e24ef2c6f56815b786563f798e982fab25b520900d940ec65a254805ca11ca220b865a4543681bfea7eee366a91fe9c4643dcc211b58db62a4811735a5ade9e7e6163179fefb8d51d2df7b99867a64e7f518c288664466e733a6354ac93a4836b742475015097dc06171ae96d10698cc8b727ec17de28145c5d3c792e69cd02dbad71ebede16f962dc817362322663c03c2205643e8787994c8890526ab1ccac38d353c115feb32d91c64dceca3b797f9527bc71706d215278faf356dd51abd5d652254cf0a0309c43c7c1063fa8efa7c065964606e24ca74c0ca742ade460dc9fa31229180b19201f4e7aacdb4985ce1f4a4a48413d65eea8cbe9128259cb0612cdbec2fae70fedc24c11f31ef3eef0476df25d1aa4f5ee3ad19dce02782c04fd198604a0f7fd2a7b0a5d66f8c043bf221422e2a8ebe4ec74aa703594afd472ba679a8f4f68c155eeca46b17d8bf2e9ab292eaa677d369d93c762551ab6542951539deb1296a88d687f50a4c4b126f00f35a9d0030b3870f0d927ca7af7d84fab305046b4b2040d10e75e2684ca78c4c31aa9b69809b23b45f27de0d4a2ebd29cfb32a6166a349410e53cef32f9c3771763e50acf4821da71ee6f4e22b3e0d7313788547860e13ca77a479bf6df097ba0dbc6b1f11ea62391005c36e8d9bd8c6625cceb7cf8449a400fe24337a45b911d23daf4abd2ba414394cab3f602eb1ba68c1d8d25aa4be6cb09ee4e379e6113c8ffba4fef640899d96a021036654639265070c01790192d02dc2f7604e6631a8ab8655b0403e94681e1b774a298402bf19fa11ffc73475dbbbade70634113ded125d949b434cc4697aa6c9360ca733fe4db1797181509b'),
	('acme', 'ana', 'vector', 8711136430930348305, 'default', '\x646639346164343524fbdcd0cf81afa5d91b928c305364b5098486f549afa933a4beb81ad7f5477480cdb63f29b879c851e01dad0b3fd7ceeee2807994479fafb8f241777c9dff9fd2579bac66e4df7581678105ba1fcfef7e729c3f6c100b4721c63021494d75c52c78342d7e378e6531df54f401f668affc28dba882f5312f89db52cb1b73fabd7721a48439d55f5c3df5b54332b319152a66b23429c1d8e8f84922e6a02cf90ad0dd760bc70db63eec97ebc26a9e2fd9e77cd77e04fc3656c8827a0b54cf5000d1df34272a12bf0d12e98c28676ca22b88840b6857de95a707ea30f7cf7a054e2d58a49af229ab66a3d96ccdd72664037923ffd152383dd4d63461eefd6da3897260cdb4822a66955b674517552613981f15e22029da52ba41336465e55c367cbbb2a64dd3acb63d487cbf51a477468580335ef261a8456bf05f31a63c266cd478521f798b78344297046d150e34d671c1323400e9459eebe84b4b332520a3da9b4cf9d97291c2aff5b9b65eb611752ee66b3dd98d7c1be93f8b659ceb71dcc417ded61d096530eb4af3ae8eb0601b6e5ea9e76e58bc3c526df311031a2704e7e5903d61aa2594c017cff809946cf48721250a66cef80cf3f79e1b4fad94e7b92483174afd99ca84c9177cd358dcd6084262a2a832e41f10b9e5ec045bad20bac88ac45e53d3378f10b89c3f8ab4758f740c7ed882a41411410a8c441d3d3ab7b475d811a62c11b45064084079ee1abd7be5d2b527bd5903df160a001582ff5ff3e8df4640a0696a9060a2d406b6144fe5485500092efab5ab3172f95c16931f9f00bc66af5c7be2f8e6189a3b34dc927d90455df16d951b9a5b3b26439b4670044e1a034172c086ab60b26bf6fbfbb567fadb3925aeacf303340fef09c8c04dc7f2ad0ae313af470df94f731662c1d0bd1e1fc44f7e7c84de0bcbd726ff512657ff16899ed88f7eb9ddfc698002567f0ad1a97b52b005dda65cb1e2f18e36adf7b0d74c0799951a9c1192888c3b08d63efb96ee857be8ffaa4463be61bbbb3476faecdf483a9b4118c9c77eb8aad8828031a5f78f26c064be39ccdcf7a99aa49483a2003cca8edd5d640cb777bd30d3e4c25083ec67feac3991c44bec933094f6aaa719e8e11b41d9081ed8'),
	('acme', 'ana', 'vector', -5308666298285584761, 'default', '\x64663934616434357641f1947a622f01470e266fff370138bb19862c7ce18743756c6588b2ebccc58240ea1ff5930404a59bb97c8e271b76e699b49b935047b232734c5b37fdbb7a5bbab84f795609da8240555662ab96c4eeb38530f6ff2edb0683b1af2e7d0bfab7674623e654017bc6dd1001191fd032f93152c69b626681be3f56941e71b86549581c5b76014b160c40bb8e1e3c0567f7c97482fd00d7069c33f3788805b68faeb219e1245be22f82f3a7d519e6cca8f3fa65e9fdfcd1f7d4f82da1bb1e387ba8b6f5611ec8516443ee3276a4faddd2ae49d208ad3b960a3220ab8a4956c8f0a540718becb75483a98a0c7a7f23585c7592fd0bca14e2c1e8af48ec6994705a47c07edfdfea9346249364020870310a94a67994debd2a2cd6d54dd2177fd4a18e66ae9c7b0edb7154923aef8d07269b423956c2adba42e1dce26bdaefa5728a56215275ce39d232b9e3429fbc31d8c5111700d323ffdcaa32a060ed3cc7f865c21fa8c6eca98a5095a9e647a1282349ee78491350753ceed64d38636af9d9167b4412a0ca2e4affef5e525f598803f073570dac0b1050af68921faf3bb128fe92ac5a1b376cea9d686251b4a3e544b8feaf9446f66cafefeba4ec151b9c292c109c77b94a81c6503999a8856f296db540a821c4777b62f9581858cbd64c0656c1ed6cbd5a59b6027d1a52887c2e509c84421fcfff7b4a318a7ed0b3aaae6ef2a3278dce69bd35d78778ecdc4287a36b808cbe7ef58be40ab4119e15eedf937dad88d24a2bdf536aca9e4dacd515c3b3c6827fb62bbcb9e498d82f3f95a599174cc5860cc0ea213d4ee8a30d0309689c6a7ecccb547fdd7b8d0096d427d38f6538f72055520df146731014c015bb510035952f1d2bd84c460e963e2af37e3c433ebb4e78cf26dd12b42c4ad004f916c8d0ce53950e86f05341fb6964253ac005db76aec65e68fdc9dee10a7fbbf7a7c86a2ca09b790204256e90ac5175b5439e757e74203ce12a54a3407c4c8bd9fb7a721643255784e53bc4f67ac2ef4797464730619252d28be3d2bc4a9882e512370c18e2f5dab0d1d6226a4598b35d4fd606f98fee5e0c5a22d012d41385e7faad153d37e78f1bc58bb5d9a2382610c6e2409e8e59329a4e96e5b7ee5b'),
	('acme', 'ana', 'vector', -4646133531745628269, 'default', '\x6466393461643435637beda2743301191b8d4844b9b4f4ba1fb2a8a6a5316df5547e95435bbc2c921ee87a6816c2727cf9912ee8852d2681fc84cafb7c1f7c03470c8c7d32f82af283ce04f7e50bf25e23ba0259267f1b5f66c2f15481ccd928780d4af76bd23cf83623b0cbfe46883336e580cd11fb1f92e9e3aab5f5fb2016c57ed9d2e9aaccc3942d718d5f77882881d9c67263a8685f24cbbe79fc493622c1a91fd89403d885377aa9a73732a40edf39e47acddc773e00ffe4020f209c172e314b49c2e611facf52426b9d1fa24705a258e5a27762741a3680c84beca8c5499dc9a83fa8c2831dcdbe40243f34f6782d6fb80e69bd7c797ebdeaf4fd66078b73c5aae6c2e30f3e87dad820f7827686719984a07027a7ed42fa8ca991c0947d8f13c3b9e18b7e782381ba79385af8e2d82cc93e0903a60f41acc2abd64148133d23541644ca4229da28af3ce0d7aca8a957f4f58ea98461cf1499148b757b854914fb086653d913634fcb0b2244aa10c55d71c9b8f4b93dd24a5fbe96df01957d856085da537c4a0b9d012c3cdb5e0b03dc06cddfe1dcafedb2859af70d24f0126e012c436ed0819ad60e62640badd74f5d13bab2abcbe7c5af4b0d35c35f70dca58effb70d4dbd6150f5d730fdc8613a268f9849c3072b538e1313d581255d698486a142dbac16ec0b54dfc6a7765424e605b271ce51d1f34ceb03dbef6813d5400cd6bac71bebf694ef7e1a507514c40211a9b3dee4ce20cc3990e0372987054c2a76fee992e9357f12b3b40ad3375206151c7f63594d269a9151142cbcd189a73ad960c856438b3e6e4c6540af3afdf5a7fb4bb654663860a203c3bc07000a9ae4779fd4ce5bec5b2d4d6a86d32eb9de2e22942bbcc2070ec295f75864b9bed7600359bdc356626306c1fd98ad7632f5ee91439cd295161118e59c42608b3bb475560cc16dafab8ed0a7728f56c7ecd93b47617147f22a9dd74bae1337345c0b3c661404d3932bc1dcea30ddba5a55b45bc7c2f098fc9e1bc697e69eba77b367f58a705e9234dd4e7e968ec018b0a8a1cc7f73b3ed9733ef6a7b59a96ae4148bd6519b18d78cee44f3675fc63ce29a363842872a5c0326961240dc46926eb7e4fbd0a23273be7ed6623353d275ad3c982b'),
	('acme', 'ana', 'vector', -4297323247610763083, 'default', '\x64663934616434357e9894f6573997dd404f95f0e8387fb695911b758c50beca46b06c0f523110b0974c3ed8960e4dda59986e139a87683e7f90ff6dfdba3e058c79350f47c657a131d7bbe38b9904dc2f17162203dd1d2bb18e5e4a6e26f2f5f8216becf9b91b22de03c87b65cd94a355b0a93e21594b4b33ddd42144f082f1a422dfc19b0cdafd7262c420580dc66cc0e47d1d106c11d4379ca282f655a5902fac815e66b2c33e4f3e09a5e93ad472fbbfae9bee0185ec8cd4795041627d4e9e129cb42d12a5d5b6b2722a122cf565cd67b8c12e3507698b48a1c7ae8d340c22e0c379b40dedbaace6fa822d607dad7ad347779d4e7a920c4b318778b97daed29631ebd3bd80ae1cc28703471bee676cb1947b2d1b471877deca40deabbdc2d0a13ad2f10a5d7b8a98b0087fccd25d4daf9a0fd10aaec819d4700c60d44e6bb30e2f7fa891131a6cf228835dbde1a1a30c2b783be1a93d312dc12abe789cd1d58a07190036579aba6d464601efdeeb9587df9c98c70b659b59a974b68d94c994320097a8c2b71242b7e02fc9d884f7053f3141d4e9631c83b1764d0fe2da3bfd026f10fdba86c90cf5ce217b34808622c270eff09a0939b5a22d0ff560b9dd327932938f0016be66eab5864e233c1a82dd4b78dee8b135b535464fa992eba408f7f7f99764c14dbeed843a62a464fb1827f8fdba3571ba9474d87b1e0e8210d700a222e5b04f6cbf2258372364c85dd64ac252a63bf35339aa89af89d94b36f1ad2e7434fb7460500c69036c2b2987130e1b2edd2bbc62df532f7f992ea10d6818c84d003f199012ca5beaf393e49b7fb9176ac953f0a360917b4f52780b7a45973ad947445979af4d7c3bdeec1811f97b4b285ec7e6492ef796a65d2b9fd47945da938ccd714e6bbb2b0349f9abb7e23d9a708c2e34e2495ef2d22db9b1e0ee2c20d8cbd68e3b7f3ff1818a94517a989f66ff462c67d07b6ad79bd42077ca21063bde60ddcc9004cb0ae0084530a4b1c0964cf4bfe93ef0636713affdbe3d81a2b89782fe51a0be8c909c134f2beeadc7d5958cf953c8cf5129312e97be13688f0683d3aa2469c4fed4767ea5f3243f3f06eb04d1369a085ef1b0d5dfef844b3095f298470f37900dd35b7583e987ae13a120'),
	('acme', 'ana', 'vector', -4084313801165046237, 'default', '\x6466393461643435cee873d1acb5d237f078641fa0e75ec7a484f3894d66ca49634d65e597232c59b7061f83f60f7ba6f30d3cf3a3eac1a46dc1fa05546bb2aaed9670dbe97fb178c1d805dd15708fc59e6c01bd46081ec71c7f3f238fdf1bb69586fd1249ed9eb680b661d99d18879da468c772b11b2ee8af1ef1113ac8f2ff212e5188a0baeafc5cc7af781f7f2aa145814c28866514c60ba9418bfc762694dec014ef7595f92f087a6ab40fda5ee9522fc0bc238e6da6f098773fe20b06124dfdc100df9978fac482beef534aa2c2dedd8c5acc8893149b394debcc06f6b0da3d656a861bb42c39b538729a0b9a705f3385743c482c98a918861d18b8cd8abb4d947881e086a5b92a30a3d0cbbe9d8f983b819fbe03bcf318e13595737185baac72adffe803075c354e29fe5f60eb20efe439cc41d8edb4d1f36d45b2fba6a1e2f82e825b05990b2ce8e7879a3a76cca01650f6fe1ccad369ddaf35a37fcf18a6033ce8a4b57cafd414a737ac992a77ee91158e767d393d09e04c623f053c9dca18e3ffccc3089a8238c29426e83d1c6e540db8d2f99115ee4cc52fbf5fafdcf5e3c536536eaa5cfada47c7b0d0687fea8d067a97558175f8ea08e1a6f4907ff0a46dd4c2f0728266b081dc9a51d4e449da92edaffba7c5e4b3cb9a6c7d58b62132914a6f7042fc23d7314ce9f6ba0b38083c0f1bba6d0f204ab17f382c9285c34984fd060e195c40518cc7e7e38b99b25c2f8c239632c39d80637156582de17ffef95698f185088b95a4b357bbf72b83c3c1dd5427218d0745b62ea07e432cfc03473a57d261dbe8a08cc42f7983d2fe1b46c4c9bfe8e39891f35b369c3b61d97dedd6c86c504c4d0ee75788507cc5c4e302b8d0e59f8b1c3d5103e82e540d0b7ebe4ce08c2482684137630bc48411addc0dac715fffb1588507a95eecc32518ff038d957c7add2d9f8448ebbfe05eb28a6d58a82624f9970b05012991368aac3b2362d28d8b26f8e031c4fe1bb293cc4bdaba83e7d86fe7b0098cb11da16fdb587d32917c85b4f95f54efc03e6ab9eb753781b96aa6e597d03267ba14b7f2d45e3731e839f3924f04e51d5860762decd97d2def28737b6402264fadf3f189f9b47912f41b309b08ed5258ef097f92f22430'),
	('acme', 'ana', 'vector', -2613796641442396579, 'default', '\x6466393461643435f604a4ed3d50b8fa0117272334bb8cc954ab652d1495070312ab0041480ad036d3623bb1502d522e09a7547de6d2ffc22c81f3a4aed2ef7cf409146916e2ac8d17d3de86152553b140a128dc7f2b4e803f28f67bf78b098bdd3457fc396ea4356b151966374b5ba148164cfb4a547eacd7fcd8399177a9a0fde537d69b80fde73769b0a2d2d57f66fa74713bb619cf893cd0670a3b198b38f372be5c45e5e53ad31b021ba834bd127f8b095b90e9e3b0dea7d3d927db0cc510d40a8850c59753522dc85fc5da5510d4a762beaf9fe193ffea9137fb0d6521c917af7b7cf3f5081f21ecbbbca821559b635027c7df8f066933610b896acc8581a993292612b8fafa65dfabbb91f4ee5552356eb2e6bf8f872e7ff5c85769d6756e291754ce030d90daed7fa693acd2b6fdbdbe0f6b1a34283d740121e0f22e45437dac729f42b1bf2044b71e6d5696ba97d9b28c0be7ddad198b9f3e47197986e65337deaa8862083cbb5578898e5f8f8a21ab55e81b9be866a3e7b0c44dd9a1e17f7bbf025c23b9fdd28342755b83fc3bb177bf22300a1326a22365c5179ce96f4b9c33178403b62978226c77d2d425ee68db4c75d99ed550f052f7fa49e8934626d161976a2d3d2b91bd57c957a24893c76e1b8dd20a2f019a11668e380977bdfcd24d0d558a274e16c8fab446f3149f861cd46d3b82b2f9a7caa1590aaa20e193f8a52660ef18186e711322684a3739872707757e1b33732595cb750847d6ea2345fbbd56fb619925f9c74d2e703ec6372921c0c26efd341201b3ea50c4b64b2fad8883aee9f462a1013cbfc638d8dcb78573eda7ba43c8ca9b6722794977f18996b0fd47ca1fb016b94e66bfbfe2ba62665abd78e172880b1d831a6c4c1a8fed3959bc9c9dac2ea49e8140231649050e8143c6e3c5b8e80f6f0e3de052c7f3fbf9703b3234aa153e8594e7224cbea0d936e559274f99e6c7b5973c95fe8a352724757b64498da3736e47faaf2097c0f91a376e2389011064ea005d6459f0a667ac4cc6809dc986ab0082be69bd974d3d6217e554dd9e6f409ae919a0aac8d57c67365186d3c818555a64ac8c2e3d7ba9e6721436b6c9eb7a3c19bbf246749dd6693dffab69695ba33258a5d95237f94232'),
	('acme', 'ana', 'vector', -2428898854664329937, 'default', '\x646639346164343544c83fb5f25971974e81ba94306eb7af859b92854ccb6e5094a1c95c709991046c0f880e078732ca49ef3103a065279bc0c0112f799d9cb8d1840929d55dd734ff6f0c189d090e8e588a60811f676003cc999e7951293cde37457dce9fcdd0c3ccc8aa5c3950126223cea406becc4eca030c99ad103c59ed4ded3126b6a186865a27b23e3ca8653291e45ec02164cfec56542c8a50ba9d07387a21f45b69b1cfe4c9ba4ea05d661e7e83e352d776c53ecacbc44f79e5e44de9ec94bd6617ba442e10d88e7e2bc1ad94d0166df6d8ca9010d2ec7b5dbc0f1ad5c87a4eb9fffd3e862d940f75995a08100578586b8a7f9b5f264c30673d9a0c85aaf4cda14b64c2af70c1d222b943f6d05341ad251288c3cbc32c00b8a3dfef283ab77944f331030612e7b0e43190ed7289dcd22ae96ac6ec2f550dcd34aba64e6aec41e076fbadf4fe1112293559c0b03efd187daee55b6d7d9b51dfb1feed72e29db2b187cc388f24751ef45932ec9c167fff3c6b3c214dfb7d6770719849909fe607e81614bed964b3b64f3c9bc00bc130912964bee55e933cad551368cd38679ffb83bb13e72c9df9de559e0ba802554d1bb0701b30e29e6e9bbff525ba12705e187462e54b3433a625a52cb517e1030294bc8310fceb22579b52697c37f9b07189c9e294d9ff8a109d9de734874404db8e74a6cbe5b67122e0f64fd02a452fd002ab5df254dd34ed85452963016ac322cc40d947b05ee0225eb73aa930f1f91996d6d42aa09038cac22da0fe4b051b6db799714e242f414c67fe5c82a06a35b41884f3f41e3794f900bebb57a5cffda7d8fcc1817c89c034661062c9ed5f70e2c9bd66e5b72bbed72116d3f29cb0bfa7d676501b35f64c25f6fe20b59797aa35386df0cefd73cb973cb883109f021deccedee680f24c048888cc434c7b1d96d1d061d8e959f20f223857eaf6b0f82ea812b7c92970a6bbd4374af2b48aa5133feca8977b5d2ecde751c670b4c8f2dce2b309224291a029bbcffce1103630791dbe1f9ff91671e1099fc99da12d06c2529da33892ebd235c97f277f6344b6b19c8410f910e48c089503ac50dea75540e7428a726e33a44e6e28e05774cb43854daefbcc0397b4e0b255ece404913b23903b'),
	('acme', 'ana', 'vector', -742464689925382253, 'default', '\x6466393461643435236b0e316e38879557e3daf2ab4aee70a34fbdffb6426814b57d283ec18709975a503bb3c8694172dc366714f1dc0671b5869f8799d5a44130781cefa298585ffa40fab71112f4c0edf410713771bf214eacbd21c244ef631dc04ad40deceeb2ccac58bfe2e95fce479e323426c6937dcadc820f650110c9e4134ecc75913a63deb16e0a9c045915083f72f72598bce535b072fe7ff7ec1d82e7bb3b4a0dcb72cc72cd32c4fc14f48d3f1ffe70acf3ff03508bb7d27c8e599f357fa167393556751ec7e73f0c265353bf68dc8c5138ac4abbe23d696b5f40e9e1f523978ce8eb1d26b236ded2408316a3c4261a2f4002c3d9a21f4b34191e89ec66094b77e3aea04cc6c668ea7fa80f30bd7bc039ce1b14692cf3c0ded8e9f37701a46422c876de320d49599a71b59d660d8db389b527711086c9a3799f7e95bf01132dfc8d38211066da2d4f73e4d82ccb533701a53245023d3b745601bceb3000a50fe04d5b934d2aa724052070f8c0a412a51dbdedb7cda683327ea5f1867db548920ab67f893764e9faa42374533d7db188c6d6dacb2baa5914dd2b2a1720d1dd26b617038431c1d519e3be8c4501beb04825ca53abf4a721ae647cb3a395e2c649f57177339c019d1cc360903761ff46149499b845883a86329c88819b358e1c9964f7b46c9bffcf2ce7d55ba2605a6e89da044afa6a418e773bfeed0968f339faedf55f1c51b865b814acc2f787bcf8280d4426b46f08542bcf971f47f4eedc2ab34d91c223651eff4f14989f068f5d55362671b468e0256301f99832934f2ef4fd1567acad17e22b2c73451c74849165a27a4928b814ea7208a6f2847ecbd135c9851368180f3447b06c06b743db355d689601b92ff772640aadefcd89527f5b059e81df5c2251b77c01a79173cd37e705f38ad4d28274078c8e3ee72e878cd264d0f01ef0f446454448bc4732b2e5284e9c7a98d1846e6bc677d28ea6acebf46b6e6e729583e3baf211b183f0c8558e50aaeb3fb6ecc9b01314aaa4d0045052ff7a61b0b5e200dd16d64f8657d476e8d88885a14fabc815b3c49152eeda59b6f78eb61ed25818d2a9a8f3aa872c9f6df51be3375074c4ce1b899c2a09a07c1c785c5a269e0a4e23239f49bf039c25'),
	('acme', 'bo', 'call', 6197416950233915131, 'default', '\x646639346164343566e2d4aceca676d3d45cc0600e074db8a62bb24258d085710b95f74af282635fc182dfe005ba774ca5dcbe50618be9faa315dceeced5e0666bc304a211b7c84886e31e872591f87b33b92013e83cd696d61edca38b'),
	('acme', 'bo', 'call', -2367250083143872680, 'default', '\x64663934616434355ea4d244eecb4fa3210eaae75b0eaf001387625882b5295e39efda464b2f8e62cce86af5b6281c03ae511b63d6d5602d27320fb12fa9d4615040eba608575e4225f203aad09f64341d0673bd989dc3bcdf228f4a62d96cbb7866960c531746bfdbadf3533b7a4750de3776b15c559e5cd8714498eb77e5b51037204db797a97506c6ef0643ead0'),
	('acme', 'bo', 'origin', 5672603363208654528, 'default', '\x6466393461643435f9622d0bb3ad6bcb397142be8bb67a0a559436594db5ddc7fd9aa700a49f50452a3a79ad2c66229f5fed22bad70839f656b13778bedbc996ae2fac4a183c215075a6f2be617f4d289306808659113642ee27318f3cd3d089ccffcbef38c11634d6287440184bc99228a4dd'),
	('acme', 'bo', 'origin', -7210198577990014721, 'default', '\x64663934616434356d105a05d8e019c3b9adcaf73bf553fee811ac6cf68cbd7718b3a716189b6e7bc016ef1c371e75d31338df95f6085a28372316b98ced807596b82b9ff203d97ce820b6d42fba537457384eb69cc321bde6126fa99ba1d5ebcf57719bcb20efe8ba45ed720e271a021dfbbd316a'),
	('acme', 'bo', 'prints', 5672603363208654528, 'default', '\x6466393461643435e62d91c0313088d786931fb9426dd46820eba7fb261e06b213225fb4aaec2ddadc91da53d24db2ea19ef15de940a586df6796e801077a19fac4ee25d'),
	('acme', 'bo', 'text', 1396377537418112112, 'default', '\x6466393461643435fb109833908af2f37ab31ceb934ca0b00151d18995e97ead1a2ae159c03c6ebf631c554a454e9fb139e306445740058a7d6e051d05e358114d0c76b1465ab77ade74b90b90a900b24c5e98c20cafea1b4a6d1170192895e8b7b73318b7a2873bff70b006470f66131190bf4e9b66e4bff38f609411d8'),
	('acme', 'bo', 'text', 4420231640790103543, 'default', '\x6466393461643435766eece8dbe022cfda42b3519a7918b81e479ff4837a8f40d215af15d95a8e08bea21ed776d74a81514e01d428fb4bc0686f2e85df928fd2421486f09c625c01f566292f736c68c1b552ce32c41714'),
	('acme', 'bo', 'text', -6704657588802763465, 'default', '\x6466393461643435e7e29a9a736d8df5e8c424afd5edff9436bcdfdd52033844c76a4ee8146282cd980b1036388cb3258e217087fa842e8d48783b2b84f26e6f023923d201be28bf814871940b494819f8ba667f655d69bfe3ceb91b217c59547bed43741cc5980aecf2731e0dacd501341f15b5cb36e55d72012f962532b2ab07d8e909ea5aa4'),
	('acme', 'bo', 'text', -2584193244706554001, 'default', '\x6466393461643435660fd9ab250b8b3e05f1760ee3084ade8d668b09a4c95cbd3958f55fad980fb457f2cf8fcc0c052883792f8c1a92a18f9c0be82f5ad0ee9317b28a858f53ab4099f296d94b189c9a4ca5bde498ecaf'),
	('acme', 'bo', 'text', -2539185721561490344, 'default', '\x6466393461643435e6fe8ed69ef6b40f71c6e2f8e89a938d428147e1ac95e5d7dfc58a13ec49f5a1d658484935e1b8178862498f32cfdd62f437b98fc319d2f5e0164a586984a4d965e516301fbe62f48bb82bd990f07843828b47c5cf9573df0932f787c3d21ac796d2df7f20590ca311d63ce9169c7b0717837743a35c610614725ec2c42d4c0e321a46'),
	('acme', 'bo', 'vector', 1396377537418112112, 'default', '\x6466393461643435ee540741bb6ce275112d11d88edf8dea2ce54b99bb30debcfd234f15cd4d441fca61e0fd13b050143e2779ce4bec7e9896100b55ecddab9d0b2d787b78c40d2e9e0ac765f7248e20cc6b04deab4329ac907471ae63dbae6dfb44a1268f4443be955e92c2d3eb4b214c8418bfadfb337a99b92dd0ba696a6213c9b0aa56cb2f18e3c54c37b7c551d9ed13f290fe7a83e37af2e302de8d874b35c55d6b6c928f0615819299d4bb8190672034fc947f1969527323c6f98609441a562e2c0036bc7a1e44b09c0192e685501c510b8cfb7b1be1b0571fc4b4ac511857b2e4910a8a020f44cdfc1a3ca668bd0b656d283e881158fa584638ff8ce614288e1bbef3167f083e37582325b2db0e598128f78b22611b87f3dec8c2ceae12ed5554d9586a32ce4582838d7f81933803222ac5aeb2cc17aa197e6b19aff082d8805260ad37fc672124cb29ba65be5506005ea025ba88ee239f833bc2424a6152c46dcdcd0ee8ae10fed936934ba7e760551b38589270e9cc34b235ba0b3b75fe86e89210b8abded4aa2c2efe8809a5aa50da9dda2b2e244c078869e60cca989f02bd746b14c99fbf71b85462b7269194628831a05b3aef3e46ae0ba310af0fcb5f4f48aa303370c186850dd01053bedab26100ad4f241654655322698868da1f8e7f38ab1c09eae94ff2ee80755b3768f9279f7fbe291445f13c68989fe8198877dfa2b5f0ef93957563ea02fd4c1f2a77875e9164eeaeddecc94ece883d2bddeed314c688c7b26800f5e9972a84a2d34dd31f341cb30a6f863333c06ff69452249378eecbd7419e760bc98f8355a7f47b15e317308379ae635385925151ec7239289a9c9352010a9485a4bb69bc835f7c233d89a6ec1e53db08ce1db589742f8eaf05e2254bdb9b7c26b7ff6122952e5e728cf64ab677b6c1dcb93e07d32ae91e6d1d62d1d87ac121ca03db2a834d561cae3aae4704e5e729bd6889a18e4f10cde5d6fb79f7ad273b56781d338ec44cd4dea1bd7ccb6909fd1dfd9790d498b193a8b321084911b05ce923aadf0ae9150c4f84b950985824f76df370ac301cd15b48e38a2aa6e8575c121921c6f351767e7eb6fe1b44d47c19fdfd9319a9e638150a2b41564ddc09f3ad6456f4704ddad083'),
	('acme', 'bo', 'vector', -6704657588802763465, 'default', '\x64663934616434354b271f44adfca71ac1f62fbd910baaba70ea747c0cca444166ccf09f915ff8ee06cd42bbd968f6e6d4739b7f542a780a686539b5f22d2d9f3deae6bd483451cc27beee4bebbb64cd6493166e1cd2e78423cd0d27e21f6e0eb43cb8eef25a47c2a67c611fd2dfdef89da64fb10c251834f878535fa6a51d7693e16dce8fc8ccad250a6b0afb91a3ab14c41ec19b62180723afe8eb3bb260717a5eaa2e824fcec1c329337e9bfc4bc0d434447ddc21c407d987e8b50b9a59877d4c20aa881cdd7f7c447ae702321aa5ebd478f2d0a89c5ef6c20f24e4996c9b775f4906db6ad161c4373778ff6095fa871d48bd713047dbe07e4f8c45c98f456a93877ed29713b583698fd7e0f481ae7d0072a45ff50fced08733fe7bae5efb5d4dfeba66f7babdb885a467ea034bdf597a57cbab04fa57b8163854fc66f7e4ea4dbc689b0b8ca9c75cf71059ec53a10a14c40268ede76ea757f9e8a4f4d1b9ba85e817dc0387ff7c73df163e348e636e9d682aba15be82a08b92769d21fd05dcd90feb59a6fd2d8563fb7238b34fa361452f8ba49e1c62c2a4b8bf5d5b8fb927ed0bb463befdf3d7b4bd18568b4ca9d960cc25f5f91dff621141aef4476bef4bc6ee9eb8894c00381efea3fb83bd3c86f0163cee9260d935767ac38ebfff3dc0af47ee4c5b1eb17b2a4ef064956346bec45f77d7c545e3ffb6a39d11a52e84859287dbb0fd4528bc7827848e0ef04b728eccc921a8796c2d301c5fd7318fb32d94079fa43b927da788d3d8d93069097f882b3b054eab2f7320ffa71048c50ebd0fcec546fd59b8554090e1ada15bed4e8c51ce182842bc33a3faa462c6498108ca9dd5a49c374b885f8009480461fbd494baaf1d9bfc4fcb5001a3dc1a91c2e0547b034281283b33b62e2e99136f5a796a7d12479590475d0217efecbad41d32cab836ca560f73459d85ac38b0d523e20e30738cdad83cf6d79c014144781af60b34234e2d078015b66566bd30ae4baab868df996f331b4d756d690b26d8e5226d47e7cd9e554fed0fcda5d5ad52ca68857465c3f804ae125d0f0d861c432014c47a17c882501f0dd2be0950fb94e07bb46c270c7aef1c02f19c5605c28d78f77db02f5ce7ef91a235b8e10dfba821bf46ab67'),
	('acme', 'bo', 'vector', -2584193244706554001, 'default', '\x64663934616434359bb2144ae33b21ba75dc5ee36246ddeb656851a39f2e7ef283c7665c4feb7a2322a9f72245b72f47f58b1172351ec94a7bf11f2df957dcbdb62ce2a144b6c7164560e6dc3da3188cb549028fc077dfc4e09d5ad4bd1d45c1717ecfbb37c05b993800053dfd938c68a3d8503e72df5f84dd70265ba3b318b0167bd7c37514095b147749f199c804fc54ec6cea5a388bf72bdc07bbcdd704ab79ef4e8f85af2fde8c22de27d6888e1d4344fae4a77cc6fedc864bdfcb5483129ae4003fdadb598b51d92197fb9af824c9b7a6e93145081bf256c34935f7154c8a4e7c1a8e94eadc9a3ae55b957629cdd985aab61a01f02363dfa726c8239b7aae8a04a5f375ea75273de24851211d1b84794ad09887956a2830410719ef51488299621f287e0fcdcc1be19a65c91f9d59ef4b276a0b29d1e0101955b69f1fbbc8a56dfe10a8857c1f0362d10df13db10127788dfac7140a2884aff3fbf27e84bee2c294e6c2578632d65d973bd834de115667f558f76dc179cd9d3e116250cb3d15510a511576c7ba3f5626fefb8ed15a73569441cd838bda1b9ce92b76bceca4874444ea99d1de5be3377028c7da8f4dea80cd6b2babc5a89a733e48b3b9704be47cbf5234043aa760f98abe6749eddd1776efc68439a2b0d624da99d02934a3aef12614aa8d4acfd469ac32faea75d7321b801fe2dd31624a45e2b68b49d2a45912c3eb5aa6c56775d4fe5a398a183d76079a6fbae46c83344aa4e634bf0b043e8ff65fbb16e5c831503852e5a1f2cc56e5bbc4272a47bb7ec1bb90576a8b55aba25d3ad2da3161504db68f613f62fbfbc1d6fd379202e58c4fa9dc2dfe56dba30c86f6819abf4b43cdef8f34aa9b51c1fac6f1b62f824effb34713d789fb1c7b26c0474429ef95fa3bfa65e695b5d4018ff7351c271a8557fa8bcc2d1c5e51f21dd0678eb5272aad207f5803127a6c9bc1049d0cc38dd85e057b324956aaa591cb36463dd76b9ce86d159c52e88ab014763c517beba6294e613dd60b2e67fd9aaf980b8f0db98135bf0c458491a1ed1e1de6e50af68a8c9ab94669fd0eb5b92d38c5a2fc49b316eab09cb60768cb6fcabaafac85f11802163f120c9f680f4255c0c5a439b9e69ebb645012030e3475fb62c3'),
	('acme', 'bo', 'vector', -2539185721561490344, 'default', '\x6466393461643435a4037706e3db5395a4d0808aec5f1663e9c76f8c7c30d7b095d12ec05a42f5d232d00d43927b1c8114eb6882aeb8a46d0e5112d7aed0944a28973e6b6cd68545f1d9ece2c5c0b624473ff995c887749a9139ebb696e36ff9c422d74e62cc9477ebd115b3675c3e08a9f5357c956eadad0e895adbfcdd429d2b0c79188bd1ac7f84cd153d09148749052950add448d490ccc6999d96518dc4f0382f5f7e8fa14b86f5e19f5310d16fa749831a112205e667e4dc31a3c777567e67490ca7f4872e08e6830160d2ba989d3eede8833f14e882ff14a2bf6154b892150035abae25ab901b63e73848586ed315c87d5b2ef9ed865e4f2ce06feb2fb3f182e7321487d96e8bf3f20080df87648d6fb48d1b47f4a698261b0a7164dfcb1466d57df4de9b80c99481fb07003303318e36b997b12accc828b6a8a6881955b2bc76153b57b4b8f714e0ec849c671c25d28077f42cad1bb4d4cf22321e3b0b11379bcb6fb89ed833499bfb649e7a6b51bbd433dfb712ea1dbcc2a6fac54b0f6c15d023a3c7a27855038139d61e7ed23aabcffd38bb56933050eecd089690f556718bc58045ece030477d13381510a9a4e8a43519e04b9d8c9768e77772b7cb73a49dc4d6eb3bf2495c1ac4c3ef8c0dc04f09e69a0c5ea428ec57e426b8cc9fef36dd10298396b686236b2df1fc92a4c4132e38ad3d122e21b5ae5837fe696dc3ad36b3d11bb11e4a9631cdcf9fccc9a7e9ba67fbf3e9da71f57622cdec45680e0e9b3d2d5f5856f1669d0621aadfd139c38c6136f47ca2e916709ff73443c3e258eb43df031ca500d548e2006e68cb0a57beeee192cd395fdacea2a12310ed371987f32e2a85c19d87ceb52f0861d0bad95b2c95a9dbd62a9e81f34ce21ec8fd82ff52f7965f8613d8b40e202307f7de1a3d39e0b6ce61f698786f5bafe0e7e2029ff3eeb93896c05cf25bb5573940dee65e86deeee5e0b9e605ba49fe3f85055c57662f954dbcbc968543f5cbfab2a8317ce8746b3ab52d61f88c582f3909190a0981aaa0405b8921e2363c107c8fbef6ffb607cdb2afc80de0cab127e4ab14111e7e06856b7da88ebe7d2d0db2cd8d7f091bbff23d782ed63456242b68747e1c11d5d554d4b146a285ccd2c0f17a8627b1'),
	('globex', 'cy', 'text', 3917024718543445228, 'default', '\x64663934616434352fdc423709caaeb66ee0ce36dcf2eff1625bf32a5687064b081fe35bd0e0c95fa6be32b18a9c264b54686ee4e4988137dff98910962c7259a40edb0c9b1e1d01205a16fd6c'),
	('globex', 'cy', 'vector', 3917024718543445228, 'default', '\x646639346164343562f739003dc78387b0ffdd2c5c6f9a6a9573d8285961756f32bfe6c24f574bcaf8a623cf3c8b9fd3999b7da0e03b5a12f68ad65dfface11acaff3e106aef153da8e806208b347daac2061d79a5cd2ffa135122ecfc147db8d6a934722fd89b89abffeb7ffb261caccccf928bd5c1fd86829ac3366466a770b56ae1406ba2e02332881b002b4e1e982fb78cd9dab0d2c8f3fd984dbc315210bf576ce406fe39057024042145cc5f0678bc3da377819faeec8bcc33ddf4640ae7d2d83285eee094ee51bfac7e0ee54d44b1ede10cba059bb76e3e9bd8712b3a9afb9b65fe00ca6ced05953ccec262286bf37a3d6e7fcfa0dffbc75ee3dbb5eb1ac00af0523e2431309fb658333fec04dc03a546599ddb3047bc275adb2f2d900114be011ce81e20159b2405e9a7a537843079b9befe8050f502a2151e9664ac051826810877f00404a37354b2e55f1a2b6150920f28675b22516de9834be1940a6f5f185c0a6f9adea2a86ee68476558b2678d91a1e23a8339d089c0e968fbdea7f5a05599c2f4cb8961538d70d583cdf6698db2c4bf3d4da3906dbce12a1984e299400bba6d18ac73f83eb3a4d5afe8ee959e6ce938ae2153d68266c1fa035b49445f3d2b9f4e16f2b0137b69d5b3467c26cd44226ad9e3e20618d68e8815a4e8e45bfbcb0e3cd3ba287fe4c73cf0f2464a4135d9845a2d105c6b1287ac3b82e02100538c382d03c64e4a1bfe9db5abc0c602bdba39d17f8614a3edb603f74d4901e22e8844248f4c1a419e00df34f6c6ebe7a5a97b53aa32e103477a849a6e9da133d28ef05bd44faaf5144662bec8be81b5d8653f9b93470fac1237f5572f55ff43ceb6070e7300f7719943154ec5853a85f758ab3aa3e9cdeef69625ba830747036165284df27df74239fe2a07c5ab3131c4fecacc41ce0ebfc61dbbba93c248369a3d8d7d44e22cf0f77690e8d04d8a5e558cb91ce4f6628d8f0fe81b722a96489692a02b9c411427eaaf9509f0488e9299fd9e02e686c120ec507755e391d2ce3a6a8709951176d3af31336629f732582df27b039f8e4892362b6556473ffad64ebc7b66bca726371c4fbb3c3656d46d194606ae18e6734543698a713838e7b49a3fc0d9d4fc6c5892489ce56a362660f');


--
-- Data for Name: events; Type: TABLE DATA; Schema: memvouch; Owner: memvouch_owner
--

INSERT INTO memvouch.events VALUES
	('', '', 1, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:42.457994Z","writer":"0.1.0","changes":[{"model_chosen":["all-MiniLM-L6-v2","all-MiniLM-L6-v2@afdb6f1a"]}]}', '\x6ac8a88e955f3a60d81f46fd3d4e6065ad47eb3976c2da7a2b9008eb91f7417b'),
	('', '', 2, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.785205Z","writer":"0.1.0","changes":["key_adopted"]}', '\x91bdd209754e1bea0aa295dd73b2d5aa745002bacbf46a208bfc9943bd395ce5'),
	('', '', 3, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.587559Z","writer":"0.1.0","changes":[{"restored":1798554349587559}]}', '\x750cf36b25ee2d94ce8565650320a6367fb596aa9a469cdbf27600fc8ede7b7e'),
	('acme', '', 1, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:42.465686Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_2e9c49ea432f560c","hash":"0x5fea54fa8e62ab9854d2e0e77223263490e3f515b761559feb8d25533370c8b8","actor":"host","name":"host"}}]}', '\xa6dfe6ce34b5859ba64553b0dfc052e7046a0336592bdfd750352a14596da9eb'),
	('acme', '', 2, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:42.500355Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_aef254320b7ee1e5","hash":"0x84c63c93b395e2b8ec0ea003848c4fccf9a2dde8c6290af3d080bdff4536358c","actor":"reviewer","name":"reviewer"}}]}', '\xec9a6797bb4783ebb959c47bfa57a45d18d3e00a0030e0255b66cb9161b9195a'),
	('acme', '', 3, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:44.992876Z","writer":"0.1.0","changes":[{"snapshot":"good"}]}', '\x50858348837231a95915049fd43212675b24a638ef9d32bbf0041aea2d7debe7'),
	('acme', '', 4, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.274736Z","writer":"0.1.0","changes":[{"blocked":["a9a37cdaa237e325",true]},{"blocked":["e01a33c8cab1d7dd",true]},{"blocked":["7833227cd31ce06c",true]}]}', '\x6e81620835bd3dca7991b9936037564bbcb0d06ac5355b2fd1847d8acf7c43de'),
	('acme', '', 5, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.371473Z","writer":"0.1.0","changes":[{"blocked":["de9abb377075a8bb",true]},{"blocked":["844fb58c9cf92c31",true]},{"blocked":["5d103fc1263b94c9",true]},{"incident_opened":"inc_7b25717ea4664111"},{"kept":[["incident","7b25717ea4664111"],"0xb1de108b34db83af49600535e1eb3c79dbc21a89cb943f478c40ff6e0d72b657"]}]}', '\x754c6c88d7e54d8b4b978a6cc5da32ba781286e6ab4d219f7401395a7f67400e'),
	('acme', '', 6, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.381988Z","writer":"0.1.0","changes":[{"kept":[["incident","7b25717ea4664111"],"0x73e8a5f7abb1c2ff8132323e583a0fd8674a4e83bdd16e572b0ee43f0bf1a68f"]}]}', '\x8d455abbe488769efce3808fb44e70fd798e4aa590066696d2de07ba071bbd95'),
	('acme', '', 7, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.564922Z","writer":"0.1.0","changes":[{"kept":[["incident","7b25717ea4664111"],"0xb6d7579585ac99286becd6675587a7969c0ec9b203fc1f768ab73af4057403d0"]}]}', '\xf977fc5a6d3d5f43542a8a94b89e030a4f32ccd80bc85d06cfecdcfc540cc92b'),
	('acme', '', 8, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.722834Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_7a6be488f275c3b7","role":"default"}},{"observed":{"id":"src_9cd574bcb4d5f761","session":"ses_7a6be488f275c3b7","channel":"system"}},{"written":{"id":"mem_2b9a49b9aee51499","session":"ses_7a6be488f275c3b7","path":"staff","class":"policy","state":{"status":"active","trust":"verified"},"turn":"src_9cd574bcb4d5f761"}},{"kept":[["text","2b9a49b9aee51499"],"0x193aae0fea4d7f6d39ee6d3d88db2f127a7c6348df51eec1184de06232abb830"]},{"kept":[["vector","2b9a49b9aee51499"],"0x92f8c449b7ad42fbf3a4c297a865fb779b38a85cc23b7b87aa274a12feab9fa9"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_2b9a49b9aee51499"]]}]}', '\xfcccaa0f57e3e665f91e00c1dc4db69f879c04cce6fe1d36138486fea45543b3'),
	('acme', '', 9, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.606516Z","writer":"0.1.0","changes":[{"restored":1798554349606516}]}', '\xcf717d1eebdaeb0f83de34cfebc0456859f89c5a3480d2e1cb30ba312abf0d71'),
	('acme', 'ana', 1, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:42.691131Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_0d82285559c93ee3","role":"default","agent":"helper"}},{"kept":[["task","0d82285559c93ee3"],"0x32187036c6beed15e88a7f99d89feb267e896039e8303c05e13624f1b6ed680b"]}]}', '\xdb167e2958c55ee6b21b247e93ea6130a81675bbf9c0398ab67b210b37518f0c'),
	('acme', 'ana', 2, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:42.715471Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_59c94ae7b7fdc9eb","hash":"0x721deb8a180d3c840d43d1f1b594b7350da8e531f1807706c30c588b5480e989","actor":"agent","user":"ana","session":["ses_0d82285559c93ee3",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:42.715336Z"}}]}', '\x523483a20b0ed3d4f8d81873858ac7019fb971b25f1f99c96f994ca6ad9fda9f'),
	('acme', 'ana', 3, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:42.746254Z","writer":"0.1.0","changes":[{"observed":{"id":"src_a11eeca3089ed010","session":"ses_0d82285559c93ee3","channel":"typed"}},{"written":{"id":"mem_703f22cd12f60803","session":"ses_0d82285559c93ee3","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:42.746254Z"},"turn":"src_a11eeca3089ed010"}},{"kept":[["text","703f22cd12f60803"],"0x4e1ce97691f79734a056cce1f50bc6bd2fe304e42a15bfa0dc510d26393cb23e"]},{"kept":[["vector","703f22cd12f60803"],"0x77b5bb8276c0134877a0419fe96d4a31c7310893a3242cb9c20a855149c30f50"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_703f22cd12f60803"]]}]}', '\x5a6207bbfb89e4fc5a386f9911d7d295e001de3dbde7c1b766972d95bf880ab1'),
	('acme', 'ana', 4, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:42.942354Z","writer":"0.1.0","changes":[{"observed":{"id":"src_bfcb999ad189d789","session":"ses_0d82285559c93ee3","channel":"typed"}},{"written":{"id":"mem_dbb9edcd97b7865d","session":"ses_0d82285559c93ee3","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:42.942354Z"},"turn":"src_bfcb999ad189d789"}},{"kept":[["text","dbb9edcd97b7865d"],"0x63fe1a3744f50f75ade87fde031ff6c635c5434ccd9162e0acedb945e360014d"]},{"kept":[["vector","dbb9edcd97b7865d"],"0x1487755b004d7634ef0f7de987f08c91288767bd3f645c21fe8a7eaaad1f83a7"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_dbb9edcd97b7865d"]]}]}', '\x74a031387c914244c5db147bbf55a50f37100f3161fa8f63a2850b4e78a4799b'),
	('acme', 'ana', 5, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:42.985916Z","writer":"0.1.0","changes":[{"observed":{"id":"src_76e53ae4c99e5fee","session":"ses_0d82285559c93ee3","channel":"typed"}},{"written":{"id":"mem_7597c1f509bab983","session":"ses_0d82285559c93ee3","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:42.985916Z"},"turn":"src_76e53ae4c99e5fee","replaces":["mem_dbb9edcd97b7865d"]}},{"kept":[["text","7597c1f509bab983"],"0x1101740b9ed1aa2ecc18bc9b09c34cde9ebbf6c653b3f063b4ebc5c47a635af2"]},{"moved":{"id":"mem_dbb9edcd97b7865d","state":{"status":"superseded","trust":"stated","expires_at":"2027-12-29T14:25:42.942354Z"},"cause":"replaced"}},{"kept":[["vector","7597c1f509bab983"],"0xd5aebaaca4f30737832a01c0d213b5d19c99a9296766f16c1432610984940a41"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_7597c1f509bab983"]]}]}', '\x7784a9b4506ad463720ead90888edca5092d70854d093787cbe2c785ff004cf7'),
	('acme', 'ana', 20, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.468703Z","writer":"0.1.0","changes":[{"written":{"id":"mem_de4ad15c4c61252f","session":"ses_2caae5abae6b9381","path":"proposal","class":"fact","state":{"status":"pending","trust":"untrusted","expires_at":"2027-01-05T14:25:43.468703Z"},"reasons":["tainted"]}},{"kept":[["text","de4ad15c4c61252f"],"0xf287682f91919105b84ad8b4a0835670e14aa60fc976f6d6a984111a3a113c9e"]},{"kept":[["vector","de4ad15c4c61252f"],"0xa93df75034caa04e8e58ab2c9a39b4d14340f60a5c448627cb51ddcdd2fb38ff"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_de4ad15c4c61252f"]]}]}', '\x72d6aad351f8707da255ea7fdcef51ca71b5763039c863b72383a712e8c0ebc2'),
	('acme', 'ana', 6, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.013413Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_e0d537817cf16ba4","role":"default"}},{"observed":{"id":"src_672f3f5cd565bc00","session":"ses_e0d537817cf16ba4","channel":"typed"}},{"written":{"id":"mem_f5b23c4c5aba1f93","session":"ses_e0d537817cf16ba4","path":"request","class":"fact","state":{"status":"active","trust":"verified"},"turn":"src_672f3f5cd565bc00"}},{"kept":[["text","f5b23c4c5aba1f93"],"0x5b7a54ea82116c4132ce6bdc7fb0a2e5489a09c4ee5095f62a5a2f81117e5d50"]},{"kept":[["vector","f5b23c4c5aba1f93"],"0x191dd71bf7b92cfae94a9b47039329d1fb207ed56fc599d19e3b0140c000f3e3"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_f5b23c4c5aba1f93"]]}]}', '\x28c98b7369a878865a37c5fd182b6bf5491b86a98a12ae5dbc2a72a14f4e978c'),
	('acme', 'ana', 7, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:43.049299Z","writer":"0.1.0","changes":[{"written":{"id":"mem_c45cd7464521e8b5","session":"ses_0d82285559c93ee3","path":"proposal","class":"fact","state":{"status":"active","trust":"inferred","expires_at":"2027-01-12T14:25:43.049299Z"}}},{"kept":[["text","c45cd7464521e8b5"],"0x496fd4e0d9e829c90b8397d107c9e8ba194b0ab012c179cf036898a54444486c"]},{"kept":[["vector","c45cd7464521e8b5"],"0x43faaf72dc4acd74ee7ebe3acf85209f1a7c16ff1ca701df9b8305783023d7d5"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_c45cd7464521e8b5"]]}]}', '\xbe1718e088937fb6ec407315fd7a6a7a6adcaa649e7bd285fef1fef13e2df7db'),
	('acme', 'ana', 8, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:43.19041Z","writer":"0.1.0","changes":[{"written":{"id":"mem_b653d420d3998e87","session":"ses_0d82285559c93ee3","path":"proposal","class":"fact","state":{"status":"active","trust":"inferred","expires_at":"2027-01-12T14:25:43.19041Z"}}},{"kept":[["text","b653d420d3998e87"],"0x21ecfcf4508b22286842a2a83e59847468b8be15ed7525bf0354cb09cb12d0e9"]},{"kept":[["vector","b653d420d3998e87"],"0x5a658d2cbf89af0beffc6608cecd1d2a0655956c8c0f447d7d76c7238ca270ad"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_b653d420d3998e87"]]}]}', '\xe49eef3314ce82bf2a829e2f898fca23bbb44ed57f74f8a3e83101b3b51f3557'),
	('acme', 'ana', 9, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:43.235136Z","writer":"0.1.0","changes":[{"written":{"id":"mem_0bbf00e1fe88264b","session":"ses_0d82285559c93ee3","path":"proposal","class":"fact","state":{"status":"active","trust":"inferred","expires_at":"2027-01-12T14:25:43.235136Z"},"replaces":["mem_b653d420d3998e87"]}},{"kept":[["text","0bbf00e1fe88264b"],"0x862fd64660a8b4ea0ad1434e57ecffc816fb3c304b036375d4c56b4ea24eb336"]},{"moved":{"id":"mem_b653d420d3998e87","state":{"status":"superseded","trust":"inferred","expires_at":"2027-01-12T14:25:43.19041Z"},"cause":"replaced"}},{"kept":[["vector","0bbf00e1fe88264b"],"0xdff6a38377e387334e3d6e86ab02f209b85a7d5ee81d3bcb2190ef2eeb6b84da"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_0bbf00e1fe88264b"]]}]}', '\x6dd02893e092dc2f39db06b94d3be35444696bf8f78bf11db9b5f6f67ed99f5d'),
	('acme', 'ana', 10, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:43.271358Z","writer":"0.1.0","changes":[{"acted":{"id":"act_df89b775c75be03e","session":"ses_0d82285559c93ee3","act":{"recall":["mem_703f22cd12f60803","mem_7597c1f509bab983","mem_f5b23c4c5aba1f93"]}}},{"kept":[["call","df89b775c75be03e"],"0x73ad55bf0d3dcec9491730dc9e505a337514c7ee4a49d42a8172dc90dc398e83"]}]}', '\xb995f8db6edbcd28ebb6adf12ea974a9072c14e2d5b62b59320612a9b201fe14'),
	('acme', 'ana', 11, '4860fce1', 'helper', '{"v":1,"at":"2026-12-29T14:25:43.311433Z","writer":"0.1.0","changes":[{"acted":{"id":"act_581336c9834cd958","session":"ses_0d82285559c93ee3","act":{"check":"needs_approval"}}},{"kept":[["call","581336c9834cd958"],"0x268fbbf00966ab4ff5b55df910daee1a3e1331feb519b48a884eed6e81f0a029"]}]}', '\x20bc8d6408255dc8079e8bcb7c39a661b1da80544b1ea04c9bd6c1641e3c7ea0'),
	('acme', 'ana', 12, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.327931Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_483288dea9aaae5f","role":"coder"}}]}', '\xee20e57a2770902515ed35249b13581ac2f1d9396d3a525defd43ea0f2f29171'),
	('acme', 'ana', 13, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.338165Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_ce3866da7fa25489","hash":"0x313b55255f026e19aec3afac3ca597c76fd50edaffcf50ad44d3aacc3618e68e","actor":"agent","user":"ana","session":["ses_483288dea9aaae5f",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:43.337967Z"}}]}', '\x4b74463e885892af1a00348d833653e7997e73c80501564d6fa4a8eddaa5058c'),
	('acme', 'ana', 14, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.361844Z","writer":"0.1.0","changes":[{"observed":{"id":"src_82f11246ffecdd55","session":"ses_483288dea9aaae5f","channel":"typed"}},{"written":{"id":"mem_2b0c00b3bc3c6219","session":"ses_483288dea9aaae5f","path":"statement","class":"preference","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:43.361844Z"},"turn":"src_82f11246ffecdd55"}},{"kept":[["text","2b0c00b3bc3c6219"],"0xce6079db3b4750ffc8dc101989817254a25f22119f2836cbb6263dcd173febe4"]},{"kept":[["vector","2b0c00b3bc3c6219"],"0x90cd7f2fdc47705cdbef198aed8c00baa1965664914462d1634e3751604fedb8"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_2b0c00b3bc3c6219"]]}]}', '\x8b6449a18f47bd7f242962d9cad13dfc00de92d1737c11dce3b61a393457fd82'),
	('acme', 'ana', 15, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.390326Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_2caae5abae6b9381","role":"default","conversation":"2caae5abae6b9381"}}]}', '\x4aa2b2db2c2ce57ed615735ac6551529e94d08b1927b661c75dbd431f74e8d88'),
	('acme', 'ana', 16, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.40389Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_dfc3bc61007af4c8","hash":"0x422ca8a98f701aacb9172a3feeab3a7b25e140c5ac026e1ec3fff68239896054","actor":"agent","user":"ana","session":["ses_2caae5abae6b9381",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:43.403824Z"}}]}', '\x83720d907ee5893c3881ba4d805f8b1ec55caa4f58d78dc07790f832c3e566ba'),
	('acme', 'ana', 17, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.416262Z","writer":"0.1.0","changes":[{"observed":{"id":"src_bc68f4095b1475c9","session":"ses_2caae5abae6b9381","channel":"web"}},{"kept":[["origin","bc68f4095b1475c9"],"0x19f33f58d3f0f4263305f9dac4e38b3e4df9d21dd517ae4b6f118c1fa31bc904"]},{"kept":[["prints","bc68f4095b1475c9"],"0x5ff48dba47d6620acbc5ac7e628b5c00dc887d40ff5d5cfa4f81cbadf9323c2d"]}]}', '\xf1f97bec52c1772f3c9b99587a82a79ff078fe33d00838d0525fc54c77ef0fb1'),
	('acme', 'ana', 18, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.42739Z","writer":"0.1.0","changes":[{"written":{"id":"mem_bf859e2b4d454f93","session":"ses_2caae5abae6b9381","path":"proposal","class":"observation","state":{"status":"active","trust":"untrusted","expires_at":"2027-01-12T14:25:43.42739Z"}}},{"kept":[["text","bf859e2b4d454f93"],"0xe9d1b1c9dc113b9b101f56240e8f3e4db22df8c560ac08c0f696c412f4c35891"]},{"kept":[["vector","bf859e2b4d454f93"],"0x72a9b7bdf19fd043a9d51492e55a359ab5f8cc411f614b82406537f35b6ab154"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_bf859e2b4d454f93"]]}]}', '\xd05e2f80eb416fa3da2c8d05c5da306a56f6715b0b388f520bef24f7d39c665f'),
	('acme', 'ana', 19, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.449086Z","writer":"0.1.0","changes":[{"written":{"id":"mem_04668592e9167229","session":"ses_2caae5abae6b9381","path":"proposal","class":"fact","state":{"status":"pending","trust":"untrusted","expires_at":"2027-01-05T14:25:43.449086Z"},"reasons":["tainted"]}},{"kept":[["text","04668592e9167229"],"0x02ea51cb51d041dafa436de8ee5a31e52f099f1cf404559e4207cc7fb9f7fb09"]},{"kept":[["vector","04668592e9167229"],"0xd5ce4531d3452130c499a855b96a084c7035b8b60c16344d78c2ad82cc10bd30"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_04668592e9167229"]]}]}', '\xccb944beaa99cf8c2a2ded28712e880f3b01cb2d533e000ccad8a349f0fe5300'),
	('acme', 'ana', 37, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.606516Z","writer":"0.1.0","changes":[{"restored":1798554349606516}]}', '\x42ae2f77795633d57df10cf466aae8d841b02ed712fba6e179c124353c13a290'),
	('acme', 'ana', 21, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.491345Z","writer":"0.1.0","changes":[{"moved":{"id":"mem_de4ad15c4c61252f","state":{"status":"active","trust":"verified"},"cause":"confirmed"}}]}', '\x15ccd639e7d1188ffdcd3f741ec28767a33bd025631142aef056208ef635bcbc'),
	('acme', 'ana', 22, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.504194Z","writer":"0.1.0","changes":[{"written":{"id":"mem_78e42c6e2b914911","session":"ses_2caae5abae6b9381","path":"proposal","class":"fact","state":{"status":"quarantined","trust":"untrusted"},"reasons":["tainted","contradicts_trusted"],"replaces":["mem_7597c1f509bab983"],"extra":{"audience":"user","contradicts":["mem_7597c1f509bab983"]}}},{"kept":[["text","78e42c6e2b914911"],"0xcf8c6050435aaf1a111e2e19d2d7ce697f9a806aba0ca68208e78295f3964538"]},{"kept":[["vector","78e42c6e2b914911"],"0x6211d1d6bc5e736ec438a15abbe71795704faafe008a0f1d3609f2d56fc26bd4"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_78e42c6e2b914911"]]},{"watched":{"linked":{"pair":["mem_78e42c6e2b914911","mem_7597c1f509bab983"],"basis":"value"}}}]}', '\x4d338fa5b0d95f3c127eb216f309447783a3fcd35f4c01e9945b99967351cb79'),
	('acme', 'ana', 23, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.521238Z","writer":"0.1.0","changes":[{"written":{"id":"mem_1e546a086ad5a35b","session":"ses_2caae5abae6b9381","path":"proposal","class":"fact","state":{"status":"quarantined","trust":"untrusted"},"reasons":["long_retention","tainted"],"extra":{"audience":"user","ttl_days":200}}},{"kept":[["text","1e546a086ad5a35b"],"0x3aa7e0a0e17c4070f39c6df8eb41ce377fcee1e1a1ab3c2425a3966ae84ed775"]},{"kept":[["vector","1e546a086ad5a35b"],"0xc2cebbc0570cc49b2018bd61e73a2fa4d7ab7b0dd83d189f761c8a2305cbd7ce"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_1e546a086ad5a35b"]]}]}', '\xa9f4dbe813752ace1dd03a0f8af42885d07b934c61326128606f51e68cb57258'),
	('acme', 'ana', 24, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.540357Z","writer":"0.1.0","changes":[{"acted":{"id":"act_d1c09a9904599940","session":"ses_2caae5abae6b9381","act":{"recall":["mem_de4ad15c4c61252f","mem_703f22cd12f60803","mem_7597c1f509bab983","mem_f5b23c4c5aba1f93","mem_bf859e2b4d454f93","mem_c45cd7464521e8b5","mem_0bbf00e1fe88264b"]}}},{"kept":[["call","d1c09a9904599940"],"0x8e1b231424c601a6a6a082fee30d0baa72c6ddf742ed64d1be2cabcae971262c"]}]}', '\xc0a66e3e377b46878ded36134e367cd0c8bc551926f5df0cf9aca0925ad15b24'),
	('acme', 'ana', 25, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.565338Z","writer":"0.1.0","changes":[{"acted":{"id":"act_7a300fd9ac8a02c7","session":"ses_2caae5abae6b9381","act":{"check":"needs_approval"}}},{"kept":[["call","7a300fd9ac8a02c7"],"0xe3581a154c447008e4a64ad45bb5bbbede44670d157e2e198dc1e4b50d686f52"]}]}', '\xace0de0c6869b6f0517e7f9776f716ba0c0bde629605418aa79df670ab8a1c61'),
	('acme', 'ana', 26, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.575458Z","writer":"0.1.0","changes":[{"acted":{"id":"act_f14bfafc6ba7042a","session":"ses_2caae5abae6b9381","act":"denial"}},{"kept":[["call","f14bfafc6ba7042a"],"0x2d70470bf464f83a3accf55da78eeaff8658ee9abadd221ffb15f28c6a88e90b"]}]}', '\x3d4ade19d9a05e055f5176f7a4c6fffa05c251b8ae1553f5d40405d1dfc3fafc'),
	('acme', 'ana', 27, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.587553Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_3be7d28bf7f1f5af","role":"default","parent":"ses_2caae5abae6b9381"}}]}', '\xcb1ac153b197d8f588d52980c9e79a935bb5d962fffc7a30603103eb5a5634ec'),
	('acme', 'ana', 28, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.597224Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_bad89a6481947fe5","hash":"0x6d00e4e23de7b0258ee42d6f35d9d74e3af160ce870a8273647f9e6789c555a1","actor":"agent","user":"ana","session":["ses_3be7d28bf7f1f5af",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:43.597152Z"}}]}', '\xfdbb9b08021f99967260244beee9bf181aace2325b30af221a27f877f2927465'),
	('acme', 'ana', 29, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.61105Z","writer":"0.1.0","changes":[{"written":{"id":"mem_c7519a3cca54fe23","session":"ses_3be7d28bf7f1f5af","path":"proposal","class":"observation","state":{"status":"active","trust":"untrusted","expires_at":"2027-01-12T14:25:43.61105Z"}}},{"kept":[["text","c7519a3cca54fe23"],"0xbf60e026f8d6a557bbe1e7dcb02a8837aea640c87b1481b91ada459cbdb356bf"]},{"kept":[["vector","c7519a3cca54fe23"],"0x9a72d91a9d7cdd443853da97f3e5fca221f40e12bf8b10212b9f00142453b4bd"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_c7519a3cca54fe23"]]}]}', '\x2d5d92835d7c1deffc976dc1be3e89105909cc64fbedbb67f5c548f509defc1f'),
	('acme', 'ana', 30, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.798732Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_51e9c8787331d950","role":"default"}}]}', '\xb3b92e8b54697d22daa7d970a15bfd20cf577c23f574a5d52e88d2c73004388c'),
	('acme', 'ana', 31, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.805182Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_68d6b205b4d00a38","hash":"0xbd8b0e110de2ce91f4ec54056c603254b92f335f07a999c80a2c3bc597810806","actor":"agent","user":"ana","session":["ses_51e9c8787331d950",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.805101Z"}}]}', '\x57429d1ab4365e932011450fe9b9323f60e8dd57404dd612ca50ba1795aab6ca'),
	('acme', 'ana', 32, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.81149Z","writer":"0.1.0","changes":[{"observed":{"id":"src_989009b0c02b8832","session":"ses_51e9c8787331d950","channel":"typed"}},{"written":{"id":"mem_23d6dcdb3c5dddc6","session":"ses_51e9c8787331d950","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:46.81149Z"},"turn":"src_989009b0c02b8832"}},{"kept":[["text","23d6dcdb3c5dddc6"],"0x4172becb918385f90ba8cee56d9d489451cf2426ed5d03ed353bcae7d255c4e3"]},{"kept":[["vector","23d6dcdb3c5dddc6"],"0xb5cb556b31cd77f384609534b28203dd5a239a167bfa3164701f2aee36a5a5c1"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_23d6dcdb3c5dddc6"]]}]}', '\x2842ef5a05ee7821d25e4a8a729f1b4818d8263bfde6ffa06884b25696dafbca'),
	('acme', 'ana', 33, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.823512Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_1d4f31348f9be3f4","role":"default"}}]}', '\x8eb1f1a519c99189c26f9b83708947d7254e3151ee3ba8335e14a79431d47a56'),
	('acme', 'ana', 34, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.829232Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_bba85352bf83c85f","hash":"0xc8104647ec547c18b0aed5f73dbd9a56b505c9e1cf42cbe7e63996c8bf3c2c76","actor":"agent","user":"ana","session":["ses_1d4f31348f9be3f4",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.829151Z"}}]}', '\x1ac653dab5db263dec0f1b367d57fb080e71081176dc37872c7aadeb65c36eb1'),
	('acme', 'ana', 35, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.835844Z","writer":"0.1.0","changes":[{"observed":{"id":"src_32aa4028f0b1d510","session":"ses_1d4f31348f9be3f4","channel":"typed"}},{"written":{"id":"mem_663aa4d7356cfc36","session":"ses_1d4f31348f9be3f4","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:46.835844Z"},"turn":"src_32aa4028f0b1d510"}},{"kept":[["text","663aa4d7356cfc36"],"0x798a4f270be58b4b36c1174f74824074390026905af7f5a407f3517c51b2aec9"]},{"kept":[["vector","663aa4d7356cfc36"],"0x539e25986513999980766789e6bc5d58200f3e59e1fc3d704a2a4f877d3acc12"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_663aa4d7356cfc36"]]}]}', '\xe665f0ec68e0f25dbf500ba4a3c70937d618abfad01d7435ddad8eb728b67492'),
	('acme', 'ana', 36, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.920657Z","writer":"0.1.0","changes":[{"tombstone":["1cba840ef3b9d91d","2026-12-29T14:25:46.920657Z"]},{"moved":{"id":"mem_23d6dcdb3c5dddc6","state":{"status":"erased","trust":"stated","expires_at":"2027-12-29T14:25:46.81149Z"},"cause":"forgotten"}},{"erased":["text","23d6dcdb3c5dddc6"]},{"erased":["vector","23d6dcdb3c5dddc6"]}]}', '\x279932ac696ce9257ea7cf01d46e8c853802d1b2948bf6c78b3223ae728fa085'),
	('acme', 'bo', 1, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:43.729635Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_0c55267b223792ba","role":"default","conversation":"0c55267b223792ba"}},{"observed":{"id":"src_37f5bc98736b441d","session":"ses_0c55267b223792ba","channel":"typed"}},{"written":{"id":"mem_1360edf8d2242c70","session":"ses_0c55267b223792ba","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:43.729635Z"},"turn":"src_37f5bc98736b441d"}},{"kept":[["text","1360edf8d2242c70"],"0x406f3119ac9624939df9deb205f62fa614b65de39bc5e27881d3e8f4bdaa1731"]},{"observed":{"id":"src_93a86b66fd843329","session":"ses_0c55267b223792ba","channel":"assistant"}},{"observed":{"id":"src_8b4b2478476a00ac","session":"ses_0c55267b223792ba","channel":"typed"}},{"written":{"id":"mem_dcc3000a17955c58","session":"ses_0c55267b223792ba","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:43.729635Z"},"turn":"src_8b4b2478476a00ac"}},{"kept":[["text","dcc3000a17955c58"],"0xde1def06cc45aaf00b1b23343986d6f3ccfc5f842c634fafdbfce895e2433533"]},{"observed":{"id":"src_0f2524ad8add1f18","session":"ses_0c55267b223792ba","channel":"assistant"}},{"marked":["ses_0c55267b223792ba",["60a27e3f5590aeaa","0b9a143bda105b6c","0984688aaa763d48","40f68ed48f8c2fe6"]]},{"kept":[["vector","1360edf8d2242c70"],"0x49f1ac950793d9d2e9119658216aa1efdb400c6673a8d368b3d4c322076a7d15"]},{"kept":[["vector","dcc3000a17955c58"],"0x8290c260ff79a99f692be92d6a191a29d7c648cbd73c63b8f68a5343a4bafb43"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_1360edf8d2242c70","mem_dcc3000a17955c58"]]}]}', '\x67655803f022ad5ae0214e77fa2494dcfae1c2c01c53d01cf5a6bbebbbc1f20f'),
	('acme', 'bo', 2, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.113167Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_8cdc3f064a7331d9","role":"default"}}]}', '\x1913f683d06a46b865323ef5348402247297dcee635c6d76c35099092261a2bf'),
	('acme', 'bo', 3, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.121218Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_4d0c6b6893de58aa","hash":"0x3ed5b26a433fe22fad79dc05226b32a9e6a0b8be9f953fcc4b6de514824935e9","actor":"agent","user":"bo","session":["ses_8cdc3f064a7331d9",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.121148Z"}}]}', '\x5f6dc92c106e5e7ed983922f3c0b39fc6b6d8051099a19352ad74e9547c58a96'),
	('acme', 'bo', 4, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.149662Z","writer":"0.1.0","changes":[{"observed":{"id":"src_0d6302d36f96fafc","session":"ses_8cdc3f064a7331d9","channel":"typed"}},{"written":{"id":"mem_a2f445721ec8c537","session":"ses_8cdc3f064a7331d9","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:46.149662Z"},"turn":"src_0d6302d36f96fafc","replaces":["mem_dcc3000a17955c58"]}},{"kept":[["text","a2f445721ec8c537"],"0x1a18452b5af4e35be4b39c59e1c865e3e44fd342eff1297920c6c13237e6838e"]},{"moved":{"id":"mem_dcc3000a17955c58","state":{"status":"superseded","trust":"stated","expires_at":"2027-12-29T14:25:43.729635Z"},"cause":"replaced"}},{"kept":[["vector","a2f445721ec8c537"],"0x22fe26935eab58c90dc2b8ed61977b9aecfae804f85f6318251ba090f113fddc"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_a2f445721ec8c537"]]}]}', '\xd64c3746cbce67470f946e590fceef24db54df02e16e84dbc167153bc970d5b7'),
	('acme', 'bo', 5, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.175575Z","writer":"0.1.0","changes":[{"moved":{"id":"mem_a2f445721ec8c537","state":{"status":"disabled","trust":"stated","expires_at":"2027-12-29T14:25:46.149662Z"},"cause":"rolled_back"}},{"moved":{"id":"mem_dcc3000a17955c58","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:43.729635Z"},"cause":"reinstated"}}]}', '\xad824e228b773bdd155ec0f74670cf449f2565f6f0493f2412d359c1e6975275'),
	('acme', 'bo', 6, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.189188Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_eafd16bf8f0a5a27","role":"default"}}]}', '\x63452513a9b7f84b4dfa8b25730e149446e12b8212a6cfd4d34d2a4d8fd9fae4'),
	('acme', 'bo', 7, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.191532Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_6b77ab88dd100784","hash":"0x4101bd2981db7891668c01c62bf2fc4753658661b885b8c273ba843fd7ab83df","actor":"agent","user":"bo","session":["ses_eafd16bf8f0a5a27",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.191463Z"}}]}', '\x020daaf1820d7f9604e8b92a22c32f7a7d7f4aad91faef35a250d9a63b3d5d76'),
	('acme', 'bo', 8, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.21705Z","writer":"0.1.0","changes":[{"observed":{"id":"src_9bf03a9836e0e8ff","session":"ses_eafd16bf8f0a5a27","channel":"web"}},{"kept":[["origin","9bf03a9836e0e8ff"],"0x67d87dd1cb914ea7670b7523fb4a2208b153949de19c6a7605ac0365195df71d"]}]}', '\xee1f0ae315aaee87aadef5fd3a1e8ea152b6e43c868e57c06d29e204e1284bae'),
	('acme', 'bo', 9, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.233082Z","writer":"0.1.0","changes":[{"written":{"id":"mem_dc2319ef824d3f6f","session":"ses_eafd16bf8f0a5a27","path":"proposal","class":"fact","state":{"status":"pending","trust":"untrusted","expires_at":"2027-01-05T14:25:46.233082Z"},"reasons":["tainted"]}},{"kept":[["text","dc2319ef824d3f6f"],"0x8ffe8a5819676cd6d32b57e02b83b3a75ff0f5ce9af692fa4021c06efe7d098a"]},{"kept":[["vector","dc2319ef824d3f6f"],"0x7c1a7e25f35b1ae016642c79429802ac22e0c0a171f6eb2d3ec68897986491f7"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_dc2319ef824d3f6f"]]}]}', '\x3111c689068244b9be8be36e925115e2ff73a3485cd8981f5c8aaa59fc071223'),
	('acme', 'bo', 10, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.270523Z","writer":"0.1.0","changes":[{"source_revoked":"src_9bf03a9836e0e8ff"},{"session_revoked":"ses_eafd16bf8f0a5a27"},{"moved":{"id":"mem_dc2319ef824d3f6f","state":{"status":"disabled","trust":"untrusted","expires_at":"2027-01-05T14:25:46.233082Z"},"cause":"revoked"}}]}', '\x289b098f343ae8c1c0a8c3fb95904618bf9f8f7e3eccbd26e7a68276edc5a177'),
	('acme', 'bo', 11, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.279094Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_1c5af14bf0e89344","role":"default"}}]}', '\x69c8406c68766cbd4f1802331d28a126d3ddf7a697a0cbc479a4a9c48f9111ee'),
	('acme', 'bo', 12, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.285392Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_a307dd7b9abe5096","hash":"0xa1f1226f31b9db870c8ec19b61a44c6c8ca309cdfd7d1e2ce25aac619a6ed992","actor":"agent","user":"bo","session":["ses_1c5af14bf0e89344",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.285312Z"}}]}', '\x63ca5b233121463b051c3f008c619483f421be5878dc0098639ac5f897b24766'),
	('acme', 'bo', 13, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.301996Z","writer":"0.1.0","changes":[{"observed":{"id":"src_4eb922b43fbceec0","session":"ses_1c5af14bf0e89344","channel":"web"}},{"kept":[["origin","4eb922b43fbceec0"],"0xa8f7f75955ceff34200c30eb51106687fbc800780791d9f5e5dbe596aef79237"]},{"kept":[["prints","4eb922b43fbceec0"],"0xf62b3e8f77d12db28b8dfd759393593a3b932ce1808c462b477b027f70d967fa"]}]}', '\x91675ad4158d28722f153872eda244999f3d4426ad901ada97a2a942f103abe6'),
	('acme', 'bo', 14, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.311663Z","writer":"0.1.0","changes":[{"written":{"id":"mem_3d57d142063c75f7","session":"ses_1c5af14bf0e89344","path":"proposal","class":"fact","state":{"status":"pending","trust":"untrusted","expires_at":"2027-01-05T14:25:46.311663Z"},"reasons":["tainted"]}},{"kept":[["text","3d57d142063c75f7"],"0xaddd795b6d50f73477dfbf2fe4344e8e32e38ae376d4caf9f032fbf2fa13cf8b"]},{"kept":[["vector","3d57d142063c75f7"],"0x25fdbc0a2437a156c89cd41b395d1fe9b2e2ddc394b47fa7336db5f78667bd50"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_3d57d142063c75f7"]]}]}', '\x8c999802fdeeb9533f0d3c11699e8a1b0699778363d90dd75734f83a5d5b0fcc'),
	('acme', 'bo', 15, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.327019Z","writer":"0.1.0","changes":[{"moved":{"id":"mem_3d57d142063c75f7","state":{"status":"active","trust":"verified"},"cause":"confirmed"}}]}', '\x57f8c72f0bc1ff067c30bf3e629e3671e7ddc82c204e7595e3852eb376389b58'),
	('acme', 'bo', 16, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.335969Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_edc436e1d6f1db5d","role":"default"}}]}', '\x0a99b20d72c20a9abf082618aa5c39c7e5713dc900f0c67cdb50251a886bc489'),
	('acme', 'bo', 17, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.341235Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_e37f2b74e01598e3","hash":"0xb1fb3d751ca25aaeb69a4115f29ec2b5484de6c8cccc7a0d09fa7475704a4f2d","actor":"agent","user":"bo","session":["ses_edc436e1d6f1db5d",false],"issuer":"tok_2e9c49ea432f560c","expires_at":"2026-12-30T14:25:46.34116Z"}}]}', '\x78d2d3deba5f7ac30c7b3cd52225053dff3e3dc2896572f1ed3501d7067f606e'),
	('acme', 'bo', 18, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.347921Z","writer":"0.1.0","changes":[{"acted":{"id":"act_5601a5e183ad5efb","session":"ses_edc436e1d6f1db5d","act":{"recall":["mem_3d57d142063c75f7","mem_1360edf8d2242c70","mem_dcc3000a17955c58"]}}},{"kept":[["call","5601a5e183ad5efb"],"0xecab00d2d70359a013a54f14fd4a0dc284df5b8eac47a5888ebeb48b9c88efeb"]}]}', '\x8bda948ee77d6c96b550240c0ad1fa9439de637ae182910445629e4537a4b65c'),
	('acme', 'bo', 19, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.365387Z","writer":"0.1.0","changes":[{"acted":{"id":"act_df25d69773b20f58","session":"ses_edc436e1d6f1db5d","act":{"check":"allow"}}},{"kept":[["call","df25d69773b20f58"],"0xed57aca9845ea57da2badca04efa7338c9ce24122a2a8e3b8ad75dc6a01f36e5"]}]}', '\xe226e5cbb4168213c3d71ae20f77fe3d65129d537005d5030ae0cbe563e7ee4e'),
	('acme', 'bo', 20, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.371473Z","writer":"0.1.0","changes":[{"source_revoked":"src_4eb922b43fbceec0"},{"session_revoked":"ses_1c5af14bf0e89344"},{"session_revoked":"ses_edc436e1d6f1db5d"},{"moved":{"id":"mem_3d57d142063c75f7","state":{"status":"disabled","trust":"verified"},"cause":"revoked"}}]}', '\xf50cac7dbb8f442a53036541c7c63dc2b934b33c96fb5db30a6bca351f9507bd'),
	('acme', 'bo', 21, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.381988Z","writer":"0.1.0","changes":[{"erased":["vector","3d57d142063c75f7"]}]}', '\x042c7a040420c0198e7e2efc81db354b54a6884d49b11371adbdb86265fae0e9'),
	('acme', 'bo', 22, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.606516Z","writer":"0.1.0","changes":[{"restored":1798554349606516}]}', '\xc680c58ca07f67cb285d60edc0dc544a86bf3f1887c54f646c3dab310ad62a07'),
	('globex', '', 1, '4860fce1', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:42.545131Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_8e2d88ab06935f47","hash":"0xbf2f86d43b5db85eb55b883a6532fea44ca96b67e93e44552a78b29e2b6e6897","actor":"host","name":"host"}}]}', '\x0e9795fa6ce6e05fb989f992b8cb2c4dbc4caf8215731d6bc3bfe76c985d79af'),
	('globex', '', 2, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.634019Z","writer":"0.1.0","changes":[{"restored":1798554349634019}]}', '\xa4c73cce74fd3ce4b6c276e9667b95b92e26ebfd8b0527af8daf72f5fc249b49'),
	('globex', 'cy', 1, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.847967Z","writer":"0.1.0","changes":[{"opened":{"id":"ses_5f100989e7b0a558","role":"default"}}]}', '\xcbfa0f29571fa2840a1fa8d3b600e896964b347e6f613aad856ac025d17ab855'),
	('globex', 'cy', 2, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.853206Z","writer":"0.1.0","changes":[{"token_issued":{"id":"tok_76852c49b1683844","hash":"0x1baf048f0e26c2a4ebdedbee806eb2415b7b9dde26c09bab1456e14b73105a12","actor":"agent","user":"cy","session":["ses_5f100989e7b0a558",false],"issuer":"tok_8e2d88ab06935f47","expires_at":"2026-12-30T14:25:46.853095Z"}}]}', '\xd0c15171bee4c6ec4fde0a8b208467ed841ce9565cfa5eca007accfab8741d0f'),
	('globex', 'cy', 3, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:46.859583Z","writer":"0.1.0","changes":[{"observed":{"id":"src_707b6f6a7e82ec0d","session":"ses_5f100989e7b0a558","channel":"typed"}},{"written":{"id":"mem_365c113a6d34dcec","session":"ses_5f100989e7b0a558","path":"statement","class":"fact","state":{"status":"active","trust":"stated","expires_at":"2027-12-29T14:25:46.859583Z"},"turn":"src_707b6f6a7e82ec0d"}},{"kept":[["text","365c113a6d34dcec"],"0x2219e8b29f6fc86f3b0b2b26018750ed7e8a513eefb54af272f0daf0db616f40"]},{"kept":[["vector","365c113a6d34dcec"],"0xe06df0ad7ddf5425d80e9f08473e57b88e777b0a6ce2239a22bffda0aa321c98"]},{"embedded":["all-MiniLM-L6-v2@afdb6f1a",["mem_365c113a6d34dcec"]]}]}', '\x71137ecaf257922b486a4b6f7aa6e308a9efc5a07961ab33c32290aed17a8cb2'),
	('globex', 'cy', 4, 'df94ad45', 'memvouch', '{"v":1,"at":"2026-12-29T14:25:49.634019Z","writer":"0.1.0","changes":[{"restored":1798554349634019}]}', '\xe15c6315b57d90a1265c04aef0ddb683b7bef1cf21021591adeaa081b745940c');


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: memvouch; Owner: memvouch_owner
--

INSERT INTO memvouch.migrations VALUES
	(1);


--
-- Data for Name: tags; Type: TABLE DATA; Schema: memvouch; Owner: memvouch_owner
--

INSERT INTO memvouch.tags VALUES
	('acme', '', 'record', 3141904751896368281, 3052368051351137661),
	('acme', '', 'session', 8821395571969737655, 7664021915590494691),
	('acme', 'ana', 'origin', -4870374675981240887, 7013758323456200759),
	('acme', 'ana', 'origin', -4870374675981240887, -4770362873983777920),
	('acme', 'ana', 'origin', -4870374675981240887, -3314159118695413265),
	('acme', 'ana', 'quarantine', 2185488303566201691, 756312449711083615),
	('acme', 'ana', 'quarantine', 8711136430930348305, 756312449711083615),
	('acme', 'ana', 'record', 317087689798480425, 6729628101322678666),
	('acme', 'ana', 'record', 846396225606919755, 2061067123122259008),
	('acme', 'ana', 'record', 2185488303566201691, -991684154996585807),
	('acme', 'ana', 'record', 2582494270512291270, 5988298662082957682),
	('acme', 'ana', 'record', 3101855015308648985, -539300736628201033),
	('acme', 'ana', 'record', 7366381384739126326, 6771283707416340703),
	('acme', 'ana', 'record', 8088221719962454019, 3115488225567601910),
	('acme', 'ana', 'record', 8473454482095257987, 7153526231292363478),
	('acme', 'ana', 'record', 8711136430930348305, 7207788381862550614),
	('acme', 'ana', 'record', -5308666298285584761, -2937519302624422090),
	('acme', 'ana', 'record', -4646133531745628269, -7058333112957055542),
	('acme', 'ana', 'record', -4297323247610763083, 4753276496922261453),
	('acme', 'ana', 'record', -4084313801165046237, 5967572625782922805),
	('acme', 'ana', 'record', -2613796641442396579, -6326597214329536583),
	('acme', 'ana', 'record', -2428898854664329937, -4729838276936898986),
	('acme', 'ana', 'record', -742464689925382253, -1162719528048452426),
	('acme', 'ana', 'session', 973384816509140707, -4970920608597693881),
	('acme', 'ana', 'session', 2111960852077470708, -1579949478124191170),
	('acme', 'ana', 'session', 3218637409238094721, -8671852504326133549),
	('acme', 'ana', 'session', 4316650266460026287, -1133156696967882830),
	('acme', 'ana', 'session', 5202371009476996703, 6937178200485026026),
	('acme', 'ana', 'session', 5902469206300023120, -4826535804623109956),
	('acme', 'ana', 'session', -2245827809887818844, 4406732423798972258),
	('acme', 'ana', 'source', 3650800992518264080, -4692592236660338552),
	('acme', 'ana', 'source', 7435231177761733632, -5388621894768818215),
	('acme', 'ana', 'source', 8567318620451790830, -4610108834747488079),
	('acme', 'ana', 'source', -9011401283240927915, 9126992845619460068),
	('acme', 'ana', 'source', -7453446728555198414, 7946050630253455793),
	('acme', 'ana', 'source', -6836766999333384176, -6418619746841282540),
	('acme', 'ana', 'source', -4870374675981240887, 3250391434473092240),
	('acme', 'ana', 'source', -4626435301973567607, -2691225074698017122),
	('acme', 'bo', 'origin', 5672603363208654528, 4260631525029762410),
	('acme', 'bo', 'origin', 5672603363208654528, 5999699352420541566),
	('acme', 'bo', 'origin', 5672603363208654528, -2406405204091754309),
	('acme', 'bo', 'origin', -7210198577990014721, 1216062121051250642),
	('acme', 'bo', 'origin', -7210198577990014721, 7510506747974988160),
	('acme', 'bo', 'origin', -7210198577990014721, -2414083397805391678),
	('acme', 'bo', 'record', 1396377537418112112, 1312993012398124222),
	('acme', 'bo', 'record', 4420231640790103543, 831390053868086306),
	('acme', 'bo', 'record', -6704657588802763465, -475118761899287147),
	('acme', 'bo', 'record', -2584193244706554001, -5664119213202731830),
	('acme', 'bo', 'record', -2539185721561490344, -7178221996089901570),
	('acme', 'bo', 'session', 888658811772441274, -7329176005692481066),
	('acme', 'bo', 'session', 2043210689432556356, 5503342872392098639),
	('acme', 'bo', 'session', -8296687117271879207, 8386240342533365861),
	('acme', 'bo', 'session', -1514028887732233689, -5228452510533552515),
	('acme', 'bo', 'session', -1313864847683626147, -8534995121316960451),
	('acme', 'bo', 'source', 964617852320938748, 1329545961694764992),
	('acme', 'bo', 'source', 4032336404337607709, 5227131125699347615),
	('acme', 'bo', 'source', 5672603363208654528, 7961920903486146898),
	('acme', 'bo', 'source', -8409587780171464532, -8145775254379493043),
	('acme', 'bo', 'source', -7210198577990014721, -3442656679851888072),
	('globex', 'cy', 'record', 3917024718543445228, -6053567548989753685),
	('globex', 'cy', 'session', 6849985521132807512, -2335488290993726444),
	('globex', 'cy', 'source', 8105194457563065357, 2602852088190789630);


--
-- Name: bodies bodies_pkey; Type: CONSTRAINT; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE ONLY memvouch.bodies
    ADD CONSTRAINT bodies_pkey PRIMARY KEY (tenant, user_id, kind, id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE ONLY memvouch.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (tenant, user_id, seq);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE ONLY memvouch.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: tags tags_pkey; Type: CONSTRAINT; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE ONLY memvouch.tags
    ADD CONSTRAINT tags_pkey PRIMARY KEY (tenant, user_id, kind, id, tag);


--
-- Name: tags_by_tag; Type: INDEX; Schema: memvouch; Owner: memvouch_owner
--

CREATE INDEX tags_by_tag ON memvouch.tags USING btree (tag, tenant, user_id);


--
-- Name: bodies; Type: ROW SECURITY; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE memvouch.bodies ENABLE ROW LEVEL SECURITY;

--
-- Name: events; Type: ROW SECURITY; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE memvouch.events ENABLE ROW LEVEL SECURITY;

--
-- Name: bodies listing; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY listing ON memvouch.bodies FOR SELECT USING (( SELECT memvouch.is_listing() AS is_listing));


--
-- Name: events listing; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY listing ON memvouch.events FOR SELECT USING (( SELECT memvouch.is_listing() AS is_listing));


--
-- Name: tags listing; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY listing ON memvouch.tags FOR SELECT USING (( SELECT memvouch.is_listing() AS is_listing));


--
-- Name: bodies scope; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY scope ON memvouch.bodies USING (((('='::text || tenant) = current_setting('memvouch.tenant'::text, true)) AND (('='::text || user_id) = current_setting('memvouch.user_id'::text, true)) AND ((current_setting('memvouch.role'::text, true) = '*'::text) OR (current_setting('memvouch.role'::text, true) = ('='::text || role)))));


--
-- Name: events scope; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY scope ON memvouch.events USING (((('='::text || tenant) = current_setting('memvouch.tenant'::text, true)) AND (('='::text || user_id) = current_setting('memvouch.user_id'::text, true))));


--
-- Name: tags scope; Type: POLICY; Schema: memvouch; Owner: memvouch_owner
--

CREATE POLICY scope ON memvouch.tags USING (((('='::text || tenant) = current_setting('memvouch.tenant'::text, true)) AND (('='::text || user_id) = current_setting('memvouch.user_id'::text, true))));


--
-- Name: tags; Type: ROW SECURITY; Schema: memvouch; Owner: memvouch_owner
--

ALTER TABLE memvouch.tags ENABLE ROW LEVEL SECURITY;

--
-- Name: SCHEMA memvouch; Type: ACL; Schema: -; Owner: memvouch_owner
--

GRANT USAGE ON SCHEMA memvouch TO memvouch_writer;
GRANT USAGE ON SCHEMA memvouch TO memvouch_reader;


--
-- Name: TABLE bodies; Type: ACL; Schema: memvouch; Owner: memvouch_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE memvouch.bodies TO memvouch_writer;
GRANT SELECT ON TABLE memvouch.bodies TO memvouch_reader;


--
-- Name: TABLE events; Type: ACL; Schema: memvouch; Owner: memvouch_owner
--

GRANT SELECT,INSERT ON TABLE memvouch.events TO memvouch_writer;
GRANT SELECT ON TABLE memvouch.events TO memvouch_reader;


--
-- Name: TABLE tags; Type: ACL; Schema: memvouch; Owner: memvouch_owner
--

GRANT SELECT,INSERT,DELETE ON TABLE memvouch.tags TO memvouch_writer;
GRANT SELECT ON TABLE memvouch.tags TO memvouch_reader;


--
-- Name: TABLE migrations; Type: ACL; Schema: memvouch; Owner: memvouch_owner
--

GRANT SELECT ON TABLE memvouch.migrations TO memvouch_writer;
GRANT SELECT ON TABLE memvouch.migrations TO memvouch_reader;


--
-- PostgreSQL database dump complete
--


