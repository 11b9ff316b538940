-- PostgreSQL's part of statements.sql.

-- name: now
floor(date_part('epoch', statement_timestamp()) * 1000)::bigint

-- In place of the shared one.
-- name: scan
SELECT record_key, format, version, entries, {now} FROM named_locks_page(?, ?, ?, ?) ORDER BY record_key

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
