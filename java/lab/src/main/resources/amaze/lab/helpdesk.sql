-- A few tenants have most rows, and each was busy for a while. Only the newest tickets and jobs are still open.
CREATE TABLE tenants AS
SELECT id, md5(id::text) AS name, CASE WHEN id < 8 THEN 'enterprise' WHEN id % 3 = 0 THEN 'team' ELSE 'free' END AS plan,
       'region ' || pg_temp.skewed(8, 2) AS region
FROM generate_series(1, 1500) id;

CREATE TABLE agents AS
SELECT id, 1 + (id - 1) / 8 AS tenant_id, md5((-id)::text) AS email, 'team ' || pg_temp.skewed(12, 2) AS team, id % 8 = 1 AS admin
FROM generate_series(1, 12000) id;

CREATE TABLE tickets AS
SELECT id, tenant AS tenant_id, 8 * (tenant - 1) + pg_temp.skewed(8, 3) AS agent_id,
       timestamp '2022-01-01' + id / :size * interval '3 min' AS created_at,
       timestamp '2022-01-01' + id / :size * interval '3 min' + random() ^ 6 * interval '200 days' AS updated_at,
       CASE WHEN id > 480000 * :size THEN 'open' WHEN id > 450000 * :size THEN 'waiting' ELSE 'closed' END AS state,
       pg_temp.mostly(least(tenant, 9) / 3, 4) AS priority, 'source ' || pg_temp.mostly((id / :size / 90000)::integer, 6) AS source,
       CASE WHEN id < 200000 * :size AND random() < 0.8 THEN date '2024-01-01' + pg_temp.skewed(300, 1) END AS deleted_on,
       repeat(md5(random()::text), 2) AS subject
FROM (SELECT id, CASE WHEN random() < 0.45 THEN pg_temp.skewed(2, 1) + 2 * (id / :size / 100000)::integer
                      ELSE pg_temp.skewed(1500, 2) END AS tenant
      FROM generate_series(1, (500000 * :size)::integer) id) drawn;

CREATE TABLE comments AS
SELECT row_number() OVER () AS id, tickets.id AS ticket_id, created_at + n * interval '5 hours' AS written_at,
       n = 1 OR random() < 0.1 AS public, 'language ' || pg_temp.mostly(tenant_id, 12) AS language, pg_temp.skewed(4000, 3) AS length
FROM tickets, generate_series(1, CASE WHEN tickets.id % 2000 = 0 THEN 600 WHEN state = 'closed' THEN 1 ELSE 3 END) n;

CREATE TABLE jobs AS
SELECT id, pg_temp.skewed(500000 * :size, 0.3) AS ticket_id, 'queue ' || queue AS queue,
       CASE WHEN id > 290000 * :size THEN 'ready' WHEN queue > 8 THEN 'failed' ELSE 'done' END AS status,
       timestamp '2022-01-01' + id / :size * interval '5 min' AS run_at, CASE WHEN queue > 8 THEN 5 ELSE pg_temp.skewed(3, 4) END AS attempts,
       md5(random()::text) AS payload
FROM (SELECT id, pg_temp.skewed(10, 3) AS queue FROM generate_series(1, (300000 * :size)::integer) id) drawn;
