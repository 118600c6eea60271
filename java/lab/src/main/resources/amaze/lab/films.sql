-- A film's country decides its language, its studio and its cast, and its year its format and its length.
CREATE TABLE studios AS
SELECT id, md5(id::text) AS name, 'country ' || id % 40 AS country, 1900 + id % 40 * 2 + pg_temp.skewed(30, 1) AS founded
FROM generate_series(1, (4000 * :size)::integer) id;

CREATE TABLE keywords AS
SELECT id, md5((-id)::text) AS word, 'theme ' || id / 100 AS theme FROM generate_series(1, 5000) id;

CREATE TABLE people AS
SELECT id, md5(id::text) AS name, 'country ' || pg_temp.mostly(id, 40) AS birth_country,
       1900 + (id / :size / 1200)::integer + pg_temp.skewed(5, 1) AS birth_year,
       'language ' || pg_temp.mostly(id, 20) AS language, (ARRAY['f', 'm'])[pg_temp.skewed(2, 1)] AS gender,
       CASE WHEN id < 30000 * :size THEN 1970 + pg_temp.skewed(50, 1) END AS death_year
FROM generate_series(1, (120000 * :size)::integer) id;

CREATE TABLE films AS
SELECT id, md5((id * 7)::text) AS title, 1925 + age AS release_year,
       1 + (country + 39 + 40 * pg_temp.skewed(100 * :size, 2)) % (4000 * :size)::integer AS studio_id,
       'country ' || country AS country, 'language ' || pg_temp.mostly(country, 20) AS language,
       'genre ' || pg_temp.mostly(country + age / 25, 15) AS genre, 'format ' || pg_temp.mostly(age / 15, 7) AS format,
       60 + age / 2 + pg_temp.skewed(20, 1) AS minutes, age * 10000 * pg_temp.skewed(10, 1) AS budget,
       repeat(md5(random()::text), 4) AS synopsis
FROM (SELECT id, floor(100 * sqrt(id / :size / 120001))::integer AS age, pg_temp.skewed(39, 2) AS country
      FROM generate_series(1, (120000 * :size)::integer) id) drawn;

CREATE TABLE credits AS
SELECT films.id AS film_id,
       1 + (substr(country, 9)::integer + 39 + 40 * floor(films.id / 40.0 * random() ^ 0.3)::integer)
           % (120000 * :size)::integer AS person_id,
       billing, 'role ' || pg_temp.mostly(billing / 2, 8) AS role,
       budget / 100 / billing AS fee, md5(random()::text) AS character_name
FROM films, generate_series(1, 1 + (release_year - 1925) * (release_year - 1925) / 1100) billing
ORDER BY random();

CREATE TABLE film_keywords AS
SELECT films.id AS film_id, 100 * pg_temp.mostly(substr(genre, 7)::integer * 3, 49) + pg_temp.skewed(100, 3) AS keyword_id,
       pg_temp.skewed(100, 2) AS relevance
FROM films, generate_series(1, 1 + budget / 1000000);

CREATE TABLE screenings AS
SELECT films.id AS film_id, make_date(release_year, 1, 1) + pg_temp.skewed(700, 2) AS shown_on,
       'territory ' || pg_temp.mostly(substr(country, 9)::integer, 40) AS territory,
       minutes * pg_temp.skewed(1000, 3) AS tickets, md5(random()::text) AS venue
FROM films, generate_series(1, 1 + pg_temp.hashed(films.id, 4))
ORDER BY shown_on;
