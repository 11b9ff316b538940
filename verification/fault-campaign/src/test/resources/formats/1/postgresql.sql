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
CREATE FUNCTION public.named_locks_edit(p_namespace text, p_writer text, p_edit text[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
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
    PERFORM pg_notify(channel, node || ' ' || p_edit[2]
        || CASE WHEN octet_length(p_edit[2]) + octet_length(v_entries) < 7800 THEN ' ' || v_version || ' ' || v_entries ELSE '' END)
      FROM named_locks_writers WHERE namespace = p_namespace AND node = ANY (v_wake) AND node <> p_writer;
  END IF;
  RETURN 'APPLIED ' || v_version || ' ' || v_entries;
END $$;
CREATE PROCEDURE public.named_locks_join(IN p_namespace text, IN p_node text, IN p_length bigint, IN p_channel text, INOUT reply text DEFAULT NULL::text)
    LANGUAGE plpgsql
    AS $$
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
  IF v_lost OR nextval('named_locks_stamps') < named_locks_now() * 1000 THEN
    PERFORM setval('named_locks_stamps', greatest(nextval('named_locks_stamps'), named_locks_now() * 1000) + 1000000);
  END IF;
  INSERT INTO named_locks_leases VALUES (p_namespace, p_node, p_length, named_locks_now() + p_length, NULL);
  INSERT INTO named_locks_writers VALUES (p_namespace, p_node, -1, v_paused_until, p_channel);
  reply := greatest(0, v_paused_until - named_locks_now());
  COMMIT;
END $$;
CREATE FUNCTION public.named_locks_may_sweep() RETURNS boolean
    LANGUAGE sql
    AS $$
  SELECT EXISTS (SELECT FROM named_locks_writers WHERE namespace = '' AND node = '')
     AND EXISTS (SELECT FROM named_locks_meta WHERE id = 1 AND paused_until <= named_locks_now())
$$;
CREATE FUNCTION public.named_locks_now() RETURNS bigint
    LANGUAGE sql
    AS $$
  SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.named_locks_records (
    namespace text NOT NULL COLLATE pg_catalog."C",
    record_key bytea NOT NULL,
    format smallint NOT NULL,
    version bigint NOT NULL,
    next_expiry bigint,
    entries text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate='false', autovacuum_vacuum_scale_factor='0.02');
CREATE FUNCTION public.named_locks_page(p_namespace text, p_from bytea, p_end bytea, p_limit integer) RETURNS SETOF public.named_locks_records
    LANGUAGE sql STABLE
    SET enable_sort TO 'off'
    AS $$
  SELECT * FROM named_locks_records WHERE namespace = p_namespace AND record_key >= p_from AND record_key < p_end
  ORDER BY record_key LIMIT p_limit
$$;
CREATE PROCEDURE public.named_locks_renew(IN p_namespace text, IN p_node text, INOUT reply text DEFAULT NULL::text)
    LANGUAGE plpgsql
    AS $$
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
CREATE PROCEDURE public.named_locks_revoke(IN p_namespace text, INOUT reply text DEFAULT NULL::text)
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.named_locks_settle(p_lock_timeout text) RETURNS text
    LANGUAGE sql
    AS $$
  SELECT set_config('lock_timeout', p_lock_timeout, true) || set_config('enable_seqscan', 'off', true)
      || CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) ELSE '' END
$$;
CREATE PROCEDURE public.named_locks_write(IN p_namespace text, IN p_node text, IN p_number bigint, IN p_patient boolean, IN p_edits text, INOUT reply text DEFAULT NULL::text)
    LANGUAGE plpgsql
    AS $$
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
CREATE TABLE public.named_locks_leases (
    namespace text NOT NULL COLLATE pg_catalog."C",
    node text NOT NULL COLLATE pg_catalog."C",
    length bigint NOT NULL,
    expires_at bigint NOT NULL,
    revoked_at bigint
)
WITH (vacuum_truncate='false');
CREATE TABLE public.named_locks_meta (
    id smallint NOT NULL,
    schema_version integer NOT NULL,
    paused_until bigint NOT NULL
);
CREATE TABLE public.named_locks_notes (
    id bigint NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    node text NOT NULL COLLATE pg_catalog."C",
    record_key bytea
)
WITH (vacuum_truncate='false');
CREATE SEQUENCE public.named_locks_stamps
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE UNLOGGED TABLE public.named_locks_writers (
    namespace text NOT NULL COLLATE pg_catalog."C",
    node text NOT NULL COLLATE pg_catalog."C",
    last_write bigint NOT NULL,
    not_before bigint NOT NULL,
    channel text NOT NULL
)
WITH (vacuum_truncate='false');
INSERT INTO public.named_locks_leases VALUES ('campaign', '6sde38rrrpan', 2000, 1798780696990, NULL);
INSERT INTO public.named_locks_meta VALUES (1, 1, 0);
INSERT INTO public.named_locks_records VALUES ('campaign', '\x643a636f6e74726163743a37', 1, 4000000000000001, NULL, ';b52e0208-fbfc-4674-97ee-458c3799bffa@-,0#4000000000000001:1LOCK.35b7c64e-b318-45e5-a45a-37dc0976342d.1798780694850.0.0.YWxpY2U.uem_Dqw.gZWRpdG9ycw');
INSERT INTO public.named_locks_records VALUES ('campaign', '\x643a636f6e74726163743a38', 1, 4000000000000004, 4952380694880, ';74277d99-8182-436b-bf6b-222e5155f51c@-,0!4952380694880#4000000000000003:1LOCK.c1499a37-e7da-47f3-8d96-35906eeb38d7.1798780694880.3153600000000.4952380694880.YWxpY2U.uYWxpY2U');
INSERT INTO public.named_locks_records VALUES ('campaign', '\x723a63656e737573', 1, 4000000000000010, 4799020754921, ';8f9c841e-4a42-46c5-87a8-8be693b730ec@-,0!4799020754921#4000000000000009:1.b2xkLW5vZGU.1577836800000.0.0.1798780694908.1798780694921.1798780694921.1577836800000');
INSERT INTO public.named_locks_records VALUES ('campaign', '\x6c3a2d6c65616465723a6368696566', 1, 4000000000000013, NULL, ';6sde38rrrpan_4@6sde38rrrpan,0#4000000000000013:1Xmycjkz35.b2xkLW5vZGU.Y2FuZGlkYXRl');
INSERT INTO public.named_locks_records VALUES ('campaign', '\x6c3a64726166743a3432', 1, 4000000000000017, NULL, ';6sde38rrrpan_3@6sde38rrrpan,0#4000000000000011:1Xmycjkz2y.b2xkLW5vZGU.d3JpdGVy;6sde38rrrpan_5@6sde38rrrpan,1#4000000000000016:1Smycjkz35.b2xkLW5vZGU.cmVhZGVy');
SELECT pg_catalog.setval('public.named_locks_stamps', 4000000000000017, true);
ALTER TABLE ONLY public.named_locks_leases
    ADD CONSTRAINT named_locks_leases_pkey PRIMARY KEY (namespace, node);
ALTER TABLE ONLY public.named_locks_meta
    ADD CONSTRAINT named_locks_meta_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.named_locks_notes
    ADD CONSTRAINT named_locks_notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.named_locks_records
    ADD CONSTRAINT named_locks_records_pkey PRIMARY KEY (namespace, record_key);
ALTER TABLE ONLY public.named_locks_writers
    ADD CONSTRAINT named_locks_writers_pkey PRIMARY KEY (namespace, node);
CREATE INDEX named_locks_notes_namespace_node_idx ON public.named_locks_notes USING btree (namespace, node);
CREATE INDEX named_locks_records_namespace_next_expiry_idx ON public.named_locks_records USING btree (namespace, next_expiry) WHERE (next_expiry IS NOT NULL);
