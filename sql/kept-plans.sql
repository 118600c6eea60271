-- The what-if plans that each role's last search of a tuning run has used, so that the next need not make them again.
-- "question" is a digest of all that the plan depends on. "plan" is the output of EXPLAIN without its literals,
-- compressed with zlib. The rows may be deleted at any time, and are of no use after a restore.
CREATE TABLE amaze.kept_plans (
    role_name text NOT NULL,
    question  text NOT NULL,
    plan      bytea NOT NULL,
    PRIMARY KEY (role_name, question)
);
SELECT pg_extension_config_dump('amaze.kept_plans', 'WHERE false');
