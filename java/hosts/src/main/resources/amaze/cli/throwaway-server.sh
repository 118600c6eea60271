#!/bin/sh
# Runs a PostgreSQL server in a new private folder until standard input ends, and then removes it. That happens
# however the caller ends, so the script ignores the signals that the caller gets.
# The arguments are the folder of the server's programs, and the locales to try.
trap '' INT TERM HUP PIPE
programs=$1
shift
# Not under TMPDIR: a socket's path must be short, and the server's user must reach it.
home=$(mktemp -d /tmp/amaze-snapshot.XXXXXX) || exit
trap '"$programs/pg_ctl" -s -D "$home/data" -m immediate stop >/dev/null 2>&1; rm -rf "$home"' EXIT

for locale; do
  "$programs/initdb" -D "$home/data" -U postgres -E UTF8 --locale="$locale" --auth-local=trust --auth-host=reject \
    --no-sync >"$home/log" 2>&1 && break
done
if [ -d "$home/data/base" ] && cat >>"$home/data/postgresql.conf" <<END &&
listen_addresses = ''
port = 5432
unix_socket_directories = '$home'
fsync = off
autovacuum = off
max_connections = 20
max_locks_per_transaction = 2048
END
  "$programs/pg_ctl" -s -D "$home/data" -l "$home/log" start </dev/null >/dev/null 2>&1; then
  echo "ready $home"
  cat >/dev/null
else
  grep -E 'error|FATAL' "$home/log" | tail -n 1
fi
