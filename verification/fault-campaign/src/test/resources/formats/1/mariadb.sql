/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_leases` (
  `namespace` varbinary(64) NOT NULL,
  `node` varbinary(64) NOT NULL,
  `length` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  `revoked_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`namespace`,`node`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `named_locks_leases` VALUES
(0x63616D706169676E,0x33636E3474363031776437356D,2000,1798780702698,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_meta` (
  `id` smallint(6) NOT NULL,
  `schema_version` int(11) NOT NULL,
  `paused_until` bigint(20) NOT NULL,
  `server_id` bigint(20) DEFAULT NULL,
  `server_started` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `named_locks_meta` VALUES
(1,1,0,1,1798780699);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_notes` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `namespace` varbinary(64) NOT NULL,
  `node` varbinary(64) NOT NULL,
  `record_key` varbinary(2100) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `by_node` (`namespace`,`node`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_records` (
  `namespace` varbinary(64) NOT NULL,
  `record_key` varbinary(2100) NOT NULL,
  `format` smallint(6) NOT NULL,
  `version` bigint(20) NOT NULL,
  `next_expiry` bigint(20) DEFAULT NULL,
  `entries` longblob NOT NULL,
  PRIMARY KEY (`namespace`,`record_key`),
  KEY `by_expiry` (`next_expiry`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `named_locks_records` VALUES
(0x63616D706169676E,0x643A636F6E74726163743A37,1,4000000000000001,NULL,0x3B35323938633565652D383831662D343339332D623439632D393063376261333733663636402D2C3023343030303030303030303030303030313A314C4F434B2E64666663643237312D386165372D343264312D616562352D3363623939363661363136622E313739383738303730303738312E302E302E595778705932552E75656D5F4471772E675A575270644739796377),
(0x63616D706169676E,0x643A636F6E74726163743A38,1,4000000000000002,4952380700794,0x3B36633636653538342D396666392D343232352D626136652D396331633134356538383339402D2C30213439353233383037303037393423343030303030303030303030303030323A314C4F434B2E63386665393466642D653433322D346233612D626264632D6663333630666533313065632E313739383738303730303739342E333135333630303030303030302E343935323338303730303739342E595778705932552E7559577870593255),
(0x63616D706169676E,0x6C3A2D6C65616465723A6368696566,1,4000000000000007,NULL,0x3B33636E3474363031776437356D5F344033636E3474363031776437356D2C3023343030303030303030303030303030373A31586D79636A6C336E632E6232786B4C5735765A47552E593246755A476C6B5958526C),
(0x63616D706169676E,0x6C3A64726166743A3432,1,4000000000000008,NULL,0x3B33636E3474363031776437356D5F334033636E3474363031776437356D2C3023343030303030303030303030303030363A31586D79636A6C336E372E6232786B4C5735765A47552E64334A70644756793B33636E3474363031776437356D5F354033636E3474363031776437356D2C3123343030303030303030303030303030383A31536D79636A6C336E642E6232786B4C5735765A47552E636D56685A475679),
(0x63616D706169676E,0x723A63656E737573,1,4000000000000005,4799020760831,0x3B65313665623962652D663438662D346336332D626231352D383937366436643566366665402D2C30213437393930323037363038333123343030303030303030303030303030353A312E6232786B4C5735765A47552E313537373833363830303030302E302E302E313739383738303730303831372E313739383738303730303833312E313739383738303730303833312E31353737383336383030303030);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_stamps` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=4000000000000009 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `named_locks_writers` (
  `namespace` varbinary(64) NOT NULL,
  `node` varbinary(64) NOT NULL,
  `last_write` bigint(20) NOT NULL,
  PRIMARY KEY (`namespace`,`node`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `named_locks_writers` VALUES
(0x63616D706169676E,0x33636E3474363031776437356D,11);
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_draw`(OUT p_stamp BIGINT)
    SQL SECURITY INVOKER
BEGIN
  INSERT INTO named_locks_stamps VALUES (NULL);
  SET p_stamp = LAST_INSERT_ID();
  DELETE FROM named_locks_stamps WHERE id = p_stamp;
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_edit`(p_namespace VARBINARY(64), p_edit LONGBLOB, INOUT p_waits INT, OUT p_result LONGBLOB)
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
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_join`(p_namespace VARBINARY(64), p_node VARBINARY(64), p_length BIGINT, p_unused TEXT)
    SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_server, v_longest, v_stamp BIGINT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  SELECT server_id INTO v_server FROM named_locks_meta WHERE id = 1 FOR UPDATE;
  CALL named_locks_state(v_now, v_pause);
  IF v_pause IS NULL THEN
    SELECT GREATEST(COALESCE(MAX(length), 0), p_length) INTO v_longest FROM named_locks_leases;
    UPDATE named_locks_meta SET server_id = @@server_id, server_started = @lock_server_started,
      paused_until = GREATEST(paused_until, CASE WHEN v_server IS NULL THEN 0
        WHEN v_server = @@server_id THEN LEAST(v_now, (@lock_server_started + 1) * 1000) + v_longest
        ELSE v_now + v_longest END)
      WHERE id = 1;
    UPDATE named_locks_leases SET revoked_at = v_now WHERE revoked_at IS NULL;
    CALL named_locks_state(v_now, v_pause);
  END IF;
  CALL named_locks_draw(v_stamp);
  IF v_stamp < v_now * 1000 THEN
    INSERT IGNORE INTO named_locks_stamps VALUES (v_now * 1000);
    DELETE FROM named_locks_stamps WHERE id = v_now * 1000;
  END IF;
  INSERT INTO named_locks_leases VALUES (p_namespace, p_node, p_length, v_now + p_length, NULL);
  INSERT INTO named_locks_writers VALUES (p_namespace, p_node, -1);
  COMMIT;
  SELECT CONCAT(v_pause);
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_note`(p_namespace VARBINARY(64), p_nodes LONGBLOB, p_key VARBINARY(2100))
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
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_renew`(p_namespace VARBINARY(64), p_node VARBINARY(64))
    SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_expires_at BIGINT;
  DECLARE v_reply LONGBLOB DEFAULT 'ENDED';
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  SELECT MAX(expires_at) INTO v_expires_at FROM named_locks_leases
    WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL FOR UPDATE;
  CALL named_locks_state(v_now, v_pause);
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
  ELSE
    UPDATE named_locks_leases SET revoked_at = v_now WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL;
  END IF;
  COMMIT;
  SELECT v_reply;
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_revoke`(p_namespace VARBINARY(64))
    SQL SECURITY INVOKER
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
  CALL named_locks_state(v_now, v_pause);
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
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_state`(OUT p_now BIGINT, OUT p_pause BIGINT)
    SQL SECURITY INVOKER
BEGIN
  SET p_now = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000;
  SELECT IF(server_id = @@server_id AND server_started = @lock_server_started, GREATEST(0, paused_until - p_now), NULL)
    INTO p_pause FROM named_locks_meta WHERE id = 1;
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_win`(p_namespace VARBINARY(64), p_key VARBINARY(2100), p_create BOOLEAN,
  INOUT p_waits INT, OUT p_format INT, OUT p_version BIGINT, OUT p_entries LONGBLOB)
    SQL SECURITY INVOKER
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
      INSERT INTO named_locks_records VALUES (p_namespace, p_key, 1, 0, NULL, '') ON DUPLICATE KEY UPDATE format = format;
    ELSE
      SET p_format = 1, p_version = 0, p_entries = '';
      LEAVE winning;
    END IF;
  END LOOP;
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`127.0.0.1` PROCEDURE `named_locks_write`(
  p_namespace VARBINARY(64), p_node VARBINARY(64), p_number BIGINT, p_patient BOOLEAN, p_edits LONGBLOB)
    SQL SECURITY INVOKER
BEGIN
  DECLARE v_now, v_pause, v_last_write, v_leased BIGINT;
  DECLARE v_waits INT DEFAULT IF(p_patient, 100, 0);
  DECLARE v_reply, v_edit, v_result LONGBLOB;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  START TRANSACTION;
  SELECT MAX(last_write) INTO v_last_write FROM named_locks_writers WHERE namespace = p_namespace AND node = p_node FOR UPDATE;
  CALL named_locks_state(v_now, v_pause);
  SELECT COUNT(*) INTO v_leased FROM named_locks_leases
    WHERE namespace = p_namespace AND node = p_node AND revoked_at IS NULL AND expires_at > v_now;
  SET v_reply = CASE WHEN p_node = '' THEN IF(v_pause = 0, 'TAKEN', 'PAUSED')
    WHEN v_pause IS NULL OR v_last_write IS NULL OR NOT v_leased THEN 'NO_LEASE'
    WHEN v_pause > 0 THEN 'PAUSED' WHEN v_last_write >= p_number THEN 'OLD_NUMBER' ELSE 'TAKEN' END;
  IF v_reply = 'TAKEN' THEN
    UPDATE named_locks_writers SET last_write = p_number WHERE namespace = p_namespace AND node = p_node;
    WHILE p_edits <> '' AND LENGTH(v_reply) < @@max_allowed_packet / 2 DO
      SET v_edit = SUBSTRING_INDEX(p_edits, '/', 1), p_edits = SUBSTRING(p_edits, LENGTH(v_edit) + 2);
      CALL named_locks_edit(p_namespace, v_edit, v_waits, v_result);
      SET v_reply = CONCAT(v_reply, '/', v_result);
    END WHILE;
  END IF;
  COMMIT;
  SELECT v_reply;
END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
