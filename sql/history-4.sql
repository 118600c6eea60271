-- From format 3 to format 4. Both the extension and "amaze init" run this file.
CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version, 4 AS revision;
