-- The statements that every dialect shares. A line "-- name: x" starts one, and {x} stands for the one of that name.
-- {list} is filled in by the caller.

-- name: version
SELECT schema_version FROM named_locks_meta WHERE id = 1

-- name: revision
SELECT COALESCE(MAX(schema_version), 1) FROM named_locks_meta WHERE id = 2

-- name: join
CALL named_locks_join(?, ?, ?, ?)

-- name: renew
CALL named_locks_renew(?, ?)

-- name: revoke
CALL named_locks_revoke(?)

-- name: write
CALL named_locks_apply(?, ?, ?, ?, ?, ?, ?)

-- name: leave
UPDATE named_locks_leases SET revoked_at = {now} WHERE namespace = ? AND node = ? AND revoked_at IS NULL

-- name: forget-node
DELETE FROM named_locks_leases WHERE namespace = ? AND node = ? AND revoked_at = ?

-- name: forget-notes
DELETE FROM {notes-by-id} WHERE id IN ({list})

-- name: columns
record_key, format, version, entries

-- name: read
SELECT {columns}, clock.now FROM (SELECT {now} AS now) clock
LEFT JOIN named_locks_records ON {in-namespace} AND record_key IN ({list})

-- name: peek
SELECT {columns}, 0 FROM named_locks_records WHERE {in-namespace} AND record_key IN ({list})

-- name: scan
SELECT {columns}, {now} FROM named_locks_records
WHERE {in-namespace} AND record_key >= ? AND record_key < ? ORDER BY record_key LIMIT ?

-- name: expired
SELECT {columns}, {now} FROM named_locks_records
WHERE namespace = ? AND next_expiry <= ? AND format = 1 ORDER BY next_expiry LIMIT ?

-- name: key-ahead
SELECT record_key FROM named_locks_records WHERE {in-namespace} AND record_key >= ? ORDER BY record_key LIMIT 1 OFFSET ?

-- name: containing
SELECT {columns}, {now} FROM named_locks_records
WHERE {in-namespace} AND record_key >= ? AND record_key < ? AND ({list}) ORDER BY record_key LIMIT ?

-- name: contains
POSITION(? IN entries) > 0

-- name: try-rights
SELECT id FROM named_locks_meta WHERE 1 = 0;
UPDATE named_locks_meta SET paused_until = paused_until WHERE 1 = 0;
INSERT INTO named_locks_records SELECT * FROM named_locks_records WHERE 1 = 0;
UPDATE named_locks_records SET version = version WHERE 1 = 0;
DELETE FROM named_locks_records WHERE 1 = 0;
INSERT INTO named_locks_leases SELECT * FROM named_locks_leases WHERE 1 = 0;
UPDATE named_locks_leases SET length = length WHERE 1 = 0;
DELETE FROM named_locks_leases WHERE 1 = 0;
INSERT INTO named_locks_writers SELECT * FROM named_locks_writers WHERE 1 = 0;
UPDATE named_locks_writers SET last_write = last_write WHERE 1 = 0;
DELETE FROM named_locks_writers WHERE 1 = 0;
INSERT INTO named_locks_notes SELECT * FROM named_locks_notes WHERE 1 = 0;
UPDATE named_locks_notes SET node = node WHERE 1 = 0;
DELETE FROM named_locks_notes WHERE 1 = 0;
CALL named_locks_renew('', '-');
CALL named_locks_revoke('');
CALL named_locks_apply('', '-', 0, TRUE, '', '', '');
{try-stamps}
