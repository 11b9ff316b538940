-- Named Locks, schema version 1, revision 3, for MariaDB 10.6 and later and MySQL 8 and later. The script creates the schema
-- or upgrades it, while nodes run, and can be run again. For another table prefix, replace the one below throughout.
--
-- Times are epoch milliseconds on this server's clock. The text of entries, edits and replies is described in
-- RecordText.java and WriteText.java. All text is binary, so that no collation folds it.
--
-- Each procedure commits before it answers, so that a client that stops reading holds no row lock. The caller's session
-- is at READ COMMITTED, and has the server's start in @lock_server_started.

DELIMITER //

-- Row 1 has the schema's version, and row 2 its revision. In row 1, the server and its start are those under which the
-- present leases were given, and paused_until is a time by which the leases of the last loss had had their last renewal;
-- nothing is written before it.
CREATE TABLE IF NOT EXISTS named_locks_meta (
  id             SMALLINT PRIMARY KEY,
  schema_version INT NOT NULL,
  paused_until   BIGINT NOT NULL,
  server_id      BIGINT,
  server_started BIGINT
) ENGINE = InnoDB //

-- A row for each key that holds something.
CREATE TABLE IF NOT EXISTS named_locks_records (
  namespace   VARBINARY(64) NOT NULL,
  record_key  VARBINARY(2100) NOT NULL,
  format      SMALLINT NOT NULL,
  version     BIGINT NOT NULL,
  next_expiry BIGINT,
  entries     LONGBLOB NOT NULL,
  PRIMARY KEY (namespace, record_key),
  KEY by_expiry (next_expiry)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- A revoked lease stays until its node's entries have been swept. That of the node '.lost' stands for all that a namespace
-- may have lost: nothing is written there before it expires.
CREATE TABLE IF NOT EXISTS named_locks_leases (
  namespace  VARBINARY(64) NOT NULL,
  node       VARBINARY(64) NOT NULL,
  length     BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  revoked_at BIGINT,
  PRIMARY KEY (namespace, node)
) ENGINE = InnoDB //

-- A write locks its node's row here, and a renewal the one in the leases, so neither waits for the other.
CREATE TABLE IF NOT EXISTS named_locks_writers (
  namespace  VARBINARY(64) NOT NULL,
  node       VARBINARY(64) NOT NULL,
  last_write BIGINT NOT NULL,
  PRIMARY KEY (namespace, node)
) ENGINE = InnoDB //

-- An alert for a node; or, without a key, word that another node has put an entry in its name.
CREATE TABLE IF NOT EXISTS named_locks_notes (
  id         BIGINT AUTO_INCREMENT PRIMARY KEY,
  namespace  VARBINARY(64) NOT NULL,
  node       VARBINARY(64) NOT NULL,
  record_key VARBINARY(2100),
  KEY by_node (namespace, node)
) ENGINE = InnoDB //

-- Always empty. Its counter stands in for a sequence, and unlike a row it is not locked until the commit.
CREATE TABLE IF NOT EXISTS named_locks_stamps (
  id BIGINT AUTO_INCREMENT PRIMARY KEY
) ENGINE = InnoDB //

-- A new time of revocation keeps a sweep that is under way from forgetting the row.
-- Revision 1 lacks this routine. It comes first, so that a user who may not create routines drops none that is in use.
DROP PROCEDURE IF EXISTS named_locks_pause //
CREATE PROCEDURE named_locks_pause(p_namespace VARBINARY(64), p_until BIGINT, p_now BIGINT) SQL SECURITY INVOKER
  INSERT INTO named_locks_leases VALUES (p_namespace, '.lost', 0, p_until, p_now)
    ON DUPLICATE KEY UPDATE expires_at = GREATEST(expires_at, p_until), revoked_at = revoked_at + 1 //

-- Each draw also advances UUID_SHORT, by which a write can tell cheaply whether another has drawn.
DROP PROCEDURE IF EXISTS named_locks_draw //
CREATE PROCEDURE named_locks_draw(OUT p_stamp BIGINT) SQL SECURITY INVOKER
BEGIN
  INSERT INTO named_locks_stamps VALUES (NULL);
  SET p_stamp = LAST_INSERT_ID() + UUID_SHORT() * 0;
  DELETE FROM named_locks_stamps WHERE id = p_stamp;
END //

-- The time, and how long the namespace takes no writes: null if the server has changed since the last join.
DROP PROCEDURE IF EXISTS named_locks_state //
CREATE PROCEDURE named_locks_state(p_namespace VARBINARY(64), OUT p_now BIGINT, OUT p_pause BIGINT)
SQL SECURITY INVOKER
BEGIN
  SET p_now = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000;
  SELECT IF(server_id = @@server_id AND server_started = @lock_server_started,
      GREATEST(p_now, paused_until, COALESCE(expires_at, 0)) - p_now, NULL)
    INTO p_pause FROM named_locks_meta LEFT JOIN named_locks_leases ON namespace = p_namespace AND node = '.lost' WHERE id = 1;
END //

-- Answers how long the store takes no writes.
DROP PROCEDURE IF EXISTS named_locks_join //
CREATE PROCEDURE named_locks_join(p_namespace VARBINARY(64), p_node VARBINARY(64), p_length BIGINT, p_unused TEXT)
SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_server, v_lost_at, v_longest, v_alive, v_stamp BIGINT;
  DECLARE v_namespace VARBINARY(64);
  DECLARE alive CURSOR FOR SELECT namespace, MAX(length) FROM named_locks_leases WHERE revoked_at IS NULL GROUP BY namespace;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  SELECT server_id INTO v_server FROM named_locks_meta WHERE id = 1 FOR UPDATE;
  CALL named_locks_state(p_namespace, v_now, v_pause);
  IF v_pause IS NULL THEN
    -- After a restart the old leases date from before it. After a failover all that is known is that they are in the past.
    SET v_lost_at = IF(v_server = @@server_id, LEAST(v_now, (@lock_server_started + 1) * 1000), v_now);
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE alive;
      OPEN alive;
      LOOP
        FETCH alive INTO v_namespace, v_longest;
        CALL named_locks_pause(v_namespace, v_lost_at + v_longest, v_now);
      END LOOP;
    END;
    UPDATE named_locks_leases SET revoked_at = v_now WHERE revoked_at IS NULL;
    -- Unless every commit was kept, there may also have been leases that the table does not show.
    UPDATE named_locks_meta SET server_id = @@server_id, server_started = @lock_server_started,
      paused_until = GREATEST(paused_until,
        IF(v_server IS NULL OR (v_server = @@server_id AND @@innodb_flush_log_at_trx_commit = 1), 0, v_lost_at))
      WHERE id = 1;
    CALL named_locks_state(p_namespace, v_now, v_pause);
  END IF;
  -- Such a lease is taken to be as long as this one, unless the namespace is past its pause.
  SELECT paused_until INTO v_lost_at FROM named_locks_meta WHERE id = 1;
  SELECT COUNT(*) INTO v_alive FROM named_locks_leases WHERE namespace = p_namespace AND revoked_at IS NULL;
  IF v_lost_at + p_length > v_now + v_pause AND (v_pause > 0 OR v_alive = 0) THEN
    SET v_pause = v_lost_at + p_length - v_now;
    CALL named_locks_pause(p_namespace, v_now + v_pause, v_now);
  END IF;
  -- The counter rises more slowly than the clock in microseconds, so this passes stamps that a restore has forgotten.
  CALL named_locks_draw(v_stamp);
  IF v_stamp < v_now * 1000 THEN
    INSERT IGNORE INTO named_locks_stamps VALUES (v_now * 1000);
    DELETE FROM named_locks_stamps WHERE id = v_now * 1000;
  END IF;
  INSERT INTO named_locks_leases VALUES (p_namespace, p_node, p_length, v_now + p_length, NULL);
  INSERT INTO named_locks_writers VALUES (p_namespace, p_node, -1);
  COMMIT;
  SELECT CONCAT(v_pause);
END //

-- Answers ENDED; or RENEWED or SWEEP, and then "/id hexkey" for some of the node's notes.
DROP PROCEDURE IF EXISTS named_locks_renew //
CREATE PROCEDURE named_locks_renew(p_namespace VARBINARY(64), p_node VARBINARY(64)) SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_expires_at BIGINT;
  DECLARE v_reply LONGBLOB DEFAULT 'ENDED';
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  SELECT MAX(expires_at) INTO v_expires_at FROM named_locks_leases
    WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL FOR UPDATE;
  CALL named_locks_state(p_namespace, v_now, v_pause);
  IF v_expires_at > v_now AND v_pause IS NOT NULL THEN
    UPDATE named_locks_leases SET expires_at = v_now + length WHERE namespace = p_namespace AND node = p_node;
    SELECT CONCAT(
      IF(EXISTS (SELECT 1 FROM named_locks_leases WHERE namespace = p_namespace AND (revoked_at IS NOT NULL OR expires_at <= v_now))
        OR EXISTS (SELECT 1 FROM named_locks_records FORCE INDEX (by_expiry)
                     WHERE next_expiry <= v_now AND namespace = p_namespace AND format = 1)
        OR EXISTS (SELECT 1 FROM named_locks_notes n WHERE namespace = p_namespace
                     AND NOT EXISTS (SELECT 1 FROM named_locks_leases WHERE namespace = p_namespace AND node = n.node)),
        'SWEEP', 'RENEWED'),
      (SELECT COALESCE(GROUP_CONCAT('/', id, ' ', COALESCE(HEX(record_key), '-') SEPARATOR ''), '')
         FROM (SELECT id, record_key FROM named_locks_notes WHERE namespace = p_namespace AND node = p_node LIMIT 1000) mine))
      INTO v_reply;
  ELSEIF v_pause IS NOT NULL THEN -- On another server the next join must find the lease, to pause for it.
    UPDATE named_locks_leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL;
  END IF;
  COMMIT;
  SELECT v_reply;
END //

-- Revokes the leases that have run out. Answers PAUSED; or the time, and then "/node revoked_at" for some of the nodes
-- that can neither renew nor finish a write.
DROP PROCEDURE IF EXISTS named_locks_revoke //
CREATE PROCEDURE named_locks_revoke(p_namespace VARBINARY(64)) SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_note, v_found BIGINT;
  DECLARE v_node VARBINARY(64);
  DECLARE v_key VARBINARY(2100);
  DECLARE v_reply LONGBLOB DEFAULT 'PAUSED';
  DECLARE strays CURSOR FOR SELECT id, node, record_key FROM named_locks_notes n WHERE namespace = p_namespace
    AND NOT EXISTS (SELECT 1 FROM named_locks_leases WHERE namespace = p_namespace AND node = n.node AND revoked_at IS NULL)
    ORDER BY node LIMIT 200;
  DECLARE ended CURSOR FOR SELECT node FROM named_locks_leases JOIN named_locks_writers USING (namespace, node)
    WHERE namespace = p_namespace AND (revoked_at IS NOT NULL OR expires_at <= v_now) ORDER BY node LIMIT 200;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  CALL named_locks_state(p_namespace, v_now, v_pause);
  IF v_pause = 0 THEN
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE ended;
      OPEN ended;
      LOOP
        FETCH ended INTO v_node;
        SELECT COUNT(*) INTO v_found FROM named_locks_leases
          WHERE namespace = p_namespace AND node = v_node AND (revoked_at IS NOT NULL OR expires_at <= v_now) FOR UPDATE SKIP LOCKED;
        IF v_found THEN
          UPDATE named_locks_leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = v_node AND revoked_at IS NULL;
          SELECT COUNT(*) INTO v_found FROM named_locks_writers WHERE namespace = p_namespace AND node = v_node FOR UPDATE SKIP LOCKED;
          IF v_found THEN
            DELETE FROM named_locks_writers WHERE namespace = p_namespace AND node = v_node;
          END IF;
        END IF;
      END LOOP;
    END;
    -- An entry has been put for a dead node, perhaps behind a sweep. A new time of revocation starts that again.
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE strays;
      OPEN strays;
      LOOP
        FETCH strays INTO v_note, v_node, v_key;
        IF v_key IS NULL THEN
          INSERT INTO named_locks_leases VALUES (p_namespace, v_node, 0, 0, v_now) ON DUPLICATE KEY UPDATE revoked_at = revoked_at + 1;
        END IF;
        DELETE FROM named_locks_notes WHERE id = v_note;
      END LOOP;
    END;
    SELECT CONCAT(v_now, COALESCE(GROUP_CONCAT('/', node, ' ', revoked_at SEPARATOR ''), '')) INTO v_reply FROM (
      SELECT node, revoked_at FROM named_locks_leases l WHERE namespace = p_namespace AND revoked_at IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM named_locks_writers WHERE namespace = p_namespace AND node = l.node) LIMIT 32) dead;
  END IF;
  COMMIT;
  SELECT v_reply;
END //

-- Locks a key's row and reads it; the format is null if the key is busy. The shortest lock time-out that InnoDB has is a
-- second, so this waits in steps of a millisecond, for as many as the write has left.
DROP PROCEDURE IF EXISTS named_locks_win //
CREATE PROCEDURE named_locks_win(p_namespace VARBINARY(64), p_key VARBINARY(2100), p_create BOOLEAN,
  INOUT p_waits INT, OUT p_format INT, OUT p_version BIGINT, OUT p_entries LONGBLOB) SQL SECURITY INVOKER
BEGIN
  DECLARE v_locked INT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  DECLARE EXIT HANDLER FOR 1205 BEGIN
    IF @@innodb_rollback_on_timeout THEN RESIGNAL; END IF;
  END;
  winning: LOOP
    SELECT format, version, entries INTO p_format, p_version, p_entries FROM named_locks_records
      WHERE namespace = p_namespace AND record_key = p_key FOR UPDATE SKIP LOCKED;
    IF p_format IS NOT NULL THEN
      LEAVE winning;
    END IF;
    SELECT COUNT(*) INTO v_locked FROM named_locks_records WHERE namespace = p_namespace AND record_key = p_key;
    IF v_locked THEN
      IF p_waits <= 0 THEN
        LEAVE winning;
      END IF;
      SET p_waits = p_waits - 1 + SLEEP(0.001);
    ELSEIF p_create THEN
      -- Win the key first: stamps are drawn only by the one who has it.
      INSERT INTO named_locks_records VALUES (p_namespace, p_key, 1, 0, NULL, '') ON DUPLICATE KEY UPDATE format = format;
    ELSE
      SET p_format = 1, p_version = 0, p_entries = '';
      LEAVE winning;
    END IF;
  END LOOP;
END //

-- Leaves a note for each node of a list. An alert is only for a node with a lease.
DROP PROCEDURE IF EXISTS named_locks_note //
CREATE PROCEDURE named_locks_note(p_namespace VARBINARY(64), p_nodes LONGBLOB, p_key VARBINARY(2100))
SQL SECURITY INVOKER
BEGIN
  DECLARE v_node VARBINARY(64);
  DECLARE v_leased INT;
  WHILE p_nodes <> '' DO
    SET v_node = SUBSTRING_INDEX(p_nodes, '|', 1), p_nodes = SUBSTRING(p_nodes, LENGTH(v_node) + 2);
    SELECT COUNT(*) INTO v_leased FROM named_locks_leases WHERE namespace = p_namespace AND node = v_node AND revoked_at IS NULL;
    IF v_leased OR p_key IS NULL THEN
      INSERT INTO named_locks_notes VALUES (NULL, p_namespace, v_node, p_key);
    END IF;
  END WHILE;
END //

-- Adds a list's items to a JSON array, each after a letter for its kind. REPLACE moves the rest of its text at each match,
-- so it gets the list in pieces.
DROP PROCEDURE IF EXISTS named_locks_list //
CREATE PROCEDURE named_locks_list(INOUT p_json LONGBLOB, p_kind BINARY(1), p_items LONGBLOB) SQL SECURITY INVOKER
BEGIN
  DECLARE v_at INT DEFAULT 1;
  WHILE v_at <= LENGTH(p_items) DO
    SET p_json = CONCAT(p_json, REPLACE(REPLACE(SUBSTRING(p_items, v_at, 16384), '|', ''), ';', CONCAT('","', p_kind))), v_at = v_at + 16384;
  END WHILE;
END //

-- Makes very many removals and puts in one pass, where a search for each would take too long. Its stamps are a run after
-- a drawn one. The counter is moved past them before the last draw, so that no stamp drawn meanwhile passes for a later one.
DROP PROCEDURE IF EXISTS named_locks_change //
CREATE PROCEDURE named_locks_change(INOUT p_entries LONGBLOB, p_removals LONGBLOB, p_puts LONGBLOB, OUT p_stamp BIGINT)
SQL SECURITY INVOKER
BEGIN
  CALL named_locks_draw(p_stamp);
  BEGIN
    DECLARE v_json LONGBLOB DEFAULT '["';
    DECLARE EXIT HANDLER FOR 1260, 1301 SIGNAL SQLSTATE '22001' SET MESSAGE_TEXT = 'A record is larger than max_allowed_packet';
    CALL named_locks_list(v_json, 'E', p_entries);
    CALL named_locks_list(v_json, 'R', p_removals);
    CALL named_locks_list(v_json, 'P', p_puts);
    -- A text that has grown too long is null, and gives no row. That must fail the write, and not empty the record.
    SELECT IF(COUNT(*) = 0, NULL, COALESCE(GROUP_CONCAT(';', CASE WHEN NOT stays THEN REPLACE(put, '#', CONCAT('#', p_stamp + turn))
          WHEN put IS NULL THEN kept ELSE CONCAT(SUBSTRING_INDEX(kept, ':', 1), ':', SUBSTRING_INDEX(put, ':', -1)) END
        ORDER BY IF(stays, place, turn) SEPARATOR ''), '')), p_stamp + MAX(turn)
      INTO p_entries, p_stamp FROM (
        SELECT ids.*, kept IS NOT NULL AND NOT LOCATE(removal, kept) <=> 1 AS stays FROM (
          SELECT MIN(n) AS place, MAX(n) AS turn, MAX(IF(line LIKE 'E%', SUBSTRING(line, 2), NULL)) AS kept,
            MAX(IF(line LIKE 'R%', SUBSTRING(line, 2), NULL)) AS removal, MAX(IF(line LIKE 'P%', SUBSTRING(line, 2), NULL)) AS put
          FROM JSON_TABLE(CONVERT(CONCAT(v_json, '"]') USING utf8mb4),
            '$[*]' COLUMNS (n FOR ORDINALITY, line LONGTEXT CHARACTER SET ascii COLLATE ascii_bin PATH '$')) items
          GROUP BY LEFT(SUBSTRING_INDEX(SUBSTRING(line, 2), '@', 1), 64)) ids) changes;
  END;
  INSERT IGNORE INTO named_locks_stamps VALUES (p_stamp);
  DELETE FROM named_locks_stamps WHERE id = p_stamp;
  CALL named_locks_draw(p_stamp);
END //

-- Applies one edit, and answers its result.
DROP PROCEDURE IF EXISTS named_locks_edit //
CREATE PROCEDURE named_locks_edit(p_namespace VARBINARY(64), p_edit LONGBLOB, INOUT p_waits INT, OUT p_result LONGBLOB)
SQL SECURITY INVOKER
editing: BEGIN
  DECLARE v_key VARBINARY(2100) DEFAULT UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(p_edit, ' ', 2), ' ', -1));
  DECLARE v_expected BIGINT DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(p_edit, ' ', 3), ' ', -1);
  DECLARE v_removals LONGBLOB DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(p_edit, ' ', 4), ' ', -1);
  DECLARE v_puts LONGBLOB DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(p_edit, ' ', 5), ' ', -1);
  DECLARE v_format INT;
  DECLARE v_version, v_stamp, v_expiry, v_next BIGINT;
  DECLARE v_before, v_entries, v_item, v_old LONGBLOB;
  CALL named_locks_win(p_namespace, v_key, v_puts <> '' AND v_expected <= 0, p_waits, v_format, v_version, v_before);
  SET p_result = CASE WHEN v_format IS NULL THEN 'BUSY' WHEN v_format <> 1 THEN 'UNREADABLE'
    WHEN v_expected NOT IN (-1, v_version) THEN CONCAT('REFUSED ', v_version, ' ', v_before) END;
  IF p_result IS NOT NULL THEN
    LEAVE editing;
  END IF;

  SET v_entries = v_before;
  IF LENGTH(SUBSTRING_INDEX(p_edit, '|', 128)) < LENGTH(p_edit) THEN
    CALL named_locks_change(v_entries, v_removals, v_puts, v_stamp);
    SET v_removals = '', v_puts = '';
  END IF;
  WHILE v_removals <> '' DO
    SET v_item = SUBSTRING_INDEX(v_removals, '|', 1), v_removals = SUBSTRING(v_removals, LENGTH(v_item) + 2),
      v_entries = REPLACE(v_entries, CONCAT(v_item, SUBSTRING_INDEX(SUBSTRING_INDEX(v_entries, v_item, -1), ';', 1)), '');
  END WHILE;
  WHILE v_puts <> '' DO
    SET v_item = SUBSTRING_INDEX(v_puts, '|', 1), v_puts = SUBSTRING(v_puts, LENGTH(v_item) + 2),
      v_old = CONCAT(SUBSTRING_INDEX(v_item, '@', 1), '@');
    IF LOCATE(v_old, v_entries) = 0 THEN
      CALL named_locks_draw(v_stamp);
      SET v_entries = CONCAT(v_entries, REPLACE(v_item, '#', CONCAT('#', v_stamp)));
    ELSE
      SET v_old = CONCAT(v_old, SUBSTRING_INDEX(SUBSTRING_INDEX(v_entries, v_old, -1), ';', 1)),
        v_entries = REPLACE(v_entries, v_old, CONCAT(SUBSTRING_INDEX(v_old, ':', 1), ':', SUBSTRING_INDEX(v_item, ':', -1)));
    END IF;
  END WHILE;

  IF v_entries = '' AND v_before <> '' THEN
    SET v_version = 0;
    DELETE FROM named_locks_records WHERE namespace = p_namespace AND record_key = v_key;
  ELSEIF NOT v_entries <=> v_before THEN
    IF v_stamp IS NULL THEN
      CALL named_locks_draw(v_stamp);
    END IF;
    SET v_version = v_stamp, v_item = v_entries;
    WHILE LOCATE('!', v_item) > 0 DO
      SET v_item = SUBSTRING(v_item, LOCATE('!', v_item) + 1), v_next = SUBSTRING_INDEX(v_item, '#', 1),
        v_expiry = LEAST(COALESCE(v_expiry, v_next), v_next);
    END WHILE;
    UPDATE named_locks_records SET version = v_version, next_expiry = v_expiry, entries = v_entries
      WHERE namespace = p_namespace AND record_key = v_key;
  END IF;
  IF RIGHT(p_edit, 2) <> '  ' THEN
    CALL named_locks_note(p_namespace, SUBSTRING_INDEX(SUBSTRING_INDEX(p_edit, ' ', -2), ' ', 1), v_key);
    CALL named_locks_note(p_namespace, SUBSTRING_INDEX(p_edit, ' ', -1), NULL);
  END IF;
  SET p_result = CONCAT('APPLIED ', v_version, ' ', v_entries);
END //

-- Applies a node's edits, or without a node those of a sweep. Takes and frees are made in one statement each, and those
-- that find their key locked, or otherwise than expected, join the other edits. A patient write waits a while for locked
-- keys.
DROP PROCEDURE IF EXISTS named_locks_apply //
CREATE PROCEDURE named_locks_apply(p_namespace VARBINARY(64), p_node VARBINARY(64), p_number BIGINT, p_patient BOOLEAN,
  p_takes LONGTEXT CHARACTER SET ascii, p_frees LONGTEXT CHARACTER SET ascii, p_edits LONGBLOB)
SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_stamp, v_early BIGINT DEFAULT -1;
  DECLARE v_draws BIGINT UNSIGNED;
  DECLARE v_numbered, v_missed BOOLEAN DEFAULT FALSE;
  DECLARE v_waits INT DEFAULT IF(p_patient, 100, 0);
  DECLARE v_reply, v_edit, v_result LONGBLOB;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  UPDATE named_locks_writers SET last_write = p_number WHERE namespace = p_namespace AND node = p_node AND last_write < p_number;
  SET v_numbered = ROW_COUNT(), v_now = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000;
  -- What the routine for the state finds, and the writer's lease, in one statement.
  SELECT CASE WHEN NOT COALESCE(server_id = @@server_id AND server_started = @lock_server_started, FALSE)
        THEN IF(p_node = '', 'PAUSED', 'NO_LEASE')
      WHEN p_node <> '' AND NOT COALESCE(own.revoked_at IS NULL AND own.expires_at > v_now, FALSE) THEN 'NO_LEASE'
      WHEN GREATEST(paused_until, COALESCE(lost.expires_at, 0)) > v_now THEN 'PAUSED'
      WHEN p_node = '' OR v_numbered THEN 'TAKEN' ELSE 'OLD_NUMBER' END
    INTO v_reply FROM named_locks_meta
    LEFT JOIN named_locks_leases lost ON lost.namespace = p_namespace AND lost.node = '.lost'
    LEFT JOIN named_locks_leases own ON own.namespace = p_namespace AND own.node = p_node WHERE id = 1;
  IF NOT v_reply <=> 'TAKEN' THEN
    ROLLBACK;
    SET p_edits = '';
  ELSEIF p_takes <> '' OR p_frees <> '' THEN
    BEGIN
      -- MariaDB does not wait for a locked key here. MySQL waits for up to a second.
      DECLARE EXIT HANDLER FOR 1205 BEGIN
        IF @@innodb_rollback_on_timeout THEN RESIGNAL; END IF;
        SET v_missed = TRUE;
      END;
      -- For one key, a plain statement takes less than half the time.
      IF p_frees <> '' AND LOCATE('/', p_frees) = 0 THEN
        /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
        DELETE FROM named_locks_records
          WHERE namespace = p_namespace AND record_key = UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(p_frees, ' ', 2), ' ', -1))
            AND format = 1 AND LOCATE(';', entries, 2) = 0
            AND LOCATE(CAST(SUBSTRING_INDEX(SUBSTRING_INDEX(p_frees, ' ', 4), ' ', -1) AS BINARY), entries) = 1;
        SET v_missed = ROW_COUNT() = 0;
      ELSEIF p_frees <> '' THEN
        /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
        DELETE FROM named_locks_records
          USING JSON_TABLE(CONCAT('["', REPLACE(p_frees, '/', '","'), '"]'),
            '$[*]' COLUMNS (line VARCHAR(6000) CHARACTER SET ascii PATH '$')) frees
          STRAIGHT_JOIN named_locks_records FORCE INDEX (PRIMARY)
            ON namespace = p_namespace AND record_key = UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 2), ' ', -1))
          WHERE format = 1 AND LOCATE(';', entries, 2) = 0
            AND LOCATE(CAST(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 4), ' ', -1) AS BINARY), entries) = 1;
        SET v_missed = ROW_COUNT() <= LENGTH(p_frees) - LENGTH(REPLACE(p_frees, '/', ''));
      END IF;
      IF p_takes <> '' THEN
        SET v_draws = UUID_SHORT();
        CALL named_locks_draw(v_stamp);
        IF LOCATE('/', p_takes) = 0 THEN
          /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
          INSERT INTO named_locks_records
            VALUES (p_namespace, UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(p_takes, ' ', 2), ' ', -1)), 1, v_stamp, NULL,
              REPLACE(SUBSTRING_INDEX(SUBSTRING_INDEX(p_takes, ' ', 5), ' ', -1), '#', CONCAT('#', v_stamp)))
            ON DUPLICATE KEY UPDATE format = format + LAST_INSERT_ID(0);
        ELSE
          /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
          INSERT INTO named_locks_records
            SELECT p_namespace, UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 2), ' ', -1)), 1, v_stamp, NULL,
              REPLACE(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 5), ' ', -1), '#', CONCAT('#', v_stamp))
            FROM JSON_TABLE(CONCAT('["', REPLACE(p_takes, '/', '","'), '"]'),
              '$[*]' COLUMNS (line VARCHAR(6000) CHARACTER SET ascii PATH '$')) takes
            ON DUPLICATE KEY UPDATE format = format + LAST_INSERT_ID(0);
        END IF;
        SET v_missed = v_missed OR LAST_INSERT_ID() = 0;
        -- The stamp was drawn before the keys were won, so it counts only if nobody has drawn since.
        IF UUID_SHORT() <> v_draws + 2 THEN
          SET v_early = v_stamp;
          CALL named_locks_draw(v_stamp);
          UPDATE JSON_TABLE(CONCAT('["', REPLACE(p_takes, '/', '","'), '"]'),
            '$[*]' COLUMNS (line VARCHAR(6000) CHARACTER SET ascii PATH '$')) takes
            STRAIGHT_JOIN named_locks_records FORCE INDEX (PRIMARY)
              ON namespace = p_namespace AND record_key = UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 2), ' ', -1))
            SET version = v_stamp, entries = REPLACE(entries, CONCAT('#', v_early), CONCAT('#', v_stamp)) WHERE version = v_early;
        END IF;
      END IF;
    END;
    SET v_reply = CONCAT('TAKEN ', v_stamp);
    IF v_missed AND (p_takes = '' OR p_frees = '') AND LOCATE('/', CONCAT(p_takes, p_frees)) = 0 THEN
      SET v_reply = CONCAT(v_reply, ' ', SUBSTRING_INDEX(CONCAT(p_takes, p_frees), ' ', 1)),
        p_edits = CONCAT(p_takes, p_frees, '/', p_edits), v_waits = 20;
    ELSEIF v_missed THEN
      SELECT CONCAT(v_reply, COALESCE(GROUP_CONCAT(' ', SUBSTRING_INDEX(line, ' ', 1) ORDER BY line SEPARATOR ''), '')),
          CONCAT(COALESCE(GROUP_CONCAT(line, '/' ORDER BY line SEPARATOR ''), ''), p_edits), 20
        INTO v_reply, p_edits, v_waits
        FROM JSON_TABLE(CONCAT('["', REPLACE(CONCAT_WS('/', NULLIF(p_takes, ''), NULLIF(p_frees, '')), '/', '","'), '"]'),
            '$[*]' COLUMNS (line VARCHAR(6000) CHARACTER SET ascii PATH '$')) sets
        LEFT JOIN named_locks_records FORCE INDEX (PRIMARY)
          ON namespace = p_namespace AND record_key = UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(line, ' ', 2), ' ', -1))
        WHERE IF(LOCATE('#', line), NOT version <=> v_stamp, version IS NOT NULL);
    END IF;
  END IF;
  WHILE p_edits <> '' AND LENGTH(v_reply) < @@max_allowed_packet / 2 DO
    SET v_edit = SUBSTRING_INDEX(p_edits, '/', 1), p_edits = SUBSTRING(p_edits, LENGTH(v_edit) + 2);
    CALL named_locks_edit(p_namespace, v_edit, v_waits, v_result);
    SET v_reply = CONCAT(v_reply, '/', v_result);
  END WHILE;
  COMMIT;
  SELECT v_reply;
END //

-- The write of revision 1.
DROP PROCEDURE IF EXISTS named_locks_write //
CREATE PROCEDURE named_locks_write(
  p_namespace VARBINARY(64), p_node VARBINARY(64), p_number BIGINT, p_patient BOOLEAN, p_edits LONGBLOB) SQL SECURITY INVOKER
  CALL named_locks_apply(p_namespace, p_node, p_number, p_patient, '', '', p_edits) //

INSERT IGNORE INTO named_locks_meta VALUES (1, 1, 0, NULL, NULL) //
REPLACE INTO named_locks_meta VALUES (2, 3, 0, NULL, NULL) //

DELIMITER ;
