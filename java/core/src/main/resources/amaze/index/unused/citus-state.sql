-- A shard that is moved, copied or split counts its scans from zero. shards.sql says how that is seen.
SELECT (SELECT md5(coalesce(string_agg(p.placementid::text, ' ' ORDER BY p.placementid), ''))
        FROM pg_dist_partition d JOIN pg_dist_shard USING (logicalrelid) JOIN pg_dist_placement p USING (shardid)
        WHERE NOT p.xmin = d.xmin) AS moved,
       (SELECT string_agg(nodename || ':' || nodeport, ', ' ORDER BY nodeid)
        FROM pg_dist_node WHERE noderole = 'secondary') AS secondaries
