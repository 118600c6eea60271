-- The name of each index that amaze_unused() must list starts with the kind of its row.
CREATE TABLE equal (id int PRIMARY KEY, a int, b int, c text, d int, e int, f int, g int);
CREATE INDEX duplicate_of_key ON equal (id);
CREATE UNIQUE INDEX duplicate_unique_of_key ON equal (id);
CREATE INDEX first_of_three ON equal (a);
CREATE INDEX duplicate_second ON equal (a) WITH (fillfactor = 95);
CREATE INDEX duplicate_backward ON equal (a DESC);
CREATE INDEX first_expression ON equal (lower(c)) WHERE b > 0;
CREATE INDEX duplicate_expression ON equal (LOWER( c )) WHERE (b>0);
CREATE UNIQUE INDEX first_unique ON equal (d);
CREATE UNIQUE INDEX duplicate_unique ON equal (d);
ALTER TABLE equal ADD UNIQUE (e) DEFERRABLE;
CREATE UNIQUE INDEX for_on_conflict ON equal (e);
CREATE UNIQUE INDEX unique_prefix ON equal (f);
CREATE UNIQUE INDEX unique_wider ON equal (f, g);

CREATE TABLE different (a int, b int, c text);
CREATE INDEX unused_plain ON different (c);
CREATE INDEX unused_pattern ON different (c text_pattern_ops);
CREATE INDEX unused_collation ON different (c COLLATE "POSIX");
CREATE INDEX unused_hash ON different USING hash (c);
CREATE INDEX unused_partial ON different (c) WHERE a > 0;
CREATE INDEX unused_other_partial ON different (c) WHERE a > 1;
CREATE INDEX unused_nulls_first ON different (c NULLS FIRST);
CREATE INDEX unused_lower ON different (lower(c));
CREATE INDEX unused_upper ON different (upper(c));
CREATE INDEX unused_same_way ON different (a, b);
CREATE INDEX unused_mixed_ways ON different (a, b DESC);
CREATE INDEX unused_swapped ON different (b, a);
CREATE INDEX unused_covering ON different (a) INCLUDE (c);
CREATE INDEX unused_brin ON different USING brin (a);
CREATE INDEX unused_fine_brin ON different USING brin (a) WITH (pages_per_range = 4);
CREATE INDEX unused_wide_brin ON different USING brin (a, b);

CREATE SCHEMA "Sales.EU";
CREATE TABLE "Sales.EU"."Order" (a int, b int, c int);
CREATE INDEX wide ON "Sales.EU"."Order" (a, b, c);
CREATE INDEX "redundant_""Ä" ON "Sales.EU"."Order" (a);
CREATE INDEX redundant_backward ON "Sales.EU"."Order" (a DESC, b DESC);
CREATE INDEX U&"redundant_two\000Alines" ON "Sales.EU"."Order" (a) INCLUDE (c);

CREATE TABLE needed (a int NOT NULL, b int, c int, d int, span int4range, EXCLUDE USING gist (span WITH &&));
CREATE UNIQUE INDEX duplicate_of_identity ON needed (a);
CREATE UNIQUE INDEX replica_identity ON needed (a);
ALTER TABLE needed REPLICA IDENTITY USING INDEX replica_identity;
CREATE INDEX clustered ON needed (b);
ALTER TABLE needed CLUSTER ON clustered;
CREATE UNIQUE INDEX referenced ON needed (c);
ALTER TABLE needed ADD UNIQUE (c);
CREATE INDEX in_a_view ON needed (d);
CREATE VIEW size_of_it AS SELECT pg_relation_size('in_a_view');

CREATE TABLE child (c int REFERENCES needed (c), id int REFERENCES equal, x int, y int);
CREATE INDEX supports_key ON child (c, x);
CREATE INDEX unused_second_support ON child (c, y);
CREATE INDEX supports_key_in_part ON child (id) WHERE id IS NOT NULL;
CREATE INDEX unused_no_support ON child (id) WHERE x > 0;
INSERT INTO child SELECT NULL, NULL, 1, g FROM generate_series(1, 2000) g;

CREATE TABLE events (day int, a int, b int, c int) PARTITION BY RANGE (day);
CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10);
CREATE TABLE late PARTITION OF events FOR VALUES FROM (10) TO (20) PARTITION BY RANGE (day);
CREATE TABLE latest PARTITION OF late DEFAULT;
CREATE INDEX unused_parent ON events (a);
CREATE INDEX scanned_in_one_partition ON events (b);
CREATE INDEX duplicate_in_partition ON early (b);
CREATE INDEX half_done ON ONLY events (c);
CREATE INDEX attached ON early (c);
ALTER INDEX half_done ATTACH PARTITION attached;
CREATE INDEX invalid_parent ON ONLY events (day);

CREATE TABLE of_extension (a int);
CREATE INDEX extensions_own ON of_extension (a);
ALTER EXTENSION hypopg ADD TABLE of_extension;
CREATE INDEX in_history ON amaze.runs (role_name);

CREATE TABLE repeated AS SELECT 1 AS a, g AS b FROM generate_series(1, 2) g;
CREATE UNIQUE INDEX still_enforced ON repeated (b);
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'still_enforced'::regclass;
