-- Keys have two columns. A branch's clearing account has a third of its entries, which arrive in monthly batches, branch by branch.
CREATE TABLE branches AS
SELECT id, 'currency ' || id / 8 AS currency, 'country ' || id / 3 AS country, date '1990-01-01' + id * 200 AS opened_on
FROM generate_series(1, 40) id;

CREATE TABLE accounts AS
SELECT branch, number, CASE WHEN number = 1 THEN 'clearing' WHEN number < 40 THEN 'corporate' ELSE 'product ' || pg_temp.mostly(branch, 7) END AS product,
       round((1e7 / number * random())::numeric, 2) AS balance, pg_temp.mostly(number * 9 / (3000 * :size)::integer, 10) AS rating,
       number > 2700 * :size AS dormant, md5(branch || '/' || number) AS holder
FROM generate_series(1, 40) branch, generate_series(1, (3000 * :size)::integer) number;

CREATE TABLE batches AS
SELECT id, date '2021-01-01' + (id - 1) / 200 * 30 AS posted_on, 'system ' || id % 5 AS origin, id > 7000 AS provisional
FROM generate_series(1, 7200) id;

CREATE TABLE entries AS
SELECT id, batch AS batch_id, 1 + (batch - 1) % 200 / 5 AS branch, account,
       round((CASE WHEN account < 40 THEN 1e5 ELSE 300 END * random() ^ 3)::numeric, 2) AS amount,
       date '2021-01-01' + (batch - 1) / 200 * 30 - pg_temp.skewed(30, 1) AS value_date,
       'code ' || pg_temp.mostly(batch % 5 * 4 + least(account, 3), 40) AS code, batch < 6600 OR random() < 0.3 AS reconciled,
       md5(random()::text) AS reference
FROM (SELECT id, 1 + (7199 * (id / :size / 800000))::integer AS batch,
             CASE WHEN random() < 0.33 THEN 1 ELSE pg_temp.skewed(2700 * :size, 1.5) END AS account
      FROM generate_series(1, (800000 * :size)::integer) id) drawn;

CREATE TABLE reviews AS
SELECT id AS entry_id, 'rule ' || pg_temp.mostly(length(amount::text), 15) AS rule, value_date + pg_temp.skewed(60, 2) AS due_on,
       CASE WHEN reconciled THEN 'cleared' ELSE 'pending' END AS outcome, pg_temp.skewed(100, 2) AS risk, repeat(md5(random()::text), 5) AS remark
FROM entries WHERE amount > 40000 OR random() < 0.02 ORDER BY rule, random();
