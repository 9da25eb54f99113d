-- Applies changes, given as three arrays: table, key, and the value or NULL to delete the row.
WITH changes (name, key, value) AS (
    SELECT * FROM unnest($1::text[], $2::bytea[], $3::bytea[])
), deleted AS (
    DELETE FROM serene_rows AS r USING changes AS c
    WHERE c.value IS NULL AND r.name = c.name AND r.key = c.key
    RETURNING r.name, -1 AS growth
), stored AS (
    INSERT INTO serene_rows SELECT * FROM changes WHERE value IS NOT NULL
    ON CONFLICT (name, key) DO UPDATE SET value = excluded.value
    -- Only a row that was inserted, and not updated, has no xmax.
    RETURNING name, (xmax = 0)::int AS growth
)
INSERT INTO serene_tables AS t
SELECT name, sum(growth) FROM (TABLE deleted UNION ALL TABLE stored) AS counted
GROUP BY name HAVING sum(growth) <> 0
ON CONFLICT (name) DO UPDATE SET rows = t.rows + excluded.rows
