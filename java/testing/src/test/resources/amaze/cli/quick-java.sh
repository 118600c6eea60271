#!/bin/sh
# Makes FOLDER a JAVA_HOME whose java starts amaze from an archive of loaded classes. It needs a server.
#   quick-java.sh FOLDER REAL_JAVA_HOME JAR
set -eu
folder=$1
java=$2/bin/java

mkdir "$folder/bin"
cp "$3" "$folder/amaze.jar"
[ ! -e "$2/release" ] || cp "$2/release" "$folder"
# PL/Java is pointed at the JVM beside the java program.
ln -s "$2/lib" "$folder/lib"

psql -Xq -c 'CREATE EXTENSION amaze CASCADE' -c 'CREATE TABLE t AS SELECT generate_series(1, 20000) AS n' -c ANALYZE
# A night loads the classes of advice, and those of builds too.
psql -Xq -o /dev/null -c 'SELECT * FROM t WHERE n = 1'
"$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit="$folder/classes" \
  -jar "$folder/amaze.jar" tune --budget 1GB

# An archive holds for one path of the jar, and each cluster has a copy of its own.
cat >"$folder/bin/java-process" <<END
#!/bin/sh
for argument; do
  shift
  case \$argument in */amaze.jar) argument='$folder/amaze.jar' ;; esac
  set -- "\$@" "\$argument"
done
exec '$java' '-XX:SharedArchiveFile=$folder/classes' -Xlog:disable "\$@"
END

# A sidecar with the usual arguments goes to WarmSidecar, where that listens.
cat >"$folder/bin/java" <<END
#!/bin/sh
case \$* in
  '-Xmx256m '*.Sidecar) [ ! -S '$folder/socket' ] || exec perl '$folder/relay.pl' '$folder/socket' ;;
esac
exec '$folder/bin/java-process' "\$@"
END
cat >"$folder/relay.pl" <<'END'
use Socket;
socket(my $sidecar, AF_UNIX, SOCK_STREAM, 0) or die $!;
connect($sidecar, pack_sockaddr_un($ARGV[0])) or die $!;
syswrite $sidecar, scalar <STDIN>;
syswrite STDOUT, $events while sysread $sidecar, $events, 65536;
END
chmod +x "$folder"/bin/*
chmod -R a+rX "$folder"
