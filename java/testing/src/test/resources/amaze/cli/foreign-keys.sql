-- Accounts 1 to 100 can be deleted: only keys that cascade or set null refer to them.
CREATE EXTENSION citext;
CREATE TABLE accounts (id int PRIMARY KEY, code citext UNIQUE, region int, name text, UNIQUE (region, id));
INSERT INTO accounts SELECT g, 'code' || g, g % 3, 'name' FROM generate_series(1, 200) g;

CREATE TABLE invoices AS SELECT g AS id, 1 + g % 100 AS account_id FROM generate_series(1, 500) g;
CREATE INDEX ON invoices (account_id);
ALTER TABLE invoices ADD PRIMARY KEY (id), ADD FOREIGN KEY (account_id) REFERENCES accounts ON DELETE CASCADE;

CREATE TABLE lines AS SELECT g AS id, 1 + g % 500 AS invoice_id FROM generate_series(1, 10000) g;
ALTER TABLE lines ADD FOREIGN KEY (invoice_id) REFERENCES invoices ON DELETE CASCADE;

CREATE TABLE "Notes */" AS SELECT g AS id, 1 + g % 100 AS "accountId" FROM generate_series(1, 20000) g;
ALTER TABLE "Notes */" ADD FOREIGN KEY ("accountId") REFERENCES accounts ON DELETE SET NULL;

CREATE TABLE visits (id int, account_id int) PARTITION BY HASH (id);
CREATE TABLE visits_0 PARTITION OF visits FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE visits_1 PARTITION OF visits FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO visits SELECT g, CASE WHEN g % 10 = 0 THEN 101 + g / 10 % 50 END FROM generate_series(1, 20000) g;
ALTER TABLE visits ADD FOREIGN KEY (account_id) REFERENCES accounts;

CREATE TABLE seats AS SELECT (101 + g % 50) % 3 AS region, 101 + g % 50 AS account_id, repeat('x', 60) AS note
FROM generate_series(1, 10000) g;
ALTER TABLE seats ADD FOREIGN KEY (region, account_id) REFERENCES accounts (region, id) ON DELETE RESTRICT;

CREATE TABLE audits AS SELECT g AS id, CASE WHEN g % 10 = 0 THEN 101 + g / 10 % 50 END AS account_id
FROM generate_series(1, 20000) g;
ALTER TABLE audits ADD FOREIGN KEY (account_id) REFERENCES accounts DEFERRABLE INITIALLY DEFERRED;

CREATE TABLE coupons AS SELECT g AS id, ('code' || 1 + g % 200)::citext AS code FROM generate_series(1, 10000) g;
ALTER TABLE coupons ADD FOREIGN KEY (code) REFERENCES accounts (code) ON UPDATE CASCADE ON DELETE CASCADE;

ANALYZE
