-- The tables of DiagnoseIT. An empty line ends a batch, so that VACUUM is in no transaction block.
CREATE TABLE "Parcels" (id int, "Stage" text, memo text);
INSERT INTO "Parcels" SELECT g, 'unsent', md5(g::text) FROM generate_series(1, 30000) g;
CREATE INDEX ON "Parcels" ("Stage");
CREATE TABLE rewritten (LIKE "Parcels" INCLUDING INDEXES);
CREATE TABLE unindexed (LIKE "Parcels");
INSERT INTO rewritten TABLE "Parcels";
INSERT INTO unindexed TABLE "Parcels";
CREATE TABLE accounts (id int PRIMARY KEY, credit int);
INSERT INTO accounts SELECT g, g FROM generate_series(1, 20000) g;
CREATE TABLE imports (batch int, account_id int);
INSERT INTO imports SELECT g % 2000, g FROM generate_series(1, 10000) g;
CREATE INDEX ON imports (batch);
CREATE TABLE addresses (city int, zip int, region int, color int, size int, shape int, account_id int);
INSERT INTO addresses
SELECT g % 20, g % 20, g % 20, g % 19, g % 23, g % 17, g % 20000 + 1 FROM generate_series(1, 60000) g;
CREATE TABLE members (id int PRIMARY KEY, email text, handle text, joined timestamptz, kind text, phone text, note text);
INSERT INTO members
SELECT g, 'Ann' || g || '@example.com', 'h' || g, timestamptz '2020-01-01' + g * interval '1 hour', 'Plain', 'p' || g, repeat('n', 50)
FROM generate_series(1, 20000) g;
CREATE INDEX ON members (email);
CREATE INDEX ON members (handle);
CREATE INDEX ON members (joined);
CREATE INDEX ON members (kind);
CREATE TABLE holes (id int, amount int, note text);
INSERT INTO holes SELECT g, g, repeat('n', 100) FROM generate_series(1, 20000) g;
CREATE TABLE emptied AS TABLE holes;
CREATE TABLE roomy WITH (fillfactor = 20) AS SELECT * FROM holes LIMIT 4000;
DELETE FROM holes WHERE id % 10 <> 0;
DELETE FROM emptied WHERE id > 2000;
CREATE TABLE tokens (token text, id int);
INSERT INTO tokens SELECT md5(g::text) || md5(g::text), g FROM generate_series(1, 30000) g;
CREATE INDEX tokens_token ON tokens (token);
DELETE FROM tokens WHERE id % 10 <> 0;
CREATE TABLE letters (token text, id int, body text);
INSERT INTO letters SELECT md5(g::text), g, repeat('n', CASE WHEN g <= 2000 THEN 800 ELSE 0 END) FROM generate_series(1, 30000) g;
CREATE INDEX ON letters (token);
DELETE FROM letters WHERE id > 2000;
CREATE TABLE outbox AS SELECT md5(g::text) AS token, g AS id, repeat('n', 80) AS body FROM generate_series(1, 30000) g;
CREATE INDEX ON outbox (token);
DELETE FROM outbox WHERE id > 2000;
CREATE TABLE visits (page int, at int, note text);
INSERT INTO visits SELECT g % 100, g, repeat('n', 200) FROM generate_series(1, 15000) g;
CREATE INDEX ON visits (page, at);
CREATE TABLE vacuumed (LIKE visits INCLUDING INDEXES);
CREATE TABLE touched (LIKE visits INCLUDING INDEXES) WITH (fillfactor = 90);
INSERT INTO vacuumed TABLE visits;
INSERT INTO touched TABLE visits;
CREATE TABLE readings (day int, sensor int, note text) PARTITION BY LIST (day);
CREATE TABLE readings_0 PARTITION OF readings FOR VALUES IN (0);
CREATE TABLE readings_1 PARTITION OF readings FOR VALUES IN (1);
INSERT INTO readings SELECT g % 2, g, repeat('n', 50) FROM generate_series(1, 20000) g;
CREATE TABLE ledger AS SELECT g AS amount FROM generate_series(1, 1000) g;
CREATE TABLE shops (id int PRIMARY KEY);
INSERT INTO shops SELECT generate_series(1, 500);
CREATE TABLE brands (id int PRIMARY KEY);
INSERT INTO brands TABLE shops;
CREATE TABLE sales (shop_id int REFERENCES shops, brand_id int REFERENCES brands, note text);
INSERT INTO sales SELECT 401 + g % 100, 401 + g % 100, repeat('n', 50) FROM generate_series(1, 10000) g;
CREATE INDEX ON sales (brand_id);

VACUUM "Parcels", rewritten, unindexed, accounts, imports, addresses, members, holes, tokens, letters, outbox, vacuumed, touched, sales

ANALYZE

UPDATE "Parcels" SET "Stage" = 'sent' WHERE id % 1000 <> 0;
UPDATE unindexed SET "Stage" = 'sent' WHERE id % 1000 <> 0;
UPDATE rewritten SET memo = upper(memo);
UPDATE touched SET note = upper(note) WHERE at % 10 = 0;
INSERT INTO imports SELECT 5000, g FROM generate_series(1, 10000) g;

VACUUM "Parcels", rewritten, unindexed
