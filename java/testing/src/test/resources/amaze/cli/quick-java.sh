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
cat >"$folder/bin/java" <<END
#!/bin/sh
for argument; do
  shift
  case \$argument in */amaze.jar) argument='$folder/amaze.jar' ;; esac
  set -- "\$@" "\$argument"
done
exec '$java' '-XX:SharedArchiveFile=$folder/classes' -Xlog:disable "\$@"
END
chmod +x "$folder/bin/java"
chmod -R a+rX "$folder"
