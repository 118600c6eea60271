-- A synthetic question-and-answer site, 2015 to 2024, in 14 tables.
-- The size comes from the setting bench.scale. Every value is a hash of its row's number.
--
-- Skews:
--   Users act by a Zipf law. The earliest users write, vote and earn the most.
--   Each question has a Pareto-distributed heat. Answers, comments, votes, bookmarks,
--   revisions and links all grow with it, so they share the same hot parents.
--   Countries, topics, tags, badges and words follow Zipf laws.
-- Correlations:
--   A user's role, reputation and website follow the user's activity.
--   A user's country fixes the region, currency and language, and the language of the user's posts.
--   A question's views, score, bounty and protection follow its heat.
--   A question's topic follows its author and its date, and fixes most of its tags and title words.
--   Closed questions have low scores, and draw the down votes and the flags.
--   Gold badges go to the most active users.
-- Time:
--   Traffic grows over the years. Rows are stored in order of time, except question_tags.
--   The mobile client starts in 2019. Spam comes in short waves. Only recent flags are pending.
-- NULLs:
--   Some users have no country, some comments have no author, and old votes have no voter.
--   Closing dates, bounties, deletion dates and flag handlers are mostly or partly NULL.

-- The number of rows at this scale.
CREATE FUNCTION pg_temp.sized(n int) RETURNS int LANGUAGE sql STABLE
AS $$ SELECT greatest(200, (n * current_setting('bench.scale')::float8)::int) $$;

-- A uniform number between 0 and 1, both excluded.
CREATE FUNCTION pg_temp.u(key bigint, salt int) RETURNS float8 LANGUAGE sql IMMUTABLE
AS $$ SELECT ((hashint8extended(key, salt) & 4294967295)::float8 + 0.5) / 4294967296::float8 $$;

-- A rank from 1 to n, with a frequency near 1 / (rank + flat).
CREATE FUNCTION pg_temp.zipf(u float8, n int, flat float8) RETURNS int LANGUAGE sql IMMUTABLE
AS $$ SELECT least(n, 1 + floor(flat * power(1 + n / flat, u) - flat)::int) $$;

CREATE FUNCTION pg_temp.day(d float8) RETURNS timestamp LANGUAGE sql IMMUTABLE
AS $$ SELECT timestamp '2015-01-01' + floor(d * 86400) * interval '1 second' $$;

CREATE FUNCTION pg_temp.country(user_id int) RETURNS int LANGUAGE sql IMMUTABLE
AS $$ SELECT pg_temp.zipf(pg_temp.u(user_id, 1), 60, 1.5) $$;

CREATE FUNCTION pg_temp.lang(country int) RETURNS text LANGUAGE sql IMMUTABLE
AS $$ SELECT ('{en,en,en,es,en,de,en,pt,fr,en,ja,pl}'::text[])[1 + (country - 1) % 12] $$;

CREATE FUNCTION pg_temp.word(n int) RETURNS text LANGUAGE sql IMMUTABLE
AS $$ SELECT ('{error,list,string,file,query,array,server,thread,cache,layout,socket,parser,memory,
  timeout,index,build,token,stream,cursor,matrix,driver,deadlock,unicode,shader,kernel,proxy,regex,
  pointer,cluster,certificate,migration,closure,overflow,checksum,daemon,tensor,mutex,locale,
  firmware,segfault}'::text[])[1 + (n - 1) % 40] $$;

CREATE TABLE countries (id int NOT NULL, name text NOT NULL, region text NOT NULL,
  currency text NOT NULL, language text NOT NULL);
CREATE TABLE topics (id int NOT NULL, name text NOT NULL, area text NOT NULL);
CREATE TABLE tags (id int NOT NULL, topic_id int NOT NULL, name text NOT NULL, is_featured boolean NOT NULL);
CREATE TABLE badges (id int NOT NULL, name text NOT NULL, class text NOT NULL);
CREATE TABLE users (id int NOT NULL, country_id int, reputation int NOT NULL, role text NOT NULL,
  language text NOT NULL, name text NOT NULL, website text, created_at timestamp NOT NULL,
  last_seen_at timestamp NOT NULL);
CREATE TABLE questions (id int NOT NULL, author_id int NOT NULL, topic_id int NOT NULL,
  score int NOT NULL, views int NOT NULL, bounty int, created_at timestamp NOT NULL, closed_at timestamp,
  status text NOT NULL, is_protected boolean NOT NULL, language text NOT NULL, client text NOT NULL,
  title text NOT NULL, body text NOT NULL);
CREATE TABLE question_tags (question_id int NOT NULL, tag_id int NOT NULL);
CREATE TABLE answers (id int NOT NULL, question_id int NOT NULL, author_id int NOT NULL,
  score int NOT NULL, created_at timestamp NOT NULL, deleted_at timestamp, is_accepted boolean NOT NULL,
  language text NOT NULL, body text NOT NULL);
CREATE TABLE comments (id int NOT NULL, question_id int NOT NULL, author_id int, score int NOT NULL,
  created_at timestamp NOT NULL, client text NOT NULL, body text NOT NULL);
CREATE TABLE votes (id int NOT NULL, question_id int NOT NULL, voter_id int, weight int NOT NULL,
  created_at timestamp NOT NULL, kind text NOT NULL);
CREATE TABLE bookmarks (user_id int NOT NULL, question_id int NOT NULL, created_at timestamp NOT NULL, folder text);
CREATE TABLE revisions (id int NOT NULL, question_id int NOT NULL, editor_id int NOT NULL,
  changed_chars int NOT NULL, created_at timestamp NOT NULL, kind text NOT NULL, linked_question_id int);
CREATE TABLE awards (id int NOT NULL, user_id int NOT NULL, badge_id int NOT NULL, tag_id int,
  awarded_at timestamp NOT NULL);
CREATE TABLE flags (id int NOT NULL, question_id int NOT NULL, reporter_id int NOT NULL, handler_id int,
  created_at timestamp NOT NULL, reason text NOT NULL, outcome text NOT NULL);

INSERT INTO countries
SELECT i, 'Country ' || i, ('{north,east,west,south,central,islands}'::text[])[1 + (i - 1) % 6],
  ('{NOD,EAR,WEP,SOL,CEF,ISD}'::text[])[1 + (i - 1) % 6], pg_temp.lang(i)
FROM generate_series(1, 60) i;

INSERT INTO topics
SELECT i, name, ('{applications,data,systems,science}'::text[])[1 + (i - 1) % 4]
FROM unnest('{web,databases,networks,statistics,mobile,analytics,security,graphics,desktop,storage,
  compilers,robotics,games,search,embedded,optics,audio,streaming,containers,learning}'::text[])
  WITH ORDINALITY t(name, i);

INSERT INTO tags
SELECT i, t.id, t.name || '-' || pg_temp.word(1 + (i - 1) / 20) || CASE WHEN i > 800 THEN '-' || (i - 1) / 800 ELSE '' END,
  i <= 40
FROM generate_series(1, 3000) i JOIN topics t ON t.id = 1 + (i - 1) % 20 ORDER BY i;

INSERT INTO badges
SELECT i, initcap(pg_temp.word(i)) || CASE WHEN i > 32 THEN ' Master' WHEN i > 20 THEN ' Adept' ELSE ' Novice' END,
  CASE WHEN i > 32 THEN 'gold' WHEN i > 20 THEN 'silver' ELSE 'bronze' END
FROM generate_series(1, 40) i;

INSERT INTO users
SELECT i, CASE WHEN i < 500 OR pg_temp.u(i, 2) > 0.2 THEN pg_temp.country(i) END,
  1 + (4000000::float8 / (i + 8) * (0.4 + pg_temp.u(i, 3)))::int,
  CASE WHEN i <= 240 AND i % 4 = 1 THEN 'moderator' WHEN i <= 1500 THEN 'trusted'
       WHEN pg_temp.u(i, 4) < 0.01 THEN 'suspended' ELSE 'member' END,
  pg_temp.lang(pg_temp.country(i)), pg_temp.word(1 + (pg_temp.u(i, 5) * 39)::int) || '_' || i,
  CASE WHEN pg_temp.u(i, 6) < 0.03 + 800::float8 / i THEN 'https://u' || i || '.example' END,
  pg_temp.day(d), pg_temp.day(3652 - (3652 - d) * pg_temp.u(i, 7) * least(1, i / 20000::float8))
FROM (SELECT i, 3652 * power((i - 1)::float8 / pg_temp.sized(200000), 0.6) AS d
      FROM generate_series(1, pg_temp.sized(200000)) i) s;

-- The hidden traits of each question. The column members counts the users who had joined by then.
CREATE TEMP TABLE seed AS
SELECT id, d, heat, members, author, spam, spam OR (heat < 2 AND pg_temp.u(id, 13) < 0.11) AS closed,
  CASE WHEN d > 2900 AND pg_temp.u(id, 14) < 0.15 THEN 20
       ELSE pg_temp.zipf(CASE WHEN pg_temp.u(id, 15) < 0.6 THEN pg_temp.u(author, 16) ELSE pg_temp.u(id, 16) END, 19, 1.5)
  END AS topic
FROM (SELECT id, d, members, spam,
        CASE WHEN spam THEN 1 ELSE least(900, power(pg_temp.u(id, 10), -0.8)) END AS heat,
        CASE WHEN spam THEN members - (pg_temp.u(id, 11) * 40)::int ELSE pg_temp.zipf(pg_temp.u(id, 11), members, 40) END AS author
      FROM (SELECT id, 3652 * power((id - 0.5)::float8 / n, 0.6) AS d, greatest(100, (id::float8 / n * m)::int) AS members,
              (id * 400::bigint / n) % 50 = 37 AND pg_temp.u(id, 12) < 0.7 AS spam
            FROM pg_temp.sized(360000) n, pg_temp.sized(200000) m, generate_series(1, n) id OFFSET 0) a OFFSET 0) b;

INSERT INTO questions
SELECT id, author, topic,
  CASE WHEN closed THEN -(pg_temp.u(id, 20) * 5)::int ELSE (heat * (0.5 + 2 * pg_temp.u(id, 20)))::int - 1 END,
  (heat * (80 + 90 * pg_temp.u(id, 21)))::int,
  CASE WHEN pg_temp.u(id, 22) < (heat - 3) / 150 THEN 50 * pg_temp.zipf(pg_temp.u(id, 23), 10, 1) END,
  pg_temp.day(d), CASE WHEN closed THEN pg_temp.day(least(3652, d + 3 * pg_temp.u(id, 24))) END,
  CASE WHEN spam THEN 'spam' WHEN closed THEN 'closed' WHEN heat > 300 THEN 'locked' ELSE 'open' END,
  heat > 60, pg_temp.lang(pg_temp.country(author)),
  CASE WHEN spam THEN 'api' WHEN pg_temp.u(id, 25) < (d - 1461) / 5000 THEN 'mobile' ELSE 'web' END,
  initcap(pg_temp.word(topic + 20 * (pg_temp.u(id, 26) < 0.2)::int)) || ' ' || pg_temp.word(pg_temp.zipf(pg_temp.u(id, 27), 40, 1))
    || ' fails after ' || pg_temp.word(pg_temp.zipf(pg_temp.u(id, 28), 40, 3)) || ' change',
  repeat(md5(id::text), 1 + (pg_temp.u(id, 29) * 3)::int)
FROM seed;

INSERT INTO question_tags
SELECT DISTINCT id, CASE WHEN pg_temp.u(id * 8::bigint + k, 30) < 0.9
    THEN topic + 20 * (pg_temp.zipf(pg_temp.u(id * 8::bigint + k, 31), 150, 0.7) - 1)
    ELSE pg_temp.zipf(pg_temp.u(id * 8::bigint + k, 31), 3000, 10) END
FROM seed, generate_series(1, least(5, (1 + 2 * pg_temp.u(id, 32) + ln(heat) / 2)::int)) k
ORDER BY 1, 2;

-- The events of one kind: about rate * heat ^ growth for each question, most of them soon after it.
CREATE FUNCTION pg_temp.events(salt int, rate float8, growth float8, flat float8)
RETURNS TABLE (question int, k int, key bigint, heat float8, closed boolean, asker int, t float8, actor int)
LANGUAGE sql STABLE AS $$
  SELECT id, k, key, heat, closed, author, d + (3652 - d) * power(pg_temp.u(key, salt + 1), 2 + 12 / sqrt(heat)),
    pg_temp.zipf(pg_temp.u(key, salt + 2), members, flat)
  FROM (SELECT *, id * 8192::bigint + k AS key
        FROM (SELECT *, generate_series(1, floor(rate * power(heat, growth) * (0.6 + 0.8 * pg_temp.u(id, salt))
                + pg_temp.u(id, salt + 3))::int) AS k FROM seed) e) x
  OFFSET 0 $$;

INSERT INTO answers
SELECT row_number() OVER (ORDER BY t, key), question, actor,
  (heat * 2 * pg_temp.u(key, 45) / k + CASE WHEN actor < 300 THEN 3 ELSE -0.7 END)::int, pg_temp.day(t),
  CASE WHEN pg_temp.u(key, 46) < CASE WHEN closed THEN 0.4 ELSE 0.01 END THEN pg_temp.day(least(3652, t + 2)) END,
  k = 1 AND NOT closed AND pg_temp.u(key, 47) < CASE WHEN actor < 1500 THEN 0.75 ELSE 0.3 END,
  pg_temp.lang(pg_temp.country(actor)),
  'Check the ' || pg_temp.word(pg_temp.zipf(pg_temp.u(key, 48), 40, 1)) || ' first. ' || repeat(md5(key::text), 1 + k % 2)
FROM pg_temp.events(40, 0.75, 0.75, 4) ORDER BY t, key;

INSERT INTO comments
SELECT row_number() OVER (ORDER BY t, key), question,
  CASE WHEN pg_temp.u(key, 55) < 0.04 THEN NULL WHEN pg_temp.u(key, 55) < 0.25 THEN asker ELSE actor END,
  floor(sqrt(heat) * power(pg_temp.u(key, 56), 4))::int, pg_temp.day(t),
  CASE WHEN pg_temp.u(key, 57) < (t - 1461) / 5000 THEN 'mobile' ELSE 'web' END,
  CASE WHEN closed AND k = 1 THEN 'Possible duplicate, see the ' WHEN pg_temp.u(key, 58) < 0.1 THEN 'Thanks, it was the '
       ELSE 'Please show the ' END || pg_temp.word(pg_temp.zipf(pg_temp.u(key, 59), 40, 1)) || ' ' || to_hex(hashint8(key))
FROM pg_temp.events(50, 0.9, 0.9, 6) ORDER BY t, key;

INSERT INTO votes
SELECT row_number() OVER (ORDER BY t, key), question, CASE WHEN t > 730 THEN actor END,
  CASE WHEN actor <= 1500 THEN 2 ELSE 1 END, pg_temp.day(t),
  CASE WHEN closed THEN CASE WHEN pg_temp.u(key, 65) < 0.4 THEN 'close' ELSE 'down' END
       WHEN pg_temp.u(key, 65) < 0.04 THEN 'down' WHEN heat > 20 AND pg_temp.u(key, 65) > 0.99 THEN 'bounty' ELSE 'up' END
FROM pg_temp.events(60, 1.25, 1, 30) ORDER BY t, key;

INSERT INTO bookmarks
SELECT actor, question, pg_temp.day(min(t)),
  CASE WHEN pg_temp.u(actor, 75) < 0.25 THEN ('{later,work,reference,teaching}'::text[])[pg_temp.zipf(pg_temp.u(min(key), 76), 4, 1)] END
FROM pg_temp.events(70, 0.2, 1.15, 50) GROUP BY actor, question ORDER BY 3, 1, 2;

-- A link points to an earlier question, and mostly to one of the oldest.
INSERT INTO revisions
SELECT row_number() OVER (ORDER BY t, key), question, CASE WHEN pg_temp.u(key, 85) < 0.35 THEN asker ELSE actor END,
  pg_temp.zipf(pg_temp.u(key, 86), 4000, 5), pg_temp.day(t),
  CASE WHEN closed AND k = 1 THEN 'duplicate' WHEN pg_temp.u(key, 87) < 0.15 THEN 'link'
       WHEN heat > 30 AND pg_temp.u(key, 87) > 0.85 THEN 'rollback' WHEN pg_temp.u(key, 87) < 0.35 THEN 'retag' ELSE 'edit' END,
  CASE WHEN (closed AND k = 1) OR pg_temp.u(key, 87) < 0.15 THEN pg_temp.zipf(pg_temp.u(key, 88), question, 3) END
FROM pg_temp.events(80, 0.55, 0.7, 2) ORDER BY t, key;

INSERT INTO flags
SELECT row_number() OVER (ORDER BY t, key), id, pg_temp.zipf(pg_temp.u(key, 91), members, 2),
  CASE WHEN t < 3620 THEN 4 * pg_temp.zipf(pg_temp.u(key, 92), 50, 2) - 3 END, pg_temp.day(t),
  CASE WHEN spam THEN 'spam' WHEN NOT closed THEN 'rude' WHEN pg_temp.u(key, 93) < 0.6 THEN 'duplicate' ELSE 'unclear' END,
  CASE WHEN t >= 3620 THEN 'pending' WHEN closed AND pg_temp.u(key, 94) < 0.95 THEN 'upheld' ELSE 'declined' END
FROM (SELECT id, members, spam, closed, id * 8192::bigint + k AS key, least(3652, d + k * pg_temp.u(id, 90)) AS t
      FROM seed, generate_series(1, CASE WHEN spam THEN 6 WHEN closed THEN 2 ELSE (heat / 15)::int END) k) f
ORDER BY t, key;

INSERT INTO awards
SELECT i, who, badge, CASE WHEN badge > 20 THEN pg_temp.zipf(pg_temp.u(i, 103), 3000, 3) END,
  pg_temp.day(3652 * power(i::float8 / n, 0.6))
FROM (SELECT i, n, who, pg_temp.zipf(pg_temp.u(i, 102), CASE WHEN who <= 400 THEN 40 WHEN who <= 8000 THEN 32 ELSE 20 END, 4) AS badge
      FROM (SELECT i, n, pg_temp.zipf(pg_temp.u(i, 101), greatest(100, (i::float8 / n * m)::int), 25) AS who
            FROM pg_temp.sized(450000) n, pg_temp.sized(200000) m, generate_series(1, n) i OFFSET 0) a OFFSET 0) b;

ALTER TABLE countries ADD PRIMARY KEY (id);
ALTER TABLE topics ADD PRIMARY KEY (id);
ALTER TABLE tags ADD PRIMARY KEY (id);
ALTER TABLE badges ADD PRIMARY KEY (id);
ALTER TABLE users ADD PRIMARY KEY (id);
ALTER TABLE questions ADD PRIMARY KEY (id);
ALTER TABLE question_tags ADD PRIMARY KEY (question_id, tag_id);
ALTER TABLE answers ADD PRIMARY KEY (id);
ALTER TABLE comments ADD PRIMARY KEY (id);
ALTER TABLE votes ADD PRIMARY KEY (id);
ALTER TABLE bookmarks ADD PRIMARY KEY (user_id, question_id);
ALTER TABLE revisions ADD PRIMARY KEY (id);
ALTER TABLE awards ADD PRIMARY KEY (id);
ALTER TABLE flags ADD PRIMARY KEY (id);

DROP FUNCTION pg_temp.events, pg_temp.word, pg_temp.lang, pg_temp.country, pg_temp.day, pg_temp.zipf, pg_temp.u, pg_temp.sized;
DROP TABLE seed;
