-- PostgreSQL's part of statements.sql.

-- name: now
floor(date_part('epoch', statement_timestamp()) * 1000)::bigint

-- name: in-namespace
(namespace, lap) = (SELECT * FROM (SELECT ?::text AS space) asked, named_locks_lap(space))

-- In place of the shared one.
-- name: read
SELECT * FROM named_locks_read(?, ARRAY[{list}])

-- In place of the shared one.
-- name: peek
{read}

-- In place of the shared one.
-- name: scan
SELECT record_key, format, version, entries, {now} FROM named_locks_page(?, ?, ?, ?) ORDER BY record_key

-- In place of the shared one.
-- name: key-ahead
SELECT record_key FROM (SELECT ?::text AS space, ?::bytea AS first_key, ?::integer AS ahead) asked,
  named_locks_page(space, first_key, decode('ff', 'hex'), ahead + 1) WITH ORDINALITY WHERE ordinality > ahead

-- name: delete-lone
DELETE FROM named_locks_records WHERE ctid = ANY (ARRAY(
  SELECT ctid FROM named_locks_records
  WHERE {in-namespace} AND record_key >= ? AND record_key < ? AND ({list}) AND format = 1 AND strpos(substr(entries, 2), ';') = 0
  LIMIT ? FOR UPDATE SKIP LOCKED))

-- name: read-only
SELECT current_setting('transaction_read_only')

-- Setting the counter takes a right of its own, which only setting it would try: without it this divides by zero.
-- name: try-stamps
SELECT nextval('named_locks_stamps') / has_sequence_privilege('named_locks_stamps', 'UPDATE')::integer

-- name: notes-by-id
named_locks_notes

-- name: listen
LISTEN {list}

-- name: notify
SELECT pg_notify(?, '')::text

-- The schemas on the search path that have the tables; if none has, the one in which they would be created.
-- name: schemas
WITH found AS (
  SELECT name FROM unnest(current_schemas(false)) name WHERE to_regclass(quote_ident(name) || '.named_locks_meta') IS NOT NULL)
SELECT quote_ident(name) FROM found
UNION ALL SELECT quote_ident(current_schema()) WHERE current_schema() IS NOT NULL AND NOT EXISTS (SELECT FROM found)
