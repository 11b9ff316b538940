-- Named Locks, schema version 1, revision 3, for PostgreSQL 12 and later. The script creates the schema or upgrades it, while
-- nodes run. It is one statement, and can be run again. For another table prefix, change the one below.
--
-- Times are epoch milliseconds on this server's clock. The text of entries, edits and replies is described in
-- RecordText.java and WriteText.java.
--
-- Each procedure commits before it answers, so that a client that stops reading holds no row lock. One that finds itself
-- at another isolation level starts again at READ COMMITTED: behind a pooler there is no session to set that for. Such a
-- procedure can't have a search_path of its own, so the schema's name is written into every routine.
DO $script$
DECLARE
  v_prefix text := 'named_locks_';
  v_revision integer;
BEGIN
PERFORM pg_advisory_xact_lock(hashtext('named-locks-schema'));
-- While this waits for a table, as behind a dump, the running nodes wait too.
PERFORM set_config('lock_timeout', '500ms', true);
IF strpos(v_prefix, '.') = 0 THEN
  v_prefix := coalesce((SELECT relnamespace::regnamespace::text FROM pg_class WHERE oid = to_regclass(v_prefix || 'meta')),
    quote_ident(current_schema())) || '.' || v_prefix;
END IF;

-- The tables, as revision 1 had them.
BEGIN
  EXECUTE 'SELECT max(schema_version) FROM ' || v_prefix || 'meta WHERE id = 2' INTO v_revision;
EXCEPTION WHEN undefined_table THEN EXECUTE replace($tables$

-- Row 1 has the schema's version, and row 2 its revision. In row 1, paused_until is a time by which the leases of the
-- last loss had had their last renewal; nothing is written before it.
CREATE TABLE {prefix}meta (
  id             smallint PRIMARY KEY,
  schema_version integer NOT NULL,
  paused_until   bigint NOT NULL
);

-- A row for each key that holds something. Rows come and go all the time, and truncating would lock the table.
CREATE TABLE {prefix}records (
  namespace   text COLLATE "C" NOT NULL,
  record_key  bytea NOT NULL,
  format      smallint NOT NULL,
  version     bigint NOT NULL,
  next_expiry bigint,
  entries     text COLLATE "C" NOT NULL,
  PRIMARY KEY (namespace, record_key)
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX ON {prefix}records (namespace, next_expiry) WHERE next_expiry IS NOT NULL;

-- A revoked lease stays until its node's entries have been swept. That of the node '.lost' stands for all that a namespace
-- may have lost: nothing is written there before it expires.
CREATE TABLE {prefix}leases (
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  length     bigint NOT NULL,
  expires_at bigint NOT NULL,
  revoked_at bigint,
  PRIMARY KEY (namespace, node)
) WITH (vacuum_truncate = false);

-- A write locks its node's row here, and a renewal the one in the leases, so neither waits for the other.
-- A crash or a promotion empties an unlogged table. That ends every lease, and the row without a node tells of it.
CREATE UNLOGGED TABLE {prefix}writers (
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  last_write bigint NOT NULL,
  not_before bigint NOT NULL,
  channel    text NOT NULL,
  PRIMARY KEY (namespace, node)
) WITH (vacuum_truncate = false);

-- An alert for a node; or, without a key, word that another node has put an entry in its name.
CREATE TABLE {prefix}notes (
  id         bigint PRIMARY KEY,
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  record_key bytea
) WITH (vacuum_truncate = false);
CREATE INDEX ON {prefix}notes (namespace, node);

-- With a cache, sessions would draw out of order.
CREATE SEQUENCE {prefix}stamps CACHE 1;

INSERT INTO {prefix}writers VALUES ('', '', 0, 0, '');
INSERT INTO {prefix}meta VALUES (1, 1, 0);

$tables$, '{prefix}', v_prefix);
END;
IF v_revision >= 3 THEN
  RETURN;
END IF;

-- What later revisions add, and the routines.
EXECUTE replace($routines$

-- Each write leaves dead versions of rows, which no vacuum removes while any transaction stays open. A lap in the index
-- keeps later writes from passing them all. That of a writer's row rises every 64 writes, and the latest comes first.
-- For those of records, see next_lap.
DO $laps$
DECLARE
  v_key name := (SELECT conname FROM pg_constraint WHERE conrelid = '{prefix}writers'::regclass AND contype = 'p');
BEGIN
  IF v_key IS NOT NULL THEN
    EXECUTE 'ALTER TABLE {prefix}writers ADD COLUMN lap bigint NOT NULL DEFAULT 0, DROP CONSTRAINT ' || quote_ident(v_key);
    CREATE UNIQUE INDEX ON {prefix}writers (namespace, node, lap DESC);
  END IF;
  SELECT conname INTO STRICT v_key FROM pg_constraint WHERE conrelid = '{prefix}records'::regclass AND contype = 'p';
  EXECUTE 'ALTER TABLE {prefix}records ADD COLUMN IF NOT EXISTS lap bigint NOT NULL DEFAULT 0, DROP CONSTRAINT ' || quote_ident(v_key)
    || ', ADD PRIMARY KEY (namespace, lap, record_key), SET (toast_tuple_target = 8160)'; -- A long queue is not worth compressing.
END $laps$;

-- All records of a namespace are in one lap. Unless that is 0, a row under the namespace's name after a space has it.
-- It returns a set only because such a function is planned as a part of its caller's query.
CREATE OR REPLACE FUNCTION {prefix}lap(p_namespace text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
  SELECT coalesce((SELECT lap FROM {prefix}records WHERE namespace = ' ' || p_namespace ORDER BY lap DESC LIMIT 1), 0)
$$;

-- The server, and the start of its process, under which the present leases were given.
ALTER TABLE {prefix}meta ADD COLUMN IF NOT EXISTS server text, ADD COLUMN IF NOT EXISTS server_started timestamptz;

-- A write reads its lease anyway, so that has a copy of the server's start, and says whether the records may have left
-- lap 0. Both are set in the transaction that makes them true. A copy of the lap itself would leave a dead row at each move.
ALTER TABLE {prefix}leases ADD COLUMN IF NOT EXISTS server_started timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
  ADD COLUMN IF NOT EXISTS lapped boolean NOT NULL DEFAULT false;

CREATE OR REPLACE FUNCTION {prefix}now() RETURNS bigint LANGUAGE sql AS $$
  SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint
$$;

-- Settings for this transaction. A plan made while a table is empty must still be good when it is full.
-- A bitmap scan would read the dead rows of all laps to find the last.
CREATE OR REPLACE FUNCTION {prefix}settle(p_lock_timeout text) RETURNS text LANGUAGE sql AS $$
  SELECT set_config('lock_timeout', p_lock_timeout, true) || set_config('enable_seqscan', 'off', true)
      || set_config('enable_bitmapscan', 'off', true) || set_config('plan_cache_mode', 'force_generic_plan', true)
      || CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) ELSE '' END
$$;

-- Whether the present leases were given by this very server process, which has lost none of its writes.
CREATE OR REPLACE FUNCTION {prefix}is_intact() RETURNS boolean LANGUAGE sql AS $$
  SELECT EXISTS (SELECT FROM {prefix}writers WHERE namespace = '' AND node = '')
     AND EXISTS (SELECT FROM {prefix}meta WHERE id = 1 AND server_started = pg_postmaster_start_time())
$$;

CREATE OR REPLACE FUNCTION {prefix}pause_end(p_namespace text) RETURNS bigint LANGUAGE sql AS $$
  SELECT greatest(paused_until, (SELECT expires_at FROM {prefix}leases WHERE namespace = p_namespace AND node = '.lost'))
  FROM {prefix}meta WHERE id = 1
$$;

-- Whether nothing can have been lost that a holder still relies on.
CREATE OR REPLACE FUNCTION {prefix}may_sweep(p_namespace text) RETURNS boolean LANGUAGE sql AS $$
  SELECT {prefix}is_intact() AND {prefix}pause_end(p_namespace) <= {prefix}now()
$$;

-- A new time of revocation keeps a sweep that is under way from forgetting the row.
CREATE OR REPLACE FUNCTION {prefix}pause(p_namespace text, p_until bigint) RETURNS void LANGUAGE sql AS $$
  INSERT INTO {prefix}leases AS l VALUES (p_namespace, '.lost', 0, p_until, {prefix}now()) ON CONFLICT (namespace, node)
    DO UPDATE SET expires_at = greatest(l.expires_at, p_until), revoked_at = l.revoked_at + 1;
  UPDATE {prefix}writers SET not_before = p_until WHERE namespace = p_namespace AND not_before < p_until;
$$;

-- After anything but an orderly restart, ends every lease and pauses the namespaces that had one.
CREATE OR REPLACE FUNCTION {prefix}check_server() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  v_meta record;
  v_server text;
  v_restarted boolean;
  v_lost_at bigint;
BEGIN
  SELECT * INTO STRICT v_meta FROM {prefix}meta WHERE id = 1 FOR UPDATE;
  IF {prefix}is_intact() THEN
    RETURN;
  END IF;
  -- The address and the timeline stay over a restart, and a promotion changes the timeline.
  BEGIN
    v_server := coalesce(host(inet_server_addr()), '') || ' ' || current_setting('port')
      || ' ' || left(pg_walfile_name(pg_current_wal_lsn()), 8);
  EXCEPTION WHEN OTHERS THEN
    NULL; -- A service that hides its timeline: every new process counts as another server.
  END;
  v_restarted := coalesce(v_meta.server = v_server, false);
  UPDATE {prefix}meta SET server = v_server, server_started = pg_postmaster_start_time() WHERE id = 1;
  INSERT INTO {prefix}writers VALUES ('', '', 0, 0, '') ON CONFLICT DO NOTHING;
  IF NOT FOUND AND (v_restarted OR v_meta.server_started IS NULL) THEN
    UPDATE {prefix}leases SET server_started = DEFAULT;
    RETURN;
  END IF;

  -- After a restart the old leases date from before it. After a failover all that is known is that they are in the past.
  v_lost_at := CASE WHEN v_restarted AND v_meta.server_started <> pg_postmaster_start_time()
    THEN floor(date_part('epoch', pg_postmaster_start_time()) * 1000) ELSE {prefix}now() END;
  DELETE FROM {prefix}writers WHERE node <> '';
  PERFORM {prefix}pause(namespace, v_lost_at + longest)
    FROM (SELECT namespace, max(length) AS longest FROM {prefix}leases WHERE revoked_at IS NULL GROUP BY namespace) alive;
  UPDATE {prefix}leases SET revoked_at = {prefix}now() WHERE revoked_at IS NULL;
  -- Unless every commit was kept, there may also have been leases that the table does not show.
  IF NOT (v_restarted AND current_setting('fsync') = 'on') THEN
    UPDATE {prefix}meta SET paused_until = greatest(paused_until, v_lost_at) WHERE id = 1;
  END IF;
  PERFORM setval('{prefix}stamps', greatest(nextval('{prefix}stamps'), {prefix}now() * 1000) + 1000000);
END $$;

-- A row for each key. A routine keeps its plans, where a statement would be planned at each call.
CREATE OR REPLACE FUNCTION {prefix}read(p_namespace text, p_keys bytea[])
RETURNS TABLE (record_key bytea, format smallint, version bigint, entries text, now bigint)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY SELECT r.record_key, r.format, r.version, r.entries, (SELECT {prefix}now())
    FROM unnest(p_keys) wanted LEFT JOIN LATERAL (SELECT * FROM {prefix}records r
      WHERE namespace = p_namespace AND r.record_key = wanted AND lap = (SELECT * FROM {prefix}lap(p_namespace)) LIMIT 1) r ON true;
END $$;

-- One page, by walking the key. With stale statistics the planner would rather read the whole range and sort it.
CREATE OR REPLACE FUNCTION {prefix}page(p_namespace text, p_from bytea, p_end bytea, p_limit integer)
RETURNS SETOF {prefix}records LANGUAGE sql STABLE SET enable_sort = off AS $$
  SELECT * FROM {prefix}records
  WHERE namespace = p_namespace AND lap = (SELECT * FROM {prefix}lap(p_namespace)) AND record_key >= p_from AND record_key < p_end
  ORDER BY record_key LIMIT p_limit
$$;

-- Answers how long the store takes no writes.
CREATE OR REPLACE PROCEDURE {prefix}join(p_namespace text, p_node text, p_length bigint, p_channel text, INOUT reply text DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
  v_paused_until bigint;
  v_unseen_until bigint;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM {prefix}settle('1s'), set_config('jit', 'off', true);
  PERFORM pg_advisory_xact_lock_shared(hashtext('{prefix}'), hashtext(p_namespace));
  PERFORM {prefix}check_server();
  SELECT {prefix}pause_end(p_namespace), paused_until + p_length INTO v_paused_until, v_unseen_until
    FROM {prefix}meta WHERE id = 1;
  -- A lease that the table does not show is taken to be as long as this one, unless the namespace is past its pause.
  IF v_unseen_until > greatest(v_paused_until, {prefix}now()) AND (v_paused_until > {prefix}now()
      OR NOT EXISTS (SELECT FROM {prefix}leases WHERE namespace = p_namespace AND revoked_at IS NULL)) THEN
    v_paused_until := v_unseen_until;
    PERFORM {prefix}pause(p_namespace, v_paused_until);
  END IF;
  -- The counter rises more slowly than the clock in microseconds, so this passes stamps that a restore has forgotten.
  -- The extra million passes those that others draw meanwhile.
  IF nextval('{prefix}stamps') < {prefix}now() * 1000 THEN
    PERFORM setval('{prefix}stamps', greatest(nextval('{prefix}stamps'), {prefix}now() * 1000) + 1000000);
  END IF;
  INSERT INTO {prefix}leases
    VALUES (p_namespace, p_node, p_length, {prefix}now() + p_length, NULL, DEFAULT, (SELECT * FROM {prefix}lap(p_namespace)) > 0);
  INSERT INTO {prefix}writers VALUES (p_namespace, p_node, -1, v_paused_until, p_channel);
  reply := greatest(0, v_paused_until - {prefix}now());
  COMMIT;
END $$;

-- Answers ENDED; or RENEWED or SWEEP, and then "/id hexkey" for some of the node's notes.
CREATE OR REPLACE PROCEDURE {prefix}renew(p_namespace text, p_node text, INOUT reply text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM {prefix}settle('1s');
  IF NOT {prefix}is_intact() THEN
    PERFORM {prefix}check_server();
  END IF;
  PERFORM FROM {prefix}leases WHERE namespace = p_namespace AND node = p_node FOR UPDATE;
  v_now := {prefix}now();
  UPDATE {prefix}leases SET expires_at = v_now + length
    WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL AND expires_at > v_now
      AND EXISTS (SELECT FROM {prefix}writers WHERE namespace = p_namespace AND node = p_node);
  IF FOUND THEN
    reply := CASE WHEN
        EXISTS (SELECT FROM {prefix}leases WHERE namespace = p_namespace AND (revoked_at IS NOT NULL OR expires_at <= v_now))
        OR (SELECT true FROM {prefix}records WHERE namespace = p_namespace AND next_expiry <= v_now AND format = 1 ORDER BY next_expiry LIMIT 1)
        OR EXISTS (SELECT FROM {prefix}notes n WHERE namespace = p_namespace
                     AND NOT EXISTS (SELECT FROM {prefix}leases WHERE namespace = p_namespace AND node = n.node))
      THEN 'SWEEP' ELSE 'RENEWED' END
      || (SELECT coalesce(string_agg('/' || id || ' ' || coalesce(encode(record_key, 'hex'), '-'), ''), '')
            FROM (SELECT id, record_key FROM {prefix}notes WHERE namespace = p_namespace AND node = p_node LIMIT 1000) mine);
  ELSE
    UPDATE {prefix}leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL;
    reply := 'ENDED';
  END IF;
  COMMIT;
END $$;

-- Revokes the leases that have run out. Answers PAUSED; or the time, and then "/node revoked_at" for some of the nodes
-- that can neither renew nor finish a write.
CREATE OR REPLACE PROCEDURE {prefix}revoke(p_namespace text, INOUT reply text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint := {prefix}now();
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM {prefix}settle('1s');
  IF NOT {prefix}may_sweep(p_namespace) THEN
    reply := 'PAUSED';
    RETURN;
  END IF;
  UPDATE {prefix}leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = ANY (ARRAY(
    SELECT node FROM {prefix}leases WHERE namespace = p_namespace AND revoked_at IS NULL AND expires_at <= v_now
      FOR UPDATE SKIP LOCKED));
  -- An entry has been put for a dead node, perhaps behind a sweep. A new time of revocation starts that again.
  WITH strays AS (
    DELETE FROM {prefix}notes WHERE id = ANY (ARRAY(
      SELECT id FROM {prefix}notes n WHERE namespace = p_namespace
        AND NOT EXISTS (SELECT FROM {prefix}leases WHERE namespace = p_namespace AND node = n.node AND revoked_at IS NULL)
        FOR UPDATE SKIP LOCKED))
    RETURNING node, record_key)
  INSERT INTO {prefix}leases AS l SELECT DISTINCT p_namespace, node, 0, 0, v_now FROM strays WHERE record_key IS NULL ORDER BY node
    ON CONFLICT (namespace, node) DO UPDATE SET revoked_at = l.revoked_at + 1;
  DELETE FROM {prefix}writers WHERE namespace = p_namespace AND node = ANY (ARRAY(
    SELECT node FROM {prefix}writers w WHERE namespace = p_namespace
      AND EXISTS (SELECT FROM {prefix}leases WHERE namespace = p_namespace AND node = w.node AND revoked_at IS NOT NULL)
      FOR UPDATE SKIP LOCKED));
  SELECT v_now || coalesce(string_agg('/' || node || ' ' || revoked_at, ''), '') INTO reply FROM (
    SELECT node, revoked_at FROM {prefix}leases l WHERE namespace = p_namespace AND revoked_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM {prefix}writers WHERE namespace = p_namespace AND node = l.node) LIMIT 32) dead;
  COMMIT;
END $$;

-- While an old snapshot keeps dead rows from being removed, moves the namespace's records to a new lap, and so leaves the
-- dead behind. Writes and joins share the advisory lock, so none sees two laps. The version of the lap's row is the earliest
-- time for the next move, which keeps moves to a twentieth of the time.
CREATE OR REPLACE PROCEDURE {prefix}next_lap(p_namespace text) LANGUAGE plpgsql AS $$
DECLARE
  v_began bigint;
  v_lap bigint;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM {prefix}settle('10ms'), set_config('synchronous_commit', 'off', true);
  IF NOT EXISTS (SELECT FROM (SELECT greatest(age(backend_xid), age(backend_xmin)) FROM pg_stat_activity
          WHERE coalesce(datname, current_database()) = current_database() AND backend_type IS DISTINCT FROM 'autovacuum worker'
        UNION ALL SELECT age(xmin) FROM pg_replication_slots
        UNION ALL SELECT age(transaction) FROM pg_prepared_xacts) snapshots (age) WHERE age > 1000)
      OR (SELECT version FROM {prefix}records WHERE namespace = ' ' || p_namespace ORDER BY lap DESC LIMIT 1) > {prefix}now() THEN
    RETURN;
  END IF;
  BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('{prefix}'), hashtext(p_namespace));
    v_began := {prefix}now();
    v_lap := (SELECT * FROM {prefix}lap(p_namespace));
    DELETE FROM {prefix}records WHERE namespace = ' ' || p_namespace AND lap = v_lap;
    -- More records than these would hold up the locks for too long.
    IF NOT EXISTS (SELECT FROM {prefix}records WHERE namespace = p_namespace AND lap = v_lap OFFSET 10000) THEN
      UPDATE {prefix}records SET lap = v_lap + 1 WHERE namespace = p_namespace AND lap = v_lap;
      v_lap := v_lap + 1;
      UPDATE {prefix}leases SET lapped = true WHERE namespace = p_namespace AND NOT lapped;
    END IF;
    INSERT INTO {prefix}records VALUES (' ' || p_namespace, '', 0, v_began + 20 * ({prefix}now() - v_began), NULL, '', v_lap);
  EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    NULL; -- A later write tries again.
  END;
  COMMIT;
END $$;

-- A record's entries after the removals and the puts.
CREATE OR REPLACE FUNCTION {prefix}changed(p_entries text, p_removals text[], p_puts text[]) RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(CASE WHEN put IS NULL THEN kept
      WHEN kept IS NULL THEN replace(put, '#', '#' || nextval('{prefix}stamps'))
      ELSE split_part(kept, ':', 1) || ':' || split_part(put, ':', 2) END, ''), '')
  FROM (
    SELECT kept, put FROM (
      SELECT ';' || entry AS kept, place FROM unnest(string_to_array(substr(p_entries, 2), ';')) WITH ORDINALITY old (entry, place)
      WHERE ';' || split_part(entry, '@', 1) || '@' NOT IN (SELECT unnest(p_removals))
        AND ';' || split_part(entry, ':', 1) || ':' NOT IN (SELECT unnest(p_removals))) old
    FULL JOIN unnest(p_puts) WITH ORDINALITY puts (put, turn) ON split_part(kept, '@', 1) = split_part(put, '@', 1)
    ORDER BY place, turn) ordered
$$;

-- Applies one edit, and answers its result.
CREATE OR REPLACE FUNCTION {prefix}edit(p_namespace text, p_lap bigint, p_writer text, p_edit text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_key bytea := decode(p_edit[2], 'hex');
  v_expected bigint := p_edit[3];
  v_format smallint;
  v_version bigint;
  v_before text;
  v_entries text;
  v_expiry bigint;
  v_wake text[];
  v_item text;
  v_old text;
  v_row tid;
BEGIN
  LOOP
    SELECT ctid, format, version, entries INTO v_row, v_format, v_version, v_before FROM {prefix}records
      WHERE namespace = p_namespace AND lap = p_lap AND record_key = v_key FOR UPDATE;
    EXIT WHEN FOUND;
    IF p_edit[5] = '' OR v_expected > 0 THEN
      v_format := 1;
      v_version := 0;
      v_before := '';
      EXIT;
    END IF;
    -- Win the key first: stamps are drawn only by the one who has it.
    INSERT INTO {prefix}records VALUES (p_namespace, v_key, 1, 0, NULL, '', p_lap) ON CONFLICT DO NOTHING;
  END LOOP;
  IF v_format <> 1 THEN
    RETURN 'UNREADABLE';
  ELSIF v_expected NOT IN (-1, v_version) THEN
    RETURN 'REFUSED ' || v_version || ' ' || v_before;
  END IF;

  -- An entry without a node outlives a crash, so its removal must too.
  IF p_edit[5] <> '' OR strpos(v_before, '@-,') > 0 THEN
    v_item := set_config('named_locks.flush', 'on', true);
  END IF;
  v_entries := v_before;
  -- A search for each of very many changes would take longer than a join.
  IF (octet_length(p_edit[4]) + octet_length(p_edit[5]))::bigint * (octet_length(v_before) + octet_length(p_edit[5])) > 1e8::bigint THEN
    v_entries := {prefix}changed(v_before, string_to_array(p_edit[4], '|'), string_to_array(p_edit[5], '|'));
    v_wake := CASE WHEN p_edit[4] <> '' THEN '{}'::text[] END;
    p_edit[4:5] := ARRAY['', ''];
  END IF;
  FOREACH v_item IN ARRAY string_to_array(p_edit[4], '|') LOOP
    v_entries := replace(v_entries, v_item || split_part(split_part(v_entries, v_item, 2), ';', 1), '');
  END LOOP;
  IF v_entries <> v_before AND p_edit[4] <> '' THEN
    v_wake := '{}';
  END IF;
  FOREACH v_item IN ARRAY string_to_array(p_edit[5], '|') LOOP
    v_old := split_part(v_item, '@', 1) || '@';
    IF strpos(v_entries, v_old) = 0 THEN
      v_entries := v_entries || replace(v_item, '#', '#' || nextval('{prefix}stamps'));
    ELSE
      v_old := v_old || split_part(split_part(v_entries, v_old, 2), ';', 1);
      v_entries := replace(v_entries, v_old, split_part(v_old, ':', 1) || ':' || split_part(v_item, ':', 2));
    END IF;
  END LOOP;

  IF v_entries = v_before THEN
    NULL;
  ELSIF v_entries = '' THEN
    v_version := 0;
    DELETE FROM {prefix}records WHERE ctid = v_row;
  ELSE
    v_version := nextval('{prefix}stamps');
    IF strpos(v_entries, '!') > 0 THEN
      SELECT min(expiry[1]::bigint) INTO v_expiry FROM regexp_matches(v_entries, '!(-?[0-9]+)', 'g') expiry;
    END IF;
    UPDATE {prefix}records SET version = v_version, next_expiry = v_expiry, entries = v_entries WHERE ctid = v_row;
  END IF;

  -- After a removal: the first entry's node, and those that go together with it.
  IF v_wake IS NOT NULL THEN
    FOREACH v_item IN ARRAY string_to_array(substr(v_entries, 2), ';') LOOP
      v_old := split_part(split_part(v_item, ',', 1), '@', 2);
      IF v_wake = '{}' OR (strpos(v_item, ',1') > 0 AND v_old <> ALL (v_wake)) THEN
        v_wake := array_append(v_wake, v_old);
      END IF;
      EXIT WHEN strpos(v_item, ',1') = 0;
    END LOOP;
  END IF;
  IF p_edit[6] <> '' OR p_edit[7] <> '' THEN
    v_wake := v_wake || string_to_array(p_edit[6], '|');
    INSERT INTO {prefix}notes
      SELECT nextval('{prefix}stamps'), p_namespace, node, v_key FROM {prefix}leases
        WHERE namespace = p_namespace AND node = ANY (string_to_array(p_edit[6], '|')) AND revoked_at IS NULL
      UNION ALL SELECT nextval('{prefix}stamps'), p_namespace, node, NULL FROM unnest(string_to_array(p_edit[7], '|')) node;
  END IF;
  IF p_writer <> ANY (v_wake) THEN
    -- A notification carries under 8,000 bytes.
    PERFORM pg_notify(channel, node || ' ' || p_edit[2]
        || CASE WHEN octet_length(p_edit[2]) + octet_length(v_entries) < 7800 THEN ' ' || v_version || ' ' || v_entries ELSE '' END)
      FROM unnest(v_wake) woken (node),
        LATERAL (SELECT channel FROM {prefix}writers w WHERE namespace = p_namespace AND w.node = woken.node ORDER BY lap DESC LIMIT 1) w
      WHERE node <> p_writer;
  END IF;
  RETURN 'APPLIED ' || v_version || ' ' || v_entries;
END $$;

-- Whether a record holds nothing but the entry that a line of the frees removes.
CREATE OR REPLACE FUNCTION {prefix}is_freed(p_format smallint, p_entries text, p_line text, p_node text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT p_format = 1 AND starts_with(p_entries, split_part(p_line, ' ', 4) || p_node || ',') AND split_part(p_entries, ';', 3) = ''
$$;

-- Applies a node's edits, or without a node those of a sweep. Takes and frees are made in one statement each, and those
-- that find their key otherwise than expected join the other edits. A patient write fails as a whole if a key stays locked.
-- Any other pays for a subtransaction an edit, and answers BUSY for such a key.
--
-- A write that puts nothing, and removes only entries of nodes, is not flushed. A crash or a failover that loses it also ends
-- their leases, and that of whoever was granted the lock meanwhile; and any later write that is flushed takes it along.
CREATE OR REPLACE PROCEDURE {prefix}apply(p_namespace text, p_node text, p_number bigint, p_patient boolean,
  p_takes text, p_frees text, p_edits text, INOUT reply text DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint;
  v_own_lap bigint := p_number / 64 - 1;
  v_lapped boolean;
  v_lap bigint := 0;
  v_lines text[];
  v_missed text[];
  v_line text;
  v_stamp bigint := 0;
  v_freed integer;
  v_taken integer := 0;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  reply := pg_advisory_xact_lock_shared(hashtext('{prefix}'), hashtext(p_namespace));
  reply := {prefix}settle(CASE WHEN NOT p_patient THEN '2ms' WHEN p_takes = '' AND p_frees = '' THEN '100ms' ELSE '20ms' END);
  LOOP
    v_now := {prefix}now();
    UPDATE {prefix}writers w SET last_write = p_number, lap = p_number / 64 FROM {prefix}leases l
      WHERE w.namespace = p_namespace AND w.node = p_node AND lap >= v_own_lap AND last_write < p_number AND not_before <= v_now
        AND l.namespace = p_namespace AND l.node = p_node AND revoked_at IS NULL AND expires_at > v_now
        AND server_started = pg_postmaster_start_time()
      RETURNING lapped INTO v_lapped;
    EXIT WHEN FOUND;
    IF v_own_lap > 0 THEN
      v_own_lap := 0;
      CONTINUE;
    ELSIF NOT {prefix}is_intact() THEN
      PERFORM {prefix}check_server();
      CONTINUE;
    ELSIF p_node = '' THEN
      v_lapped := true;
      EXIT WHEN {prefix}may_sweep(p_namespace);
      reply := 'PAUSED';
    ELSE
      SELECT coalesce(max(CASE WHEN not_before > v_now THEN 'PAUSED' ELSE 'OLD_NUMBER' END), 'NO_LEASE') INTO reply
        FROM {prefix}writers JOIN {prefix}leases USING (namespace, node)
        WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL AND expires_at > v_now;
    END IF;
    COMMIT;
    RETURN;
  END LOOP;
  IF v_lapped THEN
    v_lap := (SELECT * FROM {prefix}lap(p_namespace));
  END IF;

  IF p_frees <> '' THEN
    v_lines := string_to_array(p_frees, '/');
    IF cardinality(v_lines) = 1 THEN -- For one key the set's plan takes twice as long.
      DELETE FROM {prefix}records WHERE namespace = p_namespace AND lap = v_lap AND record_key = decode(split_part(p_frees, ' ', 2), 'hex')
        AND {prefix}is_freed(format, entries, p_frees, p_node);
    ELSE
      -- Here and below each key is looked up by itself. Given a list, the planner may rather read the whole namespace.
      DELETE FROM {prefix}records WHERE ctid = ANY (ARRAY(SELECT (
        SELECT ctid FROM {prefix}records WHERE namespace = p_namespace AND lap = v_lap AND record_key = decode(split_part(line, ' ', 2), 'hex')
          AND {prefix}is_freed(format, entries, line, p_node) FOR UPDATE) FROM unnest(v_lines) line));
    END IF;
    GET DIAGNOSTICS v_freed = ROW_COUNT;
    IF v_freed = 0 THEN
      v_missed := v_lines;
    ELSIF v_freed < cardinality(v_lines) THEN
      v_missed := ARRAY(SELECT line FROM unnest(v_lines) line WHERE (SELECT version FROM {prefix}records
        WHERE namespace = p_namespace AND lap = v_lap AND record_key = decode(split_part(line, ' ', 2), 'hex')) IS NOT NULL);
    END IF;
  END IF;
  IF p_takes <> '' THEN
    v_lines := string_to_array(p_takes, '/');
    v_stamp := nextval('{prefix}stamps');
    INSERT INTO {prefix}records
      SELECT p_namespace, decode(split_part(line, ' ', 2), 'hex'), 1, v_stamp, NULL, replace(split_part(line, ' ', 5), '#', '#' || v_stamp), v_lap
      FROM unnest(v_lines) line ON CONFLICT DO NOTHING;
    GET DIAGNOSTICS v_taken = ROW_COUNT;
    IF v_taken = 0 THEN
      v_missed := v_missed || v_lines;
    ELSIF v_taken < cardinality(v_lines) THEN
      v_missed := v_missed || ARRAY(SELECT line FROM unnest(v_lines) line WHERE (SELECT version FROM {prefix}records
        WHERE namespace = p_namespace AND lap = v_lap AND record_key = decode(split_part(line, ' ', 2), 'hex')) IS DISTINCT FROM v_stamp);
    END IF;
    -- The stamp was drawn before the keys were won, so it counts only if nobody has drawn since.
    IF v_taken > 0 AND nextval('{prefix}stamps') <> v_stamp + 1 THEN
      v_now := v_stamp;
      v_stamp := nextval('{prefix}stamps');
      UPDATE {prefix}records SET version = v_stamp, entries = replace(entries, '#' || v_now, '#' || v_stamp)
        WHERE ctid = ANY (ARRAY(SELECT (SELECT ctid FROM {prefix}records
          WHERE namespace = p_namespace AND lap = v_lap AND record_key = decode(split_part(line, ' ', 2), 'hex') AND version = v_now)
          FROM unnest(v_lines) line));
    END IF;
  END IF;

  reply := CASE WHEN p_takes = '' AND p_frees = '' THEN 'TAKEN' ELSE 'TAKEN ' || v_stamp END;
  IF v_missed IS NOT NULL OR p_edits <> '' THEN
    FOREACH v_line IN ARRAY coalesce(v_missed, '{}') LOOP
      reply := reply || ' ' || split_part(v_line, ' ', 1);
    END LOOP;
    v_lines := ARRAY[reply];
    FOREACH v_line IN ARRAY v_missed || string_to_array(p_edits, '/') LOOP
      IF p_patient THEN
        v_lines := array_append(v_lines, {prefix}edit(p_namespace, v_lap, p_node, string_to_array(v_line, ' ')));
        CONTINUE;
      END IF;
      BEGIN
        v_lines := array_append(v_lines, {prefix}edit(p_namespace, v_lap, p_node, string_to_array(v_line, ' ')));
      EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
        v_lines := array_append(v_lines, 'BUSY');
      END;
    END LOOP;
    reply := array_to_string(v_lines, '/');
  END IF;
  IF v_taken = 0 AND current_setting('named_locks.flush', true) IS DISTINCT FROM 'on' THEN
    v_line := set_config('synchronous_commit', 'off', true);
  END IF;
  COMMIT;
  IF p_number % 512 = 511 THEN
    CALL {prefix}next_lap(p_namespace);
  END IF;
END $$;

-- The write of revision 1.
CREATE OR REPLACE PROCEDURE {prefix}write(
  p_namespace text, p_node text, p_number bigint, p_patient boolean, p_edits text, INOUT reply text DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
  CALL {prefix}apply(p_namespace, p_node, p_number, p_patient, '', '', p_edits, reply);
END $$;

DROP FUNCTION IF EXISTS {prefix}may_sweep(), {prefix}edit(text, text, text[]);
INSERT INTO {prefix}meta VALUES (2, 3, 0) ON CONFLICT (id) DO UPDATE SET schema_version = excluded.schema_version;

$routines$, '{prefix}', v_prefix);
END $script$;
