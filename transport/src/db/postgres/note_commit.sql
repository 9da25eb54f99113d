-- Numbers this commit, notes the keys that it changed, and forgets the oldest such note.
WITH this AS (
    SELECT coalesce(max(number), 0) + 1 AS number FROM serene_commits
), forgotten AS (
    DELETE FROM serene_commits WHERE number = (SELECT number - 256 FROM this)
)
INSERT INTO serene_commits SELECT number, $1 FROM this
