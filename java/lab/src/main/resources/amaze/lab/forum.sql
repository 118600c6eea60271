-- A few members and threads have most posts and votes. Members write soon after they join, and old threads have the high scores.
CREATE TABLE boards AS
SELECT id, 'board ' || id AS name, 'section ' || id / 12 AS section, id > 50 AS archived FROM generate_series(1, 60) id;

CREATE TABLE members AS
SELECT id, md5(id::text) AS handle, date '2012-01-01' + (id / :size / 25)::integer AS joined_on,
       (100000 * :size / id * random())::integer AS reputation, CASE WHEN id < 60 THEN 'moderator' ELSE 'member' END AS role,
       'country ' || pg_temp.skewed(60, 3) AS country
FROM generate_series(1, (100000 * :size)::integer) id;

CREATE TABLE threads AS
SELECT id, pg_temp.mostly(59 - (id / :size / 15000)::integer * 5 - pg_temp.skewed(5, 2), 60) + 1 AS board_id,
       pg_temp.skewed(1 + id / 1.5, 0.4) AS member_id, md5((id * 3)::text) AS title,
       (150000 * :size / id * 20 * random() ^ 2)::integer AS score, id < 200 AS pinned,
       timestamp '2012-01-01' + id / :size * interval '38 min' AS started_at
FROM generate_series(1, (150000 * :size)::integer) id;

CREATE TABLE posts AS
SELECT id, CASE WHEN random() < 0.25 THEN pg_temp.skewed(200, 3) ELSE 1 + (id - 1) / 4 END AS thread_id,
       CASE WHEN random() < 0.3 THEN pg_temp.skewed(60, 2) ELSE pg_temp.skewed(1 + id / 6.1, 0.2) END AS member_id,
       timestamp '2012-01-01' + id / :size * interval '570 s' AS posted_at, 'markup ' || (id / :size / 220000)::integer AS markup,
       id > 590000 * :size OR random() < 0.002 AS unreviewed, pg_temp.skewed(300, 6) AS likes, repeat(md5(random()::text), 3) AS body
FROM generate_series(1, (600000 * :size)::integer) id;

CREATE TABLE votes AS
SELECT post AS post_id, pg_temp.skewed(100000 * :size, 3) AS member_id, CASE WHEN post % 50 = 0 THEN 'down' ELSE 'up' END AS kind,
       date '2012-01-01' + (post / :size / 152)::integer + pg_temp.skewed(900, 5) AS cast_on
FROM (SELECT pg_temp.skewed(600000 * :size, 5) AS post FROM generate_series(1, (500000 * :size)::integer)) drawn;
