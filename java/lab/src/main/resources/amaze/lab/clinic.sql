-- Keys are text and in no order. Visits lie patient by patient, illnesses follow age and season, and a test decides its values.
CREATE TABLE wards AS
SELECT 'W' || n AS code, 'specialty ' || n % 14 AS specialty, 'site ' || n / 30 AS site, 8 + pg_temp.skewed(40, 1) AS beds
FROM generate_series(1, 90) n;

CREATE TABLE patients AS
SELECT substr(md5(n::text), 1, 12) AS number, date '2024-01-01' - age * 365 - pg_temp.skewed(365, 1) AS born_on, age,
       'insurer ' || CASE WHEN age > 65 THEN 0 ELSE pg_temp.skewed(20, 2) END AS insurer, 10000 + pg_temp.skewed(900, 2) AS postcode,
       random() < age / 250.0 AS chronic, repeat(md5(random()::text), 4) AS address
FROM (SELECT n, pg_temp.skewed(95, 1) AS age FROM generate_series(1, (130000 * :size)::integer) n) drawn;

CREATE TABLE visits AS
SELECT substr(md5(number || n), 1, 14) AS number, number AS patient, 'W' || 1 + pg_temp.mostly(age / 8 + 14 * (postcode % 6), 90) AS ward,
       date '2019-01-01' + day AS admitted_on, 'diagnosis ' || pg_temp.mostly(age / 10 * 4 + day % 365 / 92, 200) AS diagnosis,
       pg_temp.skewed(2 + age / 3, 3) AS nights, day > 1750 AS unbilled, round((age * 90 * random() ^ 2)::numeric, 2) AS charge
FROM (SELECT number, age, postcode, n, pg_temp.skewed(1800, 0.8) AS day
      FROM patients, generate_series(1, CASE WHEN chronic THEN 12 ELSE 1 END) n) drawn;

CREATE TABLE results AS
SELECT number AS visit, 'test ' || test AS test, 'unit ' || test / 5 AS unit, round((test ^ 2 * (1 + random()))::numeric, 1) AS value,
       admitted_on + n / 2 AS taken_on, nights > 15 AND random() < 0.5 AS abnormal
FROM (SELECT number, admitted_on, nights, n, pg_temp.skewed(60, 2.5) AS test FROM visits, generate_series(1, nights / 3) n) drawn
ORDER BY test / 10, taken_on;

CREATE TABLE prescriptions AS
SELECT patient, 'drug ' || pg_temp.mostly(substr(diagnosis, 11)::integer * 7, 500) AS drug, admitted_on + nights AS issued_on,
       5 * pg_temp.skewed(20, 2) AS dose, CASE WHEN unbilled THEN NULL ELSE admitted_on + nights + 30 END AS ended_on
FROM visits WHERE random() < 0.7 ORDER BY random();
