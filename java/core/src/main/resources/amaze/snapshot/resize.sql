-- Gives each segment of some files its length. dd writes nothing, so the files are sparse. The program gets only paths
-- that the server has made, and numbers.
COPY (
    SELECT path || CASE WHEN segment > 0 THEN '.' || segment ELSE '' END, current_setting('block_size'),
           greatest(0, least(each.blocks, :length - segment * each.blocks))
    FROM amaze_snapshot.grown, (SELECT setting::bigint AS blocks FROM pg_settings WHERE name = 'segment_size') AS each,
         generate_series(0, (grown.blocks - 1) / each.blocks) AS segment
    WHERE path = pg_relation_filepath(oid) AND :chosen
    -- The sort reads every size before the program changes one.
    ORDER BY path, segment
) TO PROGRAM 'while read -r file size blocks; do dd if=/dev/null of="$file" bs="$size" seek="$blocks" 2>/dev/null || exit; done'
