-- The paths of up to three keys that documents have, those first that most of them have.
SELECT coalesce(json_agg(json_build_object('keys', keys, 'object', object) ORDER BY rows DESC, keys), '[]')
FROM (
    WITH RECURSIVE member (keys, value) AS (
        SELECT '{}'::text[], v FROM (SELECT v FROM sample WHERE v IS NOT NULL LIMIT 500) AS few
        UNION ALL
        SELECT keys || below.key, below.value
        FROM member, jsonb_each(CASE WHEN jsonb_typeof(member.value) = 'object' THEN member.value END) AS below
        WHERE cardinality(keys) < 3
    )
    SELECT keys, jsonb_typeof(value) = 'object' AS object, count(*) AS rows
    FROM member WHERE keys <> '{}' GROUP BY 1, 2 ORDER BY 3 DESC, 1 LIMIT 200
) AS paths
