-- Vehicles, drivers and firmware come and go, so that most values belong to one stretch of time.
CREATE TABLE depots AS
SELECT id, 'depot ' || id AS name, 'zone ' || id / 10 AS zone, pg_temp.skewed(400, 2) AS capacity
FROM generate_series(1, 120) id;

CREATE TABLE vehicles AS
SELECT id, pg_temp.skewed(120, 2) AS depot_id, md5(id::text) AS plate, 'model ' || pg_temp.mostly((id / :size / 250)::integer, 21) AS model,
       2010 + (id / :size / 400)::integer AS built_in, id > 4000 * :size AS active
FROM generate_series(1, (5000 * :size)::integer) id;

CREATE TABLE drivers AS
SELECT id, md5((-id)::text) AS name, 'class ' || pg_temp.skewed(5, 2) AS licence,
       date '2018-01-01' + (id / :size / 5)::integer AS hired_on, pg_temp.skewed(12, 5) AS penalty_points
FROM generate_series(1, (10000 * :size)::integer) id;

CREATE TABLE trips AS
SELECT id, id / 40 + pg_temp.skewed(1000 * :size, 2) AS vehicle_id, id / 20 + pg_temp.skewed(2000 * :size, 1) AS driver_id,
       timestamp '2021-01-01' + id / :size * interval '10 min' AS started_at, round((500 * random() ^ 3)::numeric, 1) AS distance,
       'purpose ' || pg_temp.mostly((id / :size / 20000)::integer, 9) AS purpose,
       CASE WHEN id > 159000 * :size THEN 'running' ELSE 'ended' END AS state, repeat(md5(random()::text), 2) AS route
FROM generate_series(1, (160000 * :size)::integer) id;

CREATE TABLE readings AS
SELECT id, 1 + (id - 1) / 4 AS trip_id, timestamp '2021-01-01' + id / :size * interval '150 s' AS taken_at,
       speed, speed * 30 + pg_temp.skewed(300, 1) AS engine_speed,
       round((12 - 15 * cos(id / :size / 33500) + 5 * random())::numeric) AS temperature,
       'v' || (id / :size / 40000)::integer AS firmware, pg_temp.skewed(100, 1) AS fuel_level,
       CASE WHEN pg_temp.hashed(id / 2000, 40) = 0 THEN pg_temp.skewed(20, 2) END AS fault_code
FROM (SELECT id, pg_temp.skewed(130, 1.3) AS speed FROM generate_series(1, (640000 * :size)::integer) id) drawn;

CREATE TABLE alerts AS
SELECT id, least(id / 30 + pg_temp.skewed(1000 * :size, 6), (5000 * :size)::integer) AS vehicle_id,
       timestamp '2021-01-01' + id / :size * interval '13 min' AS raised_at, 'kind ' || kind AS kind,
       pg_temp.mostly(kind / 6, 5) AS severity, id < 118000 * :size AS acknowledged, repeat(md5(random()::text), 6) AS message
FROM (SELECT id, pg_temp.skewed(29, 3) AS kind FROM generate_series(1, (120000 * :size)::integer) id) drawn;
