-- Version 0.3.0 stored the server's message for a build that failed, and that can quote a row's value.
-- Such rows also arrive with a restored dump, which no migration sees.
WITH journal AS (
    UPDATE amaze.journal SET detail = regexp_replace(detail, '(: |^value )".*', '\1(value removed)')
    WHERE action = 'failed' AND detail ~ '(: |^value )"'
)
UPDATE amaze.builds SET detail = regexp_replace(detail, '(: |^value )".*', '\1(value removed)')
WHERE fate = 'failed' AND detail ~ '(: |^value )"'
