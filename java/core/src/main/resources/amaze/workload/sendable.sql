-- The text "own.text", with an underscore for each character beyond ASCII if the caller is replacing.
-- A SQL_ASCII database holds bytes, and there a text that is valid UTF-8 stays as it is.
CASE WHEN NOT given.replacing THEN own.text
     WHEN getdatabaseencoding() = 'SQL_ASCII' AND own.text ~ (
              '^([\x01-\x7f]|[\xc2-\xdf][\x80-\xbf]'
              || '|(\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]'
              || '|(\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf][\x80-\xbf])*$') THEN own.text
     ELSE regexp_replace(own.text, '[^[:ascii:]]', '_', 'g') END
