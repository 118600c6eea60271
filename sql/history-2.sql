-- From format 1 to format 2, which adds saved workloads. Both the extension and "amaze init" run this file.
CREATE TABLE amaze.workloads (
    owner_name text NOT NULL,
    name       text NOT NULL,
    created_at timestamptz NOT NULL,
    saved_at   timestamptz NOT NULL,
    PRIMARY KEY (owner_name, name)
);

-- The figures are totals over all saves. Only where "recorded" is true has a server vouched for the role.
CREATE TABLE amaze.workload_statements (
    owner_name  text NOT NULL,
    name        text NOT NULL,
    digest      text NOT NULL,
    recorded    boolean NOT NULL,
    query       text NOT NULL,
    calls       bigint NOT NULL,
    total_ms    double precision,
    rows        double precision,
    blocks      double precision,
    queryid     bigint,
    toplevel    boolean NOT NULL,
    role_name   text NOT NULL,
    search_path text,
    example     text,
    PRIMARY KEY (owner_name, name, digest),
    FOREIGN KEY (owner_name, name) REFERENCES amaze.workloads ON DELETE CASCADE ON UPDATE CASCADE
);

-- What each source held when it was last saved, so that the next save adds only what is new.
CREATE TABLE amaze.workload_sources (
    owner_name text NOT NULL,
    name       text NOT NULL,
    source     text NOT NULL,
    server     text,
    revision   bigint NOT NULL,
    counters   json NOT NULL,
    PRIMARY KEY (owner_name, name, source),
    FOREIGN KEY (owner_name, name) REFERENCES amaze.workloads ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version;
