-- Testing the same outcomes again each night would give the same answer. Without the extension, the history's own privileges decide.
SELECT EXISTS (SELECT FROM amaze.outcomes
               WHERE noted_at > ALL (SELECT finished_at FROM amaze.nights
                                     WHERE role_name = caller AND outcome = 'done' AND finished_at < began))
       AND true = ALL (SELECT has_function_privilege(caller, (extnamespace::regnamespace || '.amaze_train(jsonb)')::regprocedure, 'EXECUTE')
                       FROM pg_extension WHERE extname = 'amaze') AS due
FROM (SELECT ?::text AS caller, ?::timestamptz AS began) run
