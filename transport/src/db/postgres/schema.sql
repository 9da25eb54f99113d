-- Every table of the store, as ordered bytes.
CREATE TABLE IF NOT EXISTS serene_rows (
    name text COLLATE "C",
    key bytea,
    value bytea NOT NULL,
    PRIMARY KEY (name, key)
) WITH (fillfactor = 80); -- Room on its own page lets a row be rewritten without its index.

-- Large values are compressed already.
ALTER TABLE serene_rows ALTER value SET STORAGE EXTERNAL;

-- How many rows each table has, which would otherwise take a scan.
CREATE TABLE IF NOT EXISTS serene_tables (
    name text COLLATE "C" PRIMARY KEY,
    rows bigint NOT NULL
);

-- The keys that the latest commits changed, by which each node keeps its cache true.
CREATE TABLE IF NOT EXISTS serene_commits (
    number bigint PRIMARY KEY,
    changed bytea NOT NULL
);
