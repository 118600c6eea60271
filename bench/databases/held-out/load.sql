-- A synthetic warehouse of a parcel network, 2023 to 2024: 7 fact tables over 7 snowflaked dimensions.
-- The size comes from the setting bench.scale. Every value is a hash of its row's number.
-- A parcel's key is (shipper_id, parcel_no). A trip's key is (depot_id, day, trip_no).
-- The tables scans, loads and charges have no primary key.
--
-- Skews:
--   Six marketplaces send a third of the parcels. The other shippers fall off by a square law.
--   Every parcel passes one of eight hubs, and the first hub takes the most.
--   Weights have two peaks, one for packets and one for freight.
--   A few parcels are misrouted and get dozens of scans.
--   Parcels without a known recipient all carry recipient 0.
-- Correlations:
--   A shipper fixes the origin depot, and mostly the service, the weight and the sector's risks.
--   A recipient fixes the destination depot and the postcode. A depot fixes the hub and the zone.
--   Heavy parcels are never express. Freight service, oversize and surcharges go together.
--   Storms hit a whole region for days, and cause delays, failed deliveries and claims.
--   Electric vehicles only drive delivery rounds.
-- Time:
--   Volume peaks before each new year and drops on Sundays. Small shippers are active for a few months only.
--   Parcels and scans are stored by time, charges by shipper, and trips and loads by depot.
--   Only the last days have undelivered parcels, and unpaid charges are mostly recent.
-- NULLs:
--   Most parcels have no declared value, most scans have no note, and open claims have no payout.

-- A uniform number between 0 and 1, both excluded.
CREATE FUNCTION pg_temp.u(key bigint, salt int) RETURNS float8 LANGUAGE sql IMMUTABLE
AS $$ SELECT ((hashint8extended(key, salt) & 4294967295)::float8 + 0.5) / 4294967296::float8 $$;

-- A number from 1 to n. A higher bend favours the low numbers.
CREATE FUNCTION pg_temp.pick(key bigint, salt int, n int, bend float8) RETURNS int LANGUAGE sql IMMUTABLE
AS $$ SELECT 1 + floor(n * power(pg_temp.u(key, salt), bend))::int $$;

-- Depots 1 to 8 are the hubs of regions 1 to 8. Each other depot is in the city of the same number.
CREATE FUNCTION pg_temp.region(depot int) RETURNS int LANGUAGE sql IMMUTABLE
AS $$ SELECT CASE WHEN depot <= 8 THEN depot ELSE pg_temp.pick(depot, 1, 8, 1.8) END $$;

CREATE FUNCTION pg_temp.storm(region int, d int) RETURNS boolean LANGUAGE sql IMMUTABLE
AS $$ SELECT pg_temp.u(region * 1000 + d / 4, 2) < CASE WHEN d % 365 < 60 OR d % 365 > 325 THEN 0.16 ELSE 0.015 END $$;

CREATE TABLE regions (id int PRIMARY KEY, name text NOT NULL, climate text NOT NULL);
CREATE TABLE cities (id int PRIMARY KEY, region_id int NOT NULL, name text NOT NULL, population int NOT NULL);
CREATE TABLE depots (id int PRIMARY KEY, city_id int NOT NULL, code text NOT NULL, kind text NOT NULL,
  docks int NOT NULL, is_automated boolean NOT NULL);
CREATE TABLE sectors (id int PRIMARY KEY, name text NOT NULL, is_fragile boolean NOT NULL);
CREATE TABLE shippers (id int PRIMARY KEY, sector_id int NOT NULL, depot_id int NOT NULL, name text NOT NULL,
  tier text NOT NULL, discount int NOT NULL, channel text NOT NULL);
CREATE TABLE vehicles (id int PRIMARY KEY, depot_id int NOT NULL, plate text NOT NULL, body text NOT NULL,
  fuel text NOT NULL, built int NOT NULL);
CREATE TABLE calendar (day date PRIMARY KEY, year int NOT NULL, quarter int NOT NULL, month int NOT NULL,
  weekday int NOT NULL, season text NOT NULL);
CREATE TABLE weather (depot_id int NOT NULL, day date NOT NULL, wind int NOT NULL, snow_cm int NOT NULL, alert text);
CREATE TABLE parcels (shipper_id int NOT NULL, parcel_no int NOT NULL, recipient_id int NOT NULL,
  origin_id int NOT NULL, hub_id int NOT NULL, destination_id int NOT NULL, booked_on date NOT NULL,
  promised_on date NOT NULL, delivered_on date, grams int NOT NULL, declared_value numeric(9, 2),
  is_oversize boolean NOT NULL, service text NOT NULL, zone text NOT NULL, postcode text NOT NULL,
  barcode text NOT NULL);
CREATE TABLE scans (shipper_id int NOT NULL, parcel_no int NOT NULL, depot_id int NOT NULL, device_id int NOT NULL,
  scanned_at timestamp NOT NULL, event text NOT NULL, note text);
CREATE TABLE trips (depot_id int NOT NULL, day date NOT NULL, trip_no int NOT NULL, vehicle_id int NOT NULL,
  driver_id int NOT NULL, km int NOT NULL, delay_minutes int NOT NULL, kind text NOT NULL);
CREATE TABLE loads (depot_id int NOT NULL, day date NOT NULL, trip_no int NOT NULL,
  shipper_id int NOT NULL, parcel_no int NOT NULL);
CREATE TABLE charges (shipper_id int NOT NULL, parcel_no int NOT NULL, invoice_no int NOT NULL,
  billed_on date NOT NULL, paid_on date, kind text NOT NULL, amount numeric(9, 2) NOT NULL);
CREATE TABLE claims (shipper_id int NOT NULL, parcel_no int NOT NULL, filed_on date NOT NULL, depot_id int NOT NULL,
  cause text NOT NULL, state text NOT NULL, payout numeric(9, 2));

INSERT INTO regions
SELECT i, name, CASE WHEN i IN (3, 6, 8) THEN 'cold' ELSE 'mild' END
FROM unnest('{Capital,Coast,Highlands,Lakes,Plains,Fjords,Delta,Tundra}'::text[]) WITH ORDINALITY r(name, i);

INSERT INTO cities SELECT i, pg_temp.region(i), 'City ' || i, 6000000 / (i + 1) FROM generate_series(1, 200) i;

INSERT INTO depots
SELECT i, i, 'D' || lpad(i::text, 3, '0'), CASE WHEN i <= 8 THEN 'hub' WHEN i <= 40 THEN 'urban' ELSE 'rural' END,
  4 + 600 / (i + 4), i <= 14
FROM generate_series(1, 200) i;

INSERT INTO sectors
SELECT i, name, name IN ('electronics', 'glassware', 'wine')
FROM unnest('{marketplace,fashion,books,electronics,pharmacy,furniture,glassware,wine,machinery,toys}'::text[])
  WITH ORDINALITY s(name, i);

INSERT INTO shippers
SELECT i, CASE WHEN i <= 6 THEN 1 ELSE 1 + pg_temp.pick(i, 3, 9, 1.5) END, 8 + pg_temp.pick(i, 4, 192, 2.5), 'Shipper ' || i,
  CASE WHEN i <= 6 THEN 'strategic' WHEN i <= 150 THEN 'key' ELSE 'standard' END,
  CASE WHEN i <= 6 THEN 35 WHEN i <= 150 THEN 15 + i % 10 ELSE i % 8 END,
  CASE WHEN i <= 150 THEN 'edi' WHEN i % 3 = 0 THEN 'counter' ELSE 'portal' END
FROM generate_series(1, 6000) i;

INSERT INTO vehicles
SELECT i, depot, 'PN-' || lpad(i::text, 4, '0'), CASE WHEN depot <= 8 THEN 'truck' ELSE 'van' END,
  CASE WHEN depot BETWEEN 9 AND 24 AND i % 4 > 0 THEN 'electric' ELSE 'diesel' END,
  CASE WHEN depot BETWEEN 9 AND 24 AND i % 4 > 0 THEN 2021 + i % 2 ELSE 2008 + i % 13 END
FROM (SELECT i, 1 + (i - 1) / 10 AS depot FROM generate_series(1, 2000) i) v;

INSERT INTO calendar
SELECT day, extract(year FROM day), extract(quarter FROM day), extract(month FROM day), extract(isodow FROM day),
  CASE WHEN to_char(day, 'MMDD') BETWEEN '1120' AND '1222' THEN 'peak' ELSE 'normal' END
FROM (SELECT date '2023-01-01' + d AS day FROM generate_series(0, 760) d) c;

INSERT INTO weather
SELECT depot, date '2023-01-01' + d, pg_temp.pick(depot * 1000 + d, 5, 40, 2) + CASE WHEN storm THEN 60 ELSE 0 END,
  CASE WHEN storm THEN pg_temp.pick(depot * 1000 + d, 6, 40, 1) ELSE 0 END, CASE WHEN storm THEN 'storm' END
FROM (SELECT depot, d, pg_temp.storm(pg_temp.region(depot), d) AS storm
      FROM generate_series(0, 730) d, generate_series(1, 200) depot) w
ORDER BY d, depot;

-- The hidden traits of each parcel. Days count from the first of January 2023.
CREATE TEMP TABLE seed AS
WITH sender AS MATERIALIZED (
  SELECT i, CASE WHEN pg_temp.u(i, 10) < 0.33 THEN pg_temp.pick(i, 11, 6, 2)
                 ELSE 6 + least(5994, ceil(150 / (0.0245 + 0.9755 * pg_temp.u(i, 11)) - 150)::int) END AS shipper,
    CASE WHEN pg_temp.u(i, 12) < 0.07 THEN 0 ELSE pg_temp.pick(i, 13, 180000, 2) END AS recipient
  FROM generate_series(1, greatest(1000, (650000 * current_setting('bench.scale')::float8)::int)) i
), dated AS MATERIALIZED (
  SELECT i, shipper, recipient, s.sector_id AS sector, s.depot_id AS origin, s.discount,
    8 + pg_temp.pick(CASE WHEN recipient = 0 THEN -i ELSE recipient END, 14, 192, 2.2) AS destination,
    CASE WHEN shipper > 150 THEN (pg_temp.pick(shipper, 15, 731, 1) + pg_temp.pick(i, 16, 120, 2)) % 731
         WHEN pg_temp.u(i, 17) < 0.3 THEN 322 + 366 * (i % 2) + pg_temp.pick(i, 16, 33, 1.4)
         ELSE pg_temp.pick(i, 16, 731, 0.85) - 1 END AS raw,
    s.sector_id IN (6, 9) AND pg_temp.u(i, 18) < 0.8 AS heavy
  FROM sender JOIN shippers s ON s.id = shipper
), routed AS MATERIALIZED (
  SELECT *, CASE WHEN raw % 7 = 0 AND pg_temp.u(i, 19) < 0.9 THEN raw + 1 ELSE raw END AS d, pg_temp.region(destination) AS hub,
    CASE WHEN heavy THEN 'freight' WHEN sector = 5 THEN 'express' WHEN shipper <= 6 AND pg_temp.u(i, 20) < 0.8 THEN 'economy'
         WHEN pg_temp.u(i, 20) > 0.94 THEN 'express' ELSE 'standard' END AS service,
    CASE WHEN pg_temp.u(i, 21) < CASE WHEN recipient = 0 THEN 0.12 ELSE 0.002 END THEN 4 + pg_temp.pick(i, 22, 60, 2) ELSE 0 END AS loops
  FROM dated
), timed AS MATERIALIZED (
  SELECT *, pg_temp.storm(hub, d + 1) AS storm, CASE service WHEN 'express' THEN 2 WHEN 'standard' THEN 3 ELSE 5 END AS promise
  FROM routed
)
SELECT *, row_number() OVER (PARTITION BY shipper ORDER BY d, i)::int AS no,
  d + greatest(2, promise - 2 + pg_temp.pick(i, 23, 3, 3)) + CASE WHEN storm THEN 3 ELSE 0 END + loops / 4 AS done
FROM timed;

INSERT INTO parcels
SELECT shipper, no, recipient, origin, hub, destination, date '2023-01-01' + d, date '2023-01-01' + d + promise,
  CASE WHEN done <= 730 THEN date '2023-01-01' + done END,
  CASE WHEN heavy THEN 25000 + pg_temp.pick(i, 24, 90000, 2) ELSE 80 + pg_temp.pick(i, 24, 6000, 3) END,
  CASE WHEN sector IN (4, 7, 8) OR pg_temp.u(i, 25) < 0.01 THEN 20 + pg_temp.pick(i, 26, 3000, 4) END,
  heavy, service, CASE WHEN destination <= 40 THEN 'metro' WHEN destination <= 160 THEN 'country' ELSE 'remote' END,
  lpad(destination::text, 3, '0') || '-' || lpad((recipient % 97)::text, 2, '0'), 'PX' || upper(left(md5(i::text), 14))
FROM seed ORDER BY d, i;

INSERT INTO scans
SELECT shipper, no, depot, depot * 100 + pg_temp.pick(i * 100::bigint + k, 30, 30, 3),
  timestamp '2023-01-01' + floor(t * 86400) * interval '1 second', event,
  CASE event WHEN 'failed' THEN CASE WHEN storm THEN 'road closed by weather' ELSE 'nobody at home' END
             WHEN 'misrouted' THEN CASE WHEN recipient = 0 THEN 'label unreadable' ELSE 'wrong cage' END END
FROM (SELECT i, k, shipper, no, storm, recipient,
        CASE WHEN k = 1 THEN origin WHEN k = 2 THEN hub WHEN k <= 5 THEN destination
             ELSE pg_temp.pick(i * 100::bigint + k, 31, 8, 2) END AS depot,
        CASE k WHEN 1 THEN d + 0.5 WHEN 2 THEN d + 1 WHEN 3 THEN done + 0.1 WHEN 4 THEN done + 0.45 WHEN 5 THEN done - 0.5
               ELSE d + 1.3 + (k - 6) * 0.24 END + 0.3 * pg_temp.u(i * 100::bigint + k, 32) AS t,
        CASE k WHEN 1 THEN 'collected' WHEN 2 THEN 'sorted' WHEN 3 THEN 'loaded' WHEN 4 THEN 'delivered' WHEN 5 THEN 'failed'
               ELSE 'misrouted' END AS event
      FROM seed, generate_series(1, 5 + loops) k
      WHERE k <> 5 OR pg_temp.u(i, 33) < CASE WHEN storm THEN 0.6 ELSE 0.04 END OFFSET 0) s
WHERE t < 731 ORDER BY t, i, k;

INSERT INTO loads
SELECT hub, date '2023-01-01' + d + 1, pg_temp.pick(i, 40, 4, 2), shipper, no FROM seed WHERE d < 730
UNION ALL
SELECT destination, date '2023-01-01' + done, pg_temp.pick(i, 41, 2, 3), shipper, no FROM seed WHERE done <= 730
ORDER BY 1, 2, 3, 4, 5;

INSERT INTO trips
SELECT depot_id, day, trip_no, (depot_id - 1) * 10 + pg_temp.pick(key, 50, 10, 1.5), depot_id * 20 + pg_temp.pick(key, 51, 20, 2),
  CASE WHEN depot_id <= 8 THEN 300 ELSE 20 + depot_id / 2 END + pg_temp.pick(key, 52, 80, 1),
  pg_temp.pick(key, 53, 45, 4) - 1 + CASE WHEN pg_temp.storm(pg_temp.region(depot_id), day - date '2023-01-01') THEN 120 ELSE 0 END,
  CASE WHEN depot_id <= 8 THEN 'linehaul' ELSE 'round' END
FROM (SELECT DISTINCT depot_id, day, trip_no, (depot_id * 1000 + (day - date '2023-01-01')) * 10 + trip_no AS key FROM loads) l
ORDER BY 1, 2, 3;

-- A shipper gets one invoice every two weeks.
INSERT INTO charges
SELECT shipper, no, shipper * 100 + d / 14, date '2023-01-01' + (d / 14 + 1) * 14,
  CASE WHEN d < 686 AND pg_temp.u(shipper * 100 + d / 14, 60) > CASE WHEN shipper > 150 THEN 0.03 ELSE 0 END
       THEN date '2023-01-01' + (d / 14 + 1) * 14 + pg_temp.pick(shipper, 61, 40, 1) END,
  kind, (base * (1 + pg_temp.u(i, 62)) * (100 - discount) / 100)::numeric(9, 2)
FROM seed, LATERAL (VALUES
  ('carriage', CASE service WHEN 'freight' THEN 45 WHEN 'express' THEN 12 ELSE 4 END, true),
  ('fuel', 1, shipper > 6), ('oversize', 30, heavy), ('remote', 6, destination > 160),
  ('insurance', 3, sector IN (4, 7, 8)), ('peak', 2, d % 366 BETWEEN 323 AND 355), ('relabel', 9, loops > 0)) c(kind, base, applies)
WHERE applies ORDER BY shipper, no, kind;

INSERT INTO claims
SELECT shipper, no, date '2023-01-01' + least(730, done + pg_temp.pick(i, 71, 20, 2)), CASE WHEN loops > 0 THEN hub ELSE destination END,
  CASE WHEN loops > 0 THEN 'lost' WHEN storm THEN 'late' ELSE 'damaged' END,
  CASE WHEN done > 690 THEN 'open' WHEN storm THEN 'rejected' ELSE 'paid' END,
  CASE WHEN done <= 690 AND NOT storm THEN 10 + pg_temp.pick(i, 72, 900, 4) END
FROM seed
WHERE pg_temp.u(i, 70) < CASE WHEN loops > 0 THEN 0.7 WHEN storm THEN 0.3 WHEN sector IN (4, 7, 8) THEN 0.09 ELSE 0.006 END
ORDER BY 3, i;

ALTER TABLE weather ADD PRIMARY KEY (depot_id, day);
ALTER TABLE parcels ADD PRIMARY KEY (shipper_id, parcel_no);
ALTER TABLE trips ADD PRIMARY KEY (depot_id, day, trip_no);
ALTER TABLE claims ADD PRIMARY KEY (shipper_id, parcel_no);

DROP FUNCTION pg_temp.storm, pg_temp.region, pg_temp.pick, pg_temp.u;
DROP TABLE seed;
