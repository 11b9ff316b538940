-- Only MariaDB and MySQL read the comment in the last column. Their plain TEXT ends at 64 kB.
CREATE TABLE IF NOT EXISTS drafts (
    id BIGINT PRIMARY KEY,
    version BIGINT NOT NULL,
    notified_version BIGINT DEFAULT 0 NOT NULL,
    content TEXT /*! (1000000) CHARACTER SET utf8mb4 */ NOT NULL
)
