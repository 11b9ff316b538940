-- MariaDB's and MySQL's part of statements.sql.

-- name: in-namespace
namespace = ?

-- name: now
TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000

-- name: read-only
SELECT @@read_only

-- name: try-stamps
CALL named_locks_draw(@lock_stamp)

-- Left to itself, InnoDB would read all of a small table, and wait for the rows of a write in flight.
-- name: notes-by-id
named_locks_notes USING named_locks_notes FORCE INDEX (PRIMARY)

-- name: delete-lone
DELETE FROM named_locks_records USING (
  SELECT namespace AS space, record_key AS lone_key FROM named_locks_records
  WHERE namespace = ? AND record_key >= ? AND record_key < ? AND ({list}) AND format = 1 AND LOCATE(';', entries, 2) = 0
  LIMIT ? FOR UPDATE SKIP LOCKED) lone
STRAIGHT_JOIN named_locks_records FORCE INDEX (PRIMARY) ON namespace = lone.space AND record_key = lone.lone_key

-- name: session
SET SESSION innodb_lock_wait_timeout = 1, lock_wait_timeout = 5, group_concat_max_len = 16777216, sql_safe_updates = 0

-- name: seconds
SELECT UNIX_TIMESTAMP()

-- name: uptime
SHOW GLOBAL STATUS LIKE 'Uptime'

-- name: set-started
SET @lock_server_started = ?

-- name: many-primaries
SHOW GLOBAL VARIABLES WHERE (Variable_name = 'wsrep_on' AND Value = 'ON')
  OR (Variable_name = 'group_replication_single_primary_mode' AND Value = 'OFF')

-- name: logs-statements
SELECT 1 FROM DUAL WHERE @@log_bin AND @@sql_log_bin AND @@binlog_format = 'STATEMENT'

-- name: schemas
SELECT DATABASE()

-- name: lock-schema
SELECT GET_LOCK('named-locks-schema', 25)

-- name: unlock-schema
DO RELEASE_LOCK('named-locks-schema')
