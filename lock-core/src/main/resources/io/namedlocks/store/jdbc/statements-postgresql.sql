-- PostgreSQL's part of statements.sql.

-- name: now
floor(date_part('epoch', statement_timestamp()) * 1000)::bigint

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
