-- What format 4 changes in the statements' texts.
-- Texts with one shape differ only in their values and in the lengths of their lists. "repeats" is
-- that length, or NULL for a row that stands for all lengths. A row without a shape is from format 3,
-- and the next reading of pg_stat_statements normalises its text.
ALTER TABLE amaze.traffic_statements ADD shape text, ADD repeats integer;
