-- One of each kind of object. Every value that must stay on the server has "secret" or 7654 in it.
CREATE EXTENSION pg_trgm;
CREATE EXTENSION citext;
CREATE SCHEMA "Odd schema";
CREATE TYPE phase AS ENUM ('new', 'paid', 'sent');
CREATE DOMAIN quantity AS integer CHECK (VALUE > 0);
CREATE TYPE place AS (town text, zip integer);
CREATE COLLATION bytewise (locale = 'C');
CREATE FUNCTION domain_of(text) RETURNS text LANGUAGE sql IMMUTABLE AS $$ SELECT split_part($1, '@', 2) -- secret comment
$$;
CREATE FUNCTION api_key(salt text DEFAULT 'secret salt') RETURNS text LANGUAGE sql IMMUTABLE RETURN 'secret key';
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE DEBUG 'secret body'; RETURN NEW; END $$;

CREATE TABLE customers (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, dropped integer, email citext NOT NULL, name text COLLATE bytewise,
    country char(12) DEFAULT 'secret land', town varchar(30), salary numeric(12, 2), born date, token uuid, address inet,
    tags text[], profile jsonb, about tsvector, stay tsrange, photo bytea, home place, pause interval, score float8);
ALTER TABLE customers DROP dropped;
COMMENT ON TABLE customers IS 'secret remark';
INSERT INTO customers (email, name, country, town, salary, born, token, address, tags, profile, about, stay, photo, home, pause, score)
SELECT 'secret' || g || '@secret' || g % 7, 'secret ' || md5(g::text), 'secret' || g % 20, 'secret town ' || g % 40,
       76540000 + g % 900 + 0.25, date '7654-01-01' + g % 300, overlay(md5(g::text) PLACING '76547654' FROM 1)::uuid,
       ('7654:7654::' || g % 999)::inet, ARRAY['secret' || g % 30, 'secret tag'],
       jsonb_build_object('secret', 76540000 + g % 50, 'plan', 'secret' || g % 3), ('secret' || g % 60 || ' secrets')::tsvector,
       tsrange(timestamp '7654-01-01' + g % 300 * interval '1 day', timestamp '7654-01-05' + g % 300 * interval '1 day'),
       convert_to('secret' || g % 5, 'UTF8'), ROW('secret', 76540000 + g % 5)::place, (76540 + g % 9) * interval '1 day',
       76540000 + g / 3.0
FROM generate_series(1, 6000) AS g;
CREATE INDEX customers_domain ON customers (domain_of(email::text));
CREATE INDEX ON customers USING gin (name gin_trgm_ops);
CREATE INDEX ON customers USING gist (stay);
CREATE STATISTICS customers_places ON country, town FROM customers;
CREATE STATISTICS customers_letters ON (lower(town)) FROM customers;

CREATE TABLE orders (
    id bigserial PRIMARY KEY, customer_id integer REFERENCES customers, phase phase, amount quantity, state text,
    placed timestamptz, note text, doubled integer GENERATED ALWAYS AS (amount * 2) STORED);
ALTER SEQUENCE orders_id_seq RESTART 76540001;
INSERT INTO orders (customer_id, phase, amount, state, placed, note)
SELECT CASE WHEN g % 3 = 0 THEN 42 ELSE 1 + g * 7 % 6000 END, CASE WHEN g % 100 = 0 THEN 'new' ELSE 'sent' END::phase,
       76540000 + g % 10, CASE WHEN g % 200 = 0 THEN 'open' WHEN g % 200 = 1 THEN 'secret rare' ELSE 'secret usual' END,
       timestamptz '7654-01-01 00:00+00' + g * interval '10 minutes', repeat('secret ', 10)
FROM generate_series(1, 24000) AS g;
CREATE INDEX orders_open ON orders (placed) WHERE state = 'open';
CREATE INDEX orders_state ON orders (state);
CREATE INDEX orders_placed ON orders (placed);
CREATE TRIGGER audited BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION audit('secret argument');

CREATE TABLE "Odd schema"."it's events" (day date NOT NULL, kind integer CHECK (kind >= 0), payload text, PRIMARY KEY (day, kind))
PARTITION BY RANGE (day);
CREATE TABLE "Odd schema".early PARTITION OF "Odd schema"."it's events" FOR VALUES FROM ('2001-01-01') TO ('2011-01-01');
CREATE TABLE "Odd schema".late PARTITION OF "Odd schema"."it's events" FOR VALUES FROM ('2011-01-01') TO (MAXVALUE);
INSERT INTO "Odd schema"."it's events" SELECT date '2008-01-01' + g % 2000, g, 'secret' || g FROM generate_series(1, 12000) AS g;

CREATE VIEW new_orders AS SELECT o.*, c.town FROM orders o JOIN customers c ON c.id = customer_id WHERE phase = 'new';
CREATE MATERIALIZED VIEW totals AS SELECT customer_id, sum(amount) AS total FROM orders GROUP BY 1;
CREATE UNIQUE INDEX ON totals (customer_id);

CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER partner FOREIGN DATA WRAPPER nowhere OPTIONS (host 'secret host');
CREATE USER MAPPING FOR PUBLIC SERVER partner OPTIONS (password 'secret password');
