-- The latest trial of each index. Those of the latest run come first, and among them those that have not passed.
SELECT *
FROM (SELECT DISTINCT ON (table_name, index_name) *
      FROM amaze.journal
      WHERE NOT is_step AND action IN ('proved', 'untried', 'rejected')
      ORDER BY table_name, index_name, entry_id DESC) AS latest
ORDER BY run_id DESC, action = 'proved', entry_id
LIMIT 1000
