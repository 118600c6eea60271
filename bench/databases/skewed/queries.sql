-- name: q01
SELECT q.id, q.title, q.views,
  (SELECT count(*) FROM answers a WHERE a.question_id = q.id AND a.deleted_at IS NULL) AS answers,
  (SELECT max(c.created_at) FROM comments c WHERE c.question_id = q.id) AS last_comment
FROM questions q
WHERE q.topic_id = 2 AND q.created_at >= '2024-06-01'
ORDER BY q.views DESC, q.id LIMIT 10;

-- name: q02
SELECT q.topic_id, count(*) AS pairs, avg(a.score - c.score) AS lead
FROM questions q
JOIN answers a ON a.question_id = q.id
JOIN comments c ON c.question_id = q.id AND c.created_at > a.created_at
WHERE q.is_protected AND q.views > 60000 AND q.score > 400 AND q.bounty IS NOT NULL
GROUP BY q.topic_id ORDER BY pairs DESC;

-- name: q03
SELECT t.name, count(*) AS answers, sum(a.score) AS score
FROM users u
JOIN answers a ON a.author_id = u.id
JOIN question_tags qt ON qt.question_id = a.question_id
JOIN tags t ON t.id = qt.tag_id
WHERE u.name = (SELECT name FROM users WHERE id = 3) AND a.deleted_at IS NULL
GROUP BY t.name ORDER BY score DESC, t.name LIMIT 20;

-- name: q04
SELECT b.class, count(*) AS pairs, count(DISTINCT a.question_id) AS questions
FROM users u
JOIN awards w ON w.user_id = u.id
JOIN badges b ON b.id = w.badge_id
JOIN answers a ON a.author_id = u.id AND a.created_at BETWEEN w.awarded_at - interval '7 days' AND w.awarded_at
WHERE u.role = 'moderator' AND u.reputation > 30000 AND u.website IS NOT NULL
  AND w.awarded_at >= '2024-07-01'
GROUP BY b.class;

-- name: q05
SELECT q.id, q.title, q.created_at
FROM questions q
JOIN question_tags qt ON qt.question_id = q.id
JOIN tags t ON t.id = qt.tag_id
WHERE t.name = 'databases-deadlock' AND q.status = 'open'
  AND NOT EXISTS (SELECT 1 FROM answers a WHERE a.question_id = q.id AND a.deleted_at IS NULL)
  AND EXISTS (SELECT 1 FROM votes v WHERE v.question_id = q.id AND v.kind = 'up')
ORDER BY q.score DESC, q.id LIMIT 30;

-- name: q06
SELECT date_trunc('month', v.created_at) AS month, v.kind, count(*) AS votes, count(DISTINCT v.voter_id) AS voters
FROM votes v JOIN questions q ON q.id = v.question_id
WHERE v.created_at >= '2023-01-01' AND v.created_at < '2025-01-01' AND q.language = 'en'
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: q07
SELECT b2.question_id, q.title, count(*) AS shared
FROM bookmarks b1
JOIN bookmarks b2 ON b2.user_id = b1.user_id AND b2.question_id <> b1.question_id
JOIN questions q ON q.id = b2.question_id
WHERE b1.question_id = (SELECT id FROM questions WHERE topic_id = 1 ORDER BY views DESC, id LIMIT 1)
GROUP BY b2.question_id, q.title ORDER BY shared DESC, b2.question_id LIMIT 15;

-- name: q08
SELECT u.id, u.name, u.reputation, recent.question_id, recent.created_at
FROM (SELECT id, name, reputation FROM users WHERE country_id = 4 ORDER BY reputation DESC, id LIMIT 20) u
CROSS JOIN LATERAL (SELECT a.question_id, a.created_at FROM answers a
                    WHERE a.author_id = u.id ORDER BY a.created_at DESC, a.id LIMIT 3) recent
ORDER BY u.reputation DESC, recent.created_at DESC;

-- name: q09
SELECT n.name, count(*) AS votes, sum(v.weight) AS weight
FROM countries n
JOIN users u ON u.country_id = n.id
JOIN answers a ON a.author_id = u.id
JOIN votes v ON v.question_id = a.question_id
WHERE n.region = 'south' AND n.currency = 'SOL' AND n.language = 'es' AND u.language = 'es'
  AND a.language = 'es' AND a.score > 2 AND v.kind = 'up'
GROUP BY n.name ORDER BY votes DESC;

-- name: q10
SELECT u.id, u.name, count(DISTINCT q.id) AS questions, count(*) AS flags
FROM questions q
JOIN users u ON u.id = q.author_id
JOIN flags f ON f.question_id = q.id
WHERE q.status = 'spam' AND f.reason = 'spam'
  AND q.created_at >= '2024-01-01'
  AND NOT EXISTS (SELECT 1 FROM comments c WHERE c.author_id = u.id AND c.score > 0)
GROUP BY u.id, u.name ORDER BY flags DESC, u.id LIMIT 25;

-- name: q11
SELECT t2.name, count(*) AS together, avg(q.score) AS score
FROM tags t1
JOIN question_tags x ON x.tag_id = t1.id
JOIN question_tags y ON y.question_id = x.question_id AND y.tag_id <> x.tag_id
JOIN tags t2 ON t2.id = y.tag_id
JOIN questions q ON q.id = x.question_id
WHERE t1.name IN ('web-error', 'web-list', 'databases-error')
GROUP BY t2.name ORDER BY together DESC, t2.name LIMIT 20;

-- name: q12
SELECT q.id, q.title, q.score
FROM questions q
WHERE q.title LIKE 'Proxy timeout%' AND q.created_at >= '2024-01-01'
  AND q.score >= (SELECT count(*) FROM votes v WHERE v.question_id = q.id AND v.kind = 'down')
ORDER BY q.created_at DESC LIMIT 8;

-- name: q13
SELECT r.editor_id, count(*) AS later_votes, count(*) FILTER (WHERE v.kind = 'down') AS down
FROM questions q
JOIN revisions r ON r.question_id = q.id
JOIN votes v ON v.question_id = q.id AND v.created_at > r.created_at
WHERE q.status = 'locked' AND q.is_protected AND q.views > 30000 AND r.kind IN ('rollback', 'retag')
GROUP BY r.editor_id ORDER BY later_votes DESC, r.editor_id LIMIT 20;

-- name: q14
SELECT p.name, percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM f.first_at - q.created_at)) AS median_wait
FROM questions q
JOIN topics p ON p.id = q.topic_id
JOIN (SELECT question_id, min(created_at) AS first_at FROM answers GROUP BY question_id) f ON f.question_id = q.id
WHERE q.created_at >= '2020-01-01'
GROUP BY p.name ORDER BY median_wait;

-- name: q15
SELECT 'answer' AS kind, question_id, created_at FROM answers WHERE author_id = 812
UNION ALL SELECT 'comment', question_id, created_at FROM comments WHERE author_id = 812
UNION ALL SELECT 'vote', question_id, created_at FROM votes WHERE voter_id = 812
UNION ALL SELECT 'revision', question_id, created_at FROM revisions WHERE editor_id = 812
ORDER BY created_at DESC, question_id LIMIT 50;

-- name: q16
SELECT n.region, t.name, count(*) AS answers, max(a.score) AS best
FROM topics p
JOIN tags t ON t.topic_id = p.id
JOIN question_tags qt ON qt.tag_id = t.id
JOIN questions q ON q.id = qt.question_id
JOIN answers a ON a.question_id = q.id
JOIN users u ON u.id = a.author_id
JOIN countries n ON n.id = u.country_id
WHERE p.area = 'applications' AND t.is_featured AND u.reputation > 5000
  AND EXISTS (SELECT 1 FROM comments c WHERE c.question_id = q.id AND c.score > 3)
GROUP BY n.region, t.name ORDER BY answers DESC, 1, 2;

-- name: q17
SELECT f.id, f.reason, q.title,
  (SELECT count(*) FROM votes v WHERE v.question_id = f.question_id AND v.kind IN ('close', 'down')) AS against,
  (SELECT count(*) FROM flags g WHERE g.reporter_id = f.reporter_id AND g.outcome = 'declined') AS declined
FROM flags f JOIN questions q ON q.id = f.question_id
WHERE f.outcome = 'pending' AND f.handler_id IS NULL AND f.reason = 'duplicate'
ORDER BY f.created_at, f.id LIMIT 8;

-- name: q18
SELECT c.author_id, a.author_id AS answerer, count(*) AS meetings
FROM users u
JOIN comments c ON c.author_id = u.id
JOIN answers a ON a.question_id = c.question_id AND a.author_id <> c.author_id
WHERE u.role = 'moderator' AND u.reputation > 80000 AND u.created_at < '2015-04-01' AND a.score > 0
GROUP BY 1, 2 ORDER BY meetings DESC, 1, 2 LIMIT 20;

-- name: q19
SELECT target.id, target.title, count(*) AS duplicates, sum(source.views) AS views
FROM revisions r
JOIN questions source ON source.id = r.question_id
JOIN questions target ON target.id = r.linked_question_id
WHERE r.kind = 'duplicate' AND source.status = 'closed' AND source.closed_at IS NOT NULL AND source.score <= 0
  AND r.created_at >= '2024-01-01'
  AND EXISTS (SELECT 1 FROM comments c WHERE c.question_id = source.id AND c.body LIKE 'Possible duplicate%')
GROUP BY target.id, target.title ORDER BY duplicates DESC, target.id LIMIT 20;

-- name: q20
SELECT u.id, u.name, u.reputation
FROM users u
WHERE u.reputation BETWEEN 150 AND 400 AND u.language = 'ja'
  AND EXISTS (SELECT 1 FROM votes v WHERE v.voter_id = u.id AND v.created_at >= '2024-01-01')
  AND NOT EXISTS (SELECT 1 FROM answers a WHERE a.author_id = u.id AND a.is_accepted)
  AND NOT EXISTS (SELECT 1 FROM comments c WHERE c.author_id = u.id AND c.created_at >= '2024-07-01')
ORDER BY u.reputation DESC, u.id LIMIT 100;

-- name: q21
SELECT topic_id, author_id, score, place
FROM (SELECT q.topic_id, a.author_id, sum(a.score) AS score,
        rank() OVER (PARTITION BY q.topic_id ORDER BY sum(a.score) DESC) AS place
      FROM answers a JOIN questions q ON q.id = a.question_id
      WHERE a.created_at >= '2022-01-01' AND a.deleted_at IS NULL
      GROUP BY q.topic_id, a.author_id) s
WHERE place <= 3 ORDER BY topic_id, place, author_id;

-- name: q22
SELECT d.day, (SELECT count(*) FROM votes v WHERE v.created_at >= d.day AND v.created_at < d.day + interval '1 day') AS votes,
  (SELECT count(DISTINCT c.author_id) FROM comments c WHERE c.created_at >= d.day AND c.created_at < d.day + interval '1 day') AS commenters
FROM generate_series(timestamp '2024-11-04', timestamp '2024-11-08', interval '1 day') d(day)
ORDER BY d.day;

-- name: q23
SELECT q.id, q.title, count(*) AS loyal_votes
FROM questions q
JOIN bookmarks b ON b.question_id = q.id
JOIN votes v ON v.question_id = q.id AND v.voter_id = b.user_id
WHERE q.is_protected AND q.score > 60 AND q.views > 8000 AND q.language = 'en'
GROUP BY q.id, q.title ORDER BY loyal_votes DESC, q.id LIMIT 20;

-- name: q24
SELECT c.id, c.created_at, c.body, q.title
FROM comments c JOIN questions q ON q.id = c.question_id
WHERE q.topic_id = 20 AND q.client = 'mobile' AND c.client = 'mobile' AND c.body LIKE '%timeout%'
ORDER BY c.created_at, c.id LIMIT 20;

-- name: q25
SELECT b.name, count(DISTINCT w.user_id) AS holders, count(*) AS pairs, avg(q.score) AS score
FROM badges b
JOIN awards w ON w.badge_id = b.id
JOIN tags t ON t.id = w.tag_id
JOIN answers a ON a.author_id = w.user_id AND a.is_accepted
JOIN questions q ON q.id = a.question_id AND q.topic_id = t.topic_id
WHERE b.class = 'gold' AND b.name LIKE '%Master' AND t.is_featured AND w.awarded_at >= '2024-01-01'
GROUP BY b.name ORDER BY pairs DESC;

-- name: q26
SELECT a.id, a.question_id, a.score,
  (SELECT max(o.score) FROM answers o WHERE o.question_id = a.question_id AND o.id <> a.id) AS best_other
FROM answers a
WHERE a.author_id = 95 AND a.is_accepted
ORDER BY a.score DESC, a.id LIMIT 20;

-- name: q27
SELECT v.voter_id, q.author_id, count(*) AS votes
FROM votes v JOIN questions q ON q.id = v.question_id
WHERE v.kind = 'up' AND v.voter_id IS NOT NULL AND v.created_at >= '2023-07-01'
GROUP BY v.voter_id, q.author_id HAVING count(*) >= 5
ORDER BY votes DESC, 1, 2 LIMIT 50;

-- name: q28
SELECT u.role, count(*) AS comments, count(DISTINCT q.id) AS questions
FROM questions q
JOIN revisions r ON r.question_id = q.id
JOIN comments c ON c.question_id = q.id
LEFT JOIN users u ON u.id = c.author_id
WHERE q.bounty >= 100 AND q.views > 5000 AND q.score > 40 AND r.kind = 'rollback'
  AND c.created_at BETWEEN r.created_at AND r.created_at + interval '30 days'
GROUP BY u.role ORDER BY comments DESC;

-- name: q29
SELECT q.id, q.title, count(DISTINCT v.id) AS votes, count(DISTINCT c.id) AS comments, count(DISTINCT b.user_id) AS bookmarks
FROM questions q
LEFT JOIN votes v ON v.question_id = q.id AND v.kind = 'down'
LEFT JOIN comments c ON c.question_id = q.id AND c.score > 2
LEFT JOIN bookmarks b ON b.question_id = q.id AND b.folder = 'work'
WHERE q.author_id = 2750
GROUP BY q.id, q.title ORDER BY votes DESC, q.id LIMIT 20;

-- name: q30
WITH newcomers AS (
  SELECT id FROM users WHERE created_at >= '2023-03-01' AND created_at < '2023-04-01'
)
SELECT date_trunc('quarter', c.created_at) AS quarter, count(DISTINCT c.author_id) AS active, count(*) AS comments
FROM comments c
WHERE c.author_id IN (SELECT id FROM newcomers)
  AND c.question_id IN (SELECT v.question_id FROM votes v WHERE v.voter_id IN (SELECT id FROM newcomers))
GROUP BY 1 ORDER BY 1;

-- name: q31
SELECT h.name, f.reason, count(*) AS flags, avg(r.changed_chars) AS changed
FROM flags f
JOIN users h ON h.id = f.handler_id
JOIN questions q ON q.id = f.question_id
JOIN revisions r ON r.question_id = q.id
JOIN answers a ON a.question_id = q.id AND a.author_id = r.editor_id
WHERE f.reason = 'rude' AND f.outcome = 'declined' AND h.role = 'moderator' AND q.is_protected
  AND f.created_at >= '2020-01-01'
GROUP BY h.name, f.reason ORDER BY flags DESC, h.name LIMIT 15;

-- name: q32
SELECT u.id, u.name, u.reputation,
  (SELECT max(v.created_at) FROM votes v WHERE v.voter_id = u.id) AS last_vote,
  (SELECT count(*) FROM awards w WHERE w.user_id = u.id) AS awards
FROM users u
WHERE u.name LIKE 'kernel%' AND (u.role = 'suspended' OR u.website IS NOT NULL)
ORDER BY u.last_seen_at DESC, u.id LIMIT 10;
