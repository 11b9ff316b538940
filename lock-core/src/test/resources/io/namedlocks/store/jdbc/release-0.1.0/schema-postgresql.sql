-- Named Locks, schema version 1, for PostgreSQL 12 and later. For another table prefix, replace the one below throughout.
--
-- Times are epoch milliseconds on this server's clock. The text of entries, edits and replies is described in
-- RecordText.java and WriteText.java.
--
-- Each procedure commits before it answers, so that a client that stops reading holds no row lock. One that finds itself
-- at another isolation level starts again at READ COMMITTED: behind a pooler there is no session to set that for.

CREATE TABLE named_locks_meta (
  id             smallint PRIMARY KEY,
  schema_version integer NOT NULL,
  paused_until   bigint NOT NULL
);

-- A row for each key that holds something. Rows come and go all the time, and truncating would lock the table.
CREATE TABLE named_locks_records (
  namespace   text COLLATE "C" NOT NULL,
  record_key  bytea NOT NULL,
  format      smallint NOT NULL,
  version     bigint NOT NULL,
  next_expiry bigint,
  entries     text COLLATE "C" NOT NULL,
  PRIMARY KEY (namespace, record_key)
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX ON named_locks_records (namespace, next_expiry) WHERE next_expiry IS NOT NULL;

-- A revoked lease stays until its node's entries have been swept.
CREATE TABLE named_locks_leases (
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  length     bigint NOT NULL,
  expires_at bigint NOT NULL,
  revoked_at bigint,
  PRIMARY KEY (namespace, node)
) WITH (vacuum_truncate = false);

-- A write locks its node's row here, and a renewal the one in the leases, so neither waits for the other.
-- A crash or a promotion empties an unlogged table. That ends every lease, and the row without a node tells of it.
CREATE UNLOGGED TABLE named_locks_writers (
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  last_write bigint NOT NULL,
  not_before bigint NOT NULL,
  channel    text NOT NULL,
  PRIMARY KEY (namespace, node)
) WITH (vacuum_truncate = false);

-- An alert for a node; or, without a key, word that another node has put an entry in its name.
CREATE TABLE named_locks_notes (
  id         bigint PRIMARY KEY,
  namespace  text COLLATE "C" NOT NULL,
  node       text COLLATE "C" NOT NULL,
  record_key bytea
) WITH (vacuum_truncate = false);
CREATE INDEX ON named_locks_notes (namespace, node);

-- With a cache, sessions would draw out of order.
CREATE SEQUENCE named_locks_stamps CACHE 1;

CREATE FUNCTION named_locks_now() RETURNS bigint LANGUAGE sql AS $$
  SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint
$$;

-- Settings for this transaction. A plan made while a table is empty must still be good when it is full.
CREATE FUNCTION named_locks_settle(p_lock_timeout text) RETURNS text LANGUAGE sql AS $$
  SELECT set_config('lock_timeout', p_lock_timeout, true) || set_config('enable_seqscan', 'off', true)
      || CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) ELSE '' END
$$;

-- Whether nothing can have been lost that a holder still relies on.
CREATE FUNCTION named_locks_may_sweep() RETURNS boolean LANGUAGE sql AS $$
  SELECT EXISTS (SELECT FROM named_locks_writers WHERE namespace = '' AND node = '')
     AND EXISTS (SELECT FROM named_locks_meta WHERE id = 1 AND paused_until <= named_locks_now())
$$;

-- One page, by walking the key. With stale statistics the planner would rather read the whole range and sort it.
CREATE FUNCTION named_locks_page(p_namespace text, p_from bytea, p_end bytea, p_limit integer)
RETURNS SETOF named_locks_records LANGUAGE sql STABLE SET enable_sort = off AS $$
  SELECT * FROM named_locks_records WHERE namespace = p_namespace AND record_key >= p_from AND record_key < p_end
  ORDER BY record_key LIMIT p_limit
$$;

-- Answers how long the store takes no writes.
CREATE PROCEDURE named_locks_join(p_namespace text, p_node text, p_length bigint, p_channel text, INOUT reply text DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
  v_paused_until bigint;
  v_lost boolean;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM named_locks_settle('1s'), set_config('jit', 'off', true);
  SELECT paused_until INTO STRICT v_paused_until FROM named_locks_meta WHERE id = 1 FOR UPDATE;
  INSERT INTO named_locks_writers VALUES ('', '', 0, 0, '') ON CONFLICT DO NOTHING;
  v_lost := FOUND;
  IF v_lost THEN
    SELECT greatest(v_paused_until, named_locks_now() + greatest(max(length), p_length)) INTO v_paused_until FROM named_locks_leases;
    UPDATE named_locks_meta SET paused_until = v_paused_until WHERE id = 1;
    UPDATE named_locks_leases SET revoked_at = named_locks_now() WHERE revoked_at IS NULL;
  END IF;
  -- The counter rises more slowly than the clock in microseconds, so this passes stamps that a restore has forgotten.
  -- The extra million passes those that others draw meanwhile.
  IF v_lost OR nextval('named_locks_stamps') < named_locks_now() * 1000 THEN
    PERFORM setval('named_locks_stamps', greatest(nextval('named_locks_stamps'), named_locks_now() * 1000) + 1000000);
  END IF;
  INSERT INTO named_locks_leases VALUES (p_namespace, p_node, p_length, named_locks_now() + p_length, NULL);
  INSERT INTO named_locks_writers VALUES (p_namespace, p_node, -1, v_paused_until, p_channel);
  reply := greatest(0, v_paused_until - named_locks_now());
  COMMIT;
END $$;

-- Answers ENDED; or RENEWED or SWEEP, and then "/id hexkey" for some of the node's notes.
CREATE PROCEDURE named_locks_renew(p_namespace text, p_node text, INOUT reply text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM named_locks_settle('1s');
  PERFORM FROM named_locks_leases WHERE namespace = p_namespace AND node = p_node FOR UPDATE;
  v_now := named_locks_now();
  UPDATE named_locks_leases SET expires_at = v_now + length
    WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL AND expires_at > v_now
      AND EXISTS (SELECT FROM named_locks_writers WHERE namespace = p_namespace AND node = p_node);
  IF FOUND THEN
    reply := CASE WHEN
        EXISTS (SELECT FROM named_locks_leases WHERE namespace = p_namespace AND (revoked_at IS NOT NULL OR expires_at <= v_now))
        OR (SELECT min(next_expiry) FROM named_locks_records WHERE namespace = p_namespace AND format = 1) <= v_now
        OR EXISTS (SELECT FROM named_locks_notes n WHERE namespace = p_namespace
                     AND NOT EXISTS (SELECT FROM named_locks_leases WHERE namespace = p_namespace AND node = n.node))
      THEN 'SWEEP' ELSE 'RENEWED' END
      || (SELECT coalesce(string_agg('/' || id || ' ' || coalesce(encode(record_key, 'hex'), '-'), ''), '')
            FROM (SELECT id, record_key FROM named_locks_notes WHERE namespace = p_namespace AND node = p_node LIMIT 1000) mine);
  ELSE
    UPDATE named_locks_leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL;
    reply := 'ENDED';
  END IF;
  COMMIT;
END $$;

-- Revokes the leases that have run out. Answers PAUSED; or the time, and then "/node revoked_at" for some of the nodes
-- that can neither renew nor finish a write.
CREATE PROCEDURE named_locks_revoke(p_namespace text, INOUT reply text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint := named_locks_now();
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  PERFORM named_locks_settle('1s');
  IF NOT named_locks_may_sweep() THEN
    reply := 'PAUSED';
    RETURN;
  END IF;
  UPDATE named_locks_leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = ANY (ARRAY(
    SELECT node FROM named_locks_leases WHERE namespace = p_namespace AND revoked_at IS NULL AND expires_at <= v_now
      FOR UPDATE SKIP LOCKED));
  -- An entry has been put for a dead node, perhaps behind a sweep. A new time of revocation starts that again.
  WITH strays AS (
    DELETE FROM named_locks_notes WHERE id = ANY (ARRAY(
      SELECT id FROM named_locks_notes n WHERE namespace = p_namespace
        AND NOT EXISTS (SELECT FROM named_locks_leases WHERE namespace = p_namespace AND node = n.node AND revoked_at IS NULL)
        FOR UPDATE SKIP LOCKED))
    RETURNING node, record_key)
  INSERT INTO named_locks_leases SELECT DISTINCT p_namespace, node, 0, 0, v_now FROM strays WHERE record_key IS NULL ORDER BY node
    ON CONFLICT (namespace, node) DO UPDATE SET revoked_at = named_locks_leases.revoked_at + 1;
  DELETE FROM named_locks_writers WHERE namespace = p_namespace AND node = ANY (ARRAY(
    SELECT node FROM named_locks_writers w WHERE namespace = p_namespace
      AND EXISTS (SELECT FROM named_locks_leases WHERE namespace = p_namespace AND node = w.node AND revoked_at IS NOT NULL)
      FOR UPDATE SKIP LOCKED));
  SELECT v_now || coalesce(string_agg('/' || node || ' ' || revoked_at, ''), '') INTO reply FROM (
    SELECT node, revoked_at FROM named_locks_leases l WHERE namespace = p_namespace AND revoked_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM named_locks_writers WHERE namespace = p_namespace AND node = l.node) LIMIT 32) dead;
  COMMIT;
END $$;

-- Applies one edit, and answers its result.
CREATE FUNCTION named_locks_edit(p_namespace text, p_writer text, p_edit text[]) RETURNS text LANGUAGE plpgsql AS $$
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
BEGIN
  LOOP
    SELECT format, version, entries INTO v_format, v_version, v_before FROM named_locks_records
      WHERE namespace = p_namespace AND record_key = v_key FOR UPDATE;
    EXIT WHEN FOUND;
    IF p_edit[5] = '' OR v_expected > 0 THEN
      v_format := 1;
      v_version := 0;
      v_before := '';
      EXIT;
    END IF;
    -- Win the key first: stamps are drawn only by the one who has it.
    INSERT INTO named_locks_records VALUES (p_namespace, v_key, 1, 0, NULL, '') ON CONFLICT DO NOTHING;
  END LOOP;
  IF v_format <> 1 THEN
    RETURN 'UNREADABLE';
  ELSIF v_expected NOT IN (-1, v_version) THEN
    RETURN 'REFUSED ' || v_version || ' ' || v_before;
  END IF;

  v_entries := v_before;
  FOREACH v_item IN ARRAY string_to_array(p_edit[4], '|') LOOP
    v_entries := replace(v_entries, v_item || split_part(split_part(v_entries, v_item, 2), ';', 1), '');
  END LOOP;
  IF v_entries <> v_before THEN
    v_wake := '{}';
  END IF;
  FOREACH v_item IN ARRAY string_to_array(p_edit[5], '|') LOOP
    v_old := split_part(v_item, '@', 1) || '@';
    IF strpos(v_entries, v_old) = 0 THEN
      v_entries := v_entries || replace(v_item, '#', '#' || nextval('named_locks_stamps'));
    ELSE
      v_old := v_old || split_part(split_part(v_entries, v_old, 2), ';', 1);
      v_entries := replace(v_entries, v_old, split_part(v_old, ':', 1) || ':' || split_part(v_item, ':', 2));
    END IF;
  END LOOP;

  IF v_entries = v_before THEN
    NULL;
  ELSIF v_entries = '' THEN
    v_version := 0;
    DELETE FROM named_locks_records WHERE namespace = p_namespace AND record_key = v_key;
  ELSE
    v_version := nextval('named_locks_stamps');
    IF strpos(v_entries, '!') > 0 THEN
      SELECT min(expiry[1]::bigint) INTO v_expiry FROM regexp_matches(v_entries, '!(-?[0-9]+)', 'g') expiry;
    END IF;
    UPDATE named_locks_records SET version = v_version, next_expiry = v_expiry, entries = v_entries
      WHERE namespace = p_namespace AND record_key = v_key;
  END IF;

  -- After a removal: the first entry's node, and those that go together with it.
  IF v_wake IS NOT NULL THEN
    FOREACH v_item IN ARRAY string_to_array(substr(v_entries, 2), ';') LOOP
      IF v_wake = '{}' OR strpos(v_item, ',1') > 0 THEN
        v_wake := array_append(v_wake, split_part(split_part(v_item, ',', 1), '@', 2));
      END IF;
      EXIT WHEN strpos(v_item, ',1') = 0;
    END LOOP;
  END IF;
  IF p_edit[6] <> '' OR p_edit[7] <> '' THEN
    v_wake := v_wake || string_to_array(p_edit[6], '|');
    INSERT INTO named_locks_notes
      SELECT nextval('named_locks_stamps'), p_namespace, node, v_key FROM named_locks_leases
        WHERE namespace = p_namespace AND node = ANY (string_to_array(p_edit[6], '|')) AND revoked_at IS NULL
      UNION ALL SELECT nextval('named_locks_stamps'), p_namespace, node, NULL FROM unnest(string_to_array(p_edit[7], '|')) node;
  END IF;
  IF p_writer <> ANY (v_wake) THEN
    -- A notification carries under 8,000 bytes.
    PERFORM pg_notify(channel, node || ' ' || p_edit[2]
        || CASE WHEN octet_length(p_edit[2]) + octet_length(v_entries) < 7800 THEN ' ' || v_version || ' ' || v_entries ELSE '' END)
      FROM named_locks_writers WHERE namespace = p_namespace AND node = ANY (v_wake) AND node <> p_writer;
  END IF;
  RETURN 'APPLIED ' || v_version || ' ' || v_entries;
END $$;

-- Applies a node's edits, or without a node those of a sweep. A patient write fails as a whole if a key stays locked.
-- Any other pays for a subtransaction an edit, and answers BUSY for such a key.
CREATE PROCEDURE named_locks_write(
  p_namespace text, p_node text, p_number bigint, p_patient boolean, p_edits text, INOUT reply text DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
  v_now bigint;
  v_line text;
  v_edit text[];
  v_stamp bigint;
  v_results text[];
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  reply := named_locks_settle(CASE WHEN p_patient THEN '100ms' ELSE '2ms' END);
  v_now := named_locks_now();
  UPDATE named_locks_writers SET last_write = p_number
    WHERE namespace = p_namespace AND node = p_node AND last_write < p_number AND not_before <= v_now
      AND (SELECT revoked_at IS NULL AND expires_at > v_now FROM named_locks_leases WHERE namespace = p_namespace AND node = p_node);
  IF NOT FOUND THEN
    IF p_node = '' THEN
      reply := CASE WHEN named_locks_may_sweep() THEN NULL ELSE 'PAUSED' END;
    ELSE
      SELECT coalesce(max(CASE WHEN not_before > v_now THEN 'PAUSED' ELSE 'OLD_NUMBER' END), 'NO_LEASE') INTO reply
        FROM named_locks_writers JOIN named_locks_leases USING (namespace, node)
        WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL AND expires_at > v_now;
    END IF;
    IF reply IS NOT NULL THEN
      RETURN;
    END IF;
  END IF;

  FOREACH v_line IN ARRAY string_to_array(p_edits, '/') LOOP
    v_edit := string_to_array(v_line, ' ');
    IF NOT p_patient THEN
      BEGIN
        v_results := array_append(v_results, named_locks_edit(p_namespace, p_node, v_edit));
      EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
        v_results := array_append(v_results, 'BUSY');
      END;
      CONTINUE;
    ELSIF v_edit[1] = 'TAKE' THEN
      -- A free key, in one statement. The stamp is drawn before the key is won, so it counts only if nobody has drawn since.
      v_stamp := nextval('named_locks_stamps');
      v_line := replace(v_edit[5], '#', '#' || v_stamp);
      INSERT INTO named_locks_records VALUES (p_namespace, decode(v_edit[2], 'hex'), 1, v_stamp, NULL, v_line) ON CONFLICT DO NOTHING;
      IF FOUND THEN
        IF nextval('named_locks_stamps') <> v_stamp + 1 THEN
          v_stamp := nextval('named_locks_stamps');
          v_line := replace(v_edit[5], '#', '#' || v_stamp);
          UPDATE named_locks_records SET version = v_stamp, entries = v_line
            WHERE namespace = p_namespace AND record_key = decode(v_edit[2], 'hex');
        END IF;
        v_results := array_append(v_results, 'APPLIED ' || v_stamp || ' ' || v_line);
        CONTINUE;
      END IF;
    ELSIF v_edit[1] = 'FREE' THEN
      -- A key's only entry, in one statement.
      DELETE FROM named_locks_records WHERE namespace = p_namespace AND record_key = decode(v_edit[2], 'hex')
        AND format = 1 AND starts_with(entries, v_edit[4]) AND split_part(entries, ';', 3) = '';
      IF FOUND THEN
        v_results := array_append(v_results, 'APPLIED 0 ');
        CONTINUE;
      END IF;
    END IF;
    v_results := array_append(v_results, named_locks_edit(p_namespace, p_node, v_edit));
  END LOOP;
  reply := array_to_string(array_prepend('TAKEN', v_results), '/');
  COMMIT;
END $$;

INSERT INTO named_locks_writers VALUES ('', '', 0, 0, '');
INSERT INTO named_locks_meta VALUES (1, 1, 0);
