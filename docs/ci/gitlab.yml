# Add this job to .gitlab-ci.yml, and set its variables. See review.md in amaze's manual.
# It runs the merge request's own code, and needs no token and no protected variable.
amaze-review:
  image: debian:trixie
  interruptible: true
  timeout: 45m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    # Where you keep the file that "make archive" has built, and its SHA-256.
    AMAZE_URL: https://downloads.example.com/amaze-0.4.0-command.tar.gz
    AMAZE_SHA256: replace-me
    # Production's major version.
    POSTGRES: "17"
    SNAPSHOT: db/production.amaze
    # A file with the commit whose migrations production had run at that time.
    DEPLOYED: db/production.commit
    ACCEPTED: db/accepted-findings.txt
    # A folder of .sql files.
    MIGRATIONS: db/migration
    # Both find their server in PGHOST, PGPORT, PGUSER and PGPASSWORD. Only the second is logged.
    PREPARE_TESTS: make test-database
    RUN_TESTS: make test
  before_script:
    - |
      apt-get update
      apt-get install -y ca-certificates curl git make postgresql-common default-jre-headless
      /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
      apt-get install -y "postgresql-$POSTGRES" "postgresql-$POSTGRES-hypopg"
  script:
    - |
      set -o pipefail
      mkdir -p .amaze/program .amaze/migration
      curl -fsSL -o .amaze/archive "$AMAZE_URL"
      echo "$AMAZE_SHA256  .amaze/archive" | sha256sum -c
      tar -xzf .amaze/archive -C .amaze/program --strip-components=1
    - |
      git diff -z --name-only --diff-filter=AM --end-of-options "$(cat "$DEPLOYED")" HEAD -- "$MIGRATIONS" |
        xargs -0r cp --parents -t .amaze/migration --
    - |
      pg_virtualenv -t -v "$POSTGRES" bash -e <<'END'
      sh -ec "$PREPARE_TESTS" </dev/null
      psql -Xq -c 'ALTER SYSTEM SET log_statement = "all"' -c 'SELECT pg_reload_conf()'
      sh -ec "$RUN_TESTS" </dev/null
      cp "$(pg_lsclusters -h | awk '{ print $7 }')" .amaze/tests.log
      END
    - |
      .amaze/program/bin/amaze review --snapshot "$SNAPSHOT" --accepted "$ACCEPTED" \
        --migration .amaze/migration --workload .amaze/tests.log --format markdown | tee review.md
  artifacts:
    when: always
    expose_as: amaze review
    paths:
      - review.md
