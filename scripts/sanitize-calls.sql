\set size random(1, 13000)
SELECT with_values(:size / 10);
CALL with_text(:size);
CALL canceled(:size);
CALL what_if(:size);
CALL hide(:size);
\if :size % 10 = 0
SELECT amaze.sampled_statements()::json, amaze.sampled_calls(0, 0)::json;
\elif :size % 200 = 1
SELECT pg_stat_statements_reset();
\endif
