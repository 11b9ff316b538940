CREATE TABLE IF NOT EXISTS breaks (
    document VARCHAR(512) NOT NULL,
    holder VARCHAR(512) NOT NULL,
    broken_by VARCHAR(512) NOT NULL
) /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */
