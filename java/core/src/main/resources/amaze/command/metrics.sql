-- One row for each sample, from the relations that a monitoring role may be given. A NULL is no sample.
WITH status AS (
    SELECT * FROM amaze.status
), finished AS (
    SELECT * FROM amaze.nights WHERE finished_at IS NOT NULL ORDER BY night_id DESC LIMIT 1
), live AS (
    SELECT CASE state WHEN 'migrated' THEN 'migration' ELSE 'amaze' END AS origin, *
    FROM amaze.indexes WHERE state IN ('live', 'migrated')
), saving AS (
    -- A run's share is one of the time that the earlier runs had left.
    SELECT 1 - exp(sum(ln(1 - least(predicted, 0.999999))) FILTER (WHERE predicted IS NOT NULL)) AS predicted,
           1 - exp(sum(ln(1 - least(proved, 0.999999))) FILTER (WHERE proved IS NOT NULL)) AS proved,
           1 - exp(sum(ln(1 - least(verified, 0.999999))) FILTER (WHERE verified IS NOT NULL)) AS verified
    FROM (SELECT sum(predicted_pct) / 100 AS predicted, sum(proved_pct) / 100 AS proved, sum(verified_pct) / 100 AS verified
          FROM live GROUP BY run_id) AS runs
), sample (metric, help, labels, value) AS (
    SELECT 'night_outcome', 'Whether the last tuning run has this outcome.', json_build_object('outcome', word),
           (outcome = word)::integer::numeric
    FROM status, unnest('{running,done,blind,incomplete,outside window,failed,interrupted}'::text[]) AS word
    UNION ALL
    SELECT 'indexes', 'The indexes that amaze has built or recognised, by who built them and by their verdict.',
           json_build_object('origin', builder, 'verdict', word),
           (SELECT count(*) FROM live WHERE origin = builder AND coalesce(verdict, 'waiting') = word)
    FROM unnest('{amaze,migration}'::text[]) AS builder, unnest('{waiting,helped,no effect,harmed,unknown}'::text[]) AS word
    UNION ALL
    SELECT 'saving_measured_ratio', 'The share of workload time that amaze''s and the migrated indexes were measured to save.',
           json_build_object('method', method), share
    FROM saving, LATERAL (VALUES ('trial', proved), ('verification', verified)) AS measured (method, share)
    UNION ALL
    SELECT metric, help, '{}', value FROM status, saving, LATERAL (VALUES
        ('saving_predicted_ratio', 'The share of workload time that amaze''s and the migrated indexes were predicted to save.', predicted),
        ('night_start_timestamp_seconds', 'When the last tuning run began.', extract(epoch FROM last_night_at)),
        ('night_success_timestamp_seconds', 'When a tuning run last ended with the outcome done.',
         (SELECT extract(epoch FROM max(finished_at)) FROM amaze.nights WHERE outcome = 'done')),
        ('night_duration_seconds', 'How long the last tuning run that has ended took.',
         (SELECT extract(epoch FROM finished_at - started_at) FROM finished)),
        ('workload_planned_ratio', 'The share of workload time that a tuning run last could plan.',
         (SELECT planned_pct / 100 FROM amaze.nights WHERE planned_pct IS NOT NULL ORDER BY night_id DESC LIMIT 1)),
        ('budget_bytes', 'The budget that a tuning run last had.',
         (SELECT budget_bytes FROM amaze.nights WHERE budget_bytes IS NOT NULL ORDER BY night_id DESC LIMIT 1)),
        ('owned_bytes', 'The size of amaze''s own indexes at its last call.', owned_bytes),
        ('unfinished_indexes', 'The indexes whose build, trial or drop is under way or was interrupted.', unfinished),
        ('revert_timestamp_seconds', 'When amaze last dropped an index that had made the workload slower.',
         extract(epoch FROM last_revert_at)),
        ('held_indexes', 'The indexes that wait for approval.', held),
        ('held_saving_predicted_ratio', 'The share of workload time that the unbuilt ones among them are predicted to save.',
         (SELECT least(coalesce(sum(saving_pct), 0) / 100, 1) FROM amaze.held WHERE NOT built))
    ) AS single (metric, help, value)
)
SELECT metric, help, labels, trim_scale(round(value, 6)) AS value FROM sample WHERE value IS NOT NULL
