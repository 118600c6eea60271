SELECT setseed(0.5);

-- A number from 1 to n. With a power above 1 the low ones are far more common.
CREATE FUNCTION pg_temp.skewed(n float8, power float8) RETURNS integer
LANGUAGE sql AS 'SELECT 1 + floor(n * random() ^ power)::integer';

-- The same for the same seed, from 0 to n - 1.
CREATE FUNCTION pg_temp.hashed(seed bigint, n integer) RETURNS integer
LANGUAGE sql AS 'SELECT (abs(hashint8(seed)::bigint) % n)::integer';

-- Mostly the given value, and otherwise any from 0 to n - 1.
CREATE FUNCTION pg_temp.mostly(value integer, n integer) RETURNS integer
LANGUAGE sql AS 'SELECT CASE WHEN random() < 0.9 THEN value % n ELSE floor(random() * n)::integer END';
