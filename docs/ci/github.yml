# Copy this to .github/workflows/amaze.yml, and set the variables under env. See review.md in amaze's manual.
name: amaze review

# Never pull_request_target: the review runs the pull request's own code.
on: pull_request

permissions:
  contents: read

concurrency:
  group: amaze-${{ github.ref }}
  cancel-in-progress: true

env:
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

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install packages
        run: |
          sudo apt-get update
          sudo apt-get install -y postgresql-common default-jre-headless
          sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          sudo apt-get install -y "postgresql-$POSTGRES" "postgresql-$POSTGRES-hypopg"
      - name: Install amaze
        run: |
          mkdir -p .amaze/program .amaze/migration
          curl -fsSL -o .amaze/archive "$AMAZE_URL"
          echo "$AMAZE_SHA256  .amaze/archive" | sha256sum -c
          tar -xzf .amaze/archive -C .amaze/program --strip-components=1
      - name: Collect the migrations that production lacks
        run: |
          git diff -z --name-only --diff-filter=AM --end-of-options "$(cat "$DEPLOYED")" HEAD -- "$MIGRATIONS" |
            xargs -0r cp --parents -t .amaze/migration --
      - name: Run the tests and log their statements
        run: |
          pg_virtualenv -t -v "$POSTGRES" bash -e <<'END'
          sh -ec "$PREPARE_TESTS" </dev/null
          psql -Xq -c 'ALTER SYSTEM SET log_statement = "all"' -c 'SELECT pg_reload_conf()'
          sh -ec "$RUN_TESTS" </dev/null
          cp "$(pg_lsclusters -h | awk '{ print $7 }')" .amaze/tests.log
          END
      - name: Review
        run: |
          .amaze/program/bin/amaze review --snapshot "$SNAPSHOT" --accepted "$ACCEPTED" \
            --migration .amaze/migration --workload .amaze/tests.log --format markdown |
            tee review.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('review.md') != '' }}
        with:
          name: amaze-review
          path: review.md

  # The one job that may write runs none of the pull request's code. A fork gets only the summary.
  comment:
    needs: review
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]' }}
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: amaze-review
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          test -s review.md || printf '<!-- amaze review -->\nThe review has failed. Its log says why.\n' >review.md
          issues=repos/$GITHUB_REPOSITORY/issues
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq \
            '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- amaze review -->"))) | .id')
          if [ -n "$earlier" ]; then
            gh api --silent -X PATCH "$issues/comments/${earlier##*$'\n'}" -F body=@review.md
          elif ! grep -qx '## amaze review: no finding' review.md; then
            gh api --silent "$issues/$NUMBER/comments" -F body=@review.md
          fi
