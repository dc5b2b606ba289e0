-- Locks are taken on the store, then on tenants, then on logs, each sorted, so writers cannot
-- deadlock. They last until the transaction ends.

CREATE FUNCTION memvouch.lock_store(exclusive boolean) RETURNS void LANGUAGE plpgsql AS $$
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

CREATE FUNCTION memvouch.lock_tenant(tenant text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM memvouch.lock_store(false);
    PERFORM pg_advisory_xact_lock(hashtextextended(tenant, 1));
END $$;

-- The server's lock table is small, so many locks give way to fewer and wider ones.
CREATE FUNCTION memvouch.lock_logs(tenants text[], users text[]) RETURNS void
LANGUAGE plpgsql AS $$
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

-- Applies batches and gives an outcome for each. The rows of all batches arrive as columns;
-- those of batch i lie after place ends[i] and up to place ends[i + 1].
-- `locking` is 'held' if the caller has the locks, 'wait' to take them, or 'skip' to take them
-- but pass over the tenants that a cascade holds.
CREATE FUNCTION memvouch.write(
    locking text, tenants text[], users text[], after_seqs bigint[], after_macs bytea[],
    delete_ends bigint[], delete_kinds text[], delete_ids bigint[],
    event_ends bigint[], seqs bigint[], key_ids text[], agents text[], payloads text[], macs bytea[],
    put_ends bigint[], put_kinds text[], put_ids bigint[], roles text[], sealeds bytea[],
    tag_ends bigint[], tag_kinds text[], tag_ids bigint[], digests bigint[])
RETURNS SETOF text LANGUAGE plpgsql AS $$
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

-- Every query above walks an index. Plans are made once a connection, perhaps while a table is
-- still tiny, so the planner is left no other choice. Helpers inherit these settings.
DO $$
DECLARE
    entry regprocedure;
BEGIN
    FOR entry IN SELECT oid FROM pg_catalog.pg_proc
        WHERE pronamespace = 'memvouch'::regnamespace AND proretset
    LOOP
        EXECUTE format('ALTER FUNCTION %s SET search_path = pg_catalog, pg_temp
            SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
            SET enable_bitmapscan = off SET enable_sort = off SET jit = off
            SET work_mem = ''64MB''', entry);
    END LOOP;
END $$;
