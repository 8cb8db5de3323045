#!/bin/sh
# Compiles a JUnit 4 or 5 suite with the classes that it uses, and runs it. Errors of the compiler go to `errors`.
set -f
IFS='
'
out=.framegrade/out
classes=.framegrade/classes
jars=$(find . -name '*.jar' | sort | tr '\n' ':')
installed=/usr/share/java/junit-platform-console-standalone.jar
case $jars in
  *junit-platform-console*) jars=$(find . -name '*junit-platform-console*.jar' | head -n 1):$jars ;;
  *)
    [ -f $installed ] || {
      echo "JUnit is not installed: run \`sudo apt install junit5\`, or add the console's standalone jar to \`files\`"
      exit 127
    }
    jars=$installed:/usr/share/java/junit4.jar:$jars
    ;;
esac
for library in hamcrest assertj-core mockito-core byte-buddy byte-buddy-agent byte-buddy-dep objenesis asm asm-commons; do
  [ ! -f /usr/share/java/$library.jar ] || jars=$jars/usr/share/java/$library.jar:
done
mkdir -p $out $classes/META-INF/services
echo FramegradeJUnit >$classes/META-INF/services/org.junit.jupiter.api.extension.Extension
# shellcheck disable=SC2086 # a name a line
javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-Xmx512m -J-Duser.language=en -nowarn -proc:none -encoding UTF-8 \
  -Xmaxerrs 5000 -XDshould-stop.ifError=FLOW -cp "$jars" -sourcepath . -d $classes \
  $FRAMEGRADE_SOURCES .framegrade/FramegradeJUnit.java >.framegrade/errors 2>&1 || {
  mv .framegrade/errors $out/errors
  exit 1
}
resources=$(find . -type d -name resources | sort -r | tr '\n' ':')
: >$out/journal
while :; do
  java -ea -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx512m -Dfile.encoding=UTF-8 -Djava.io.tmpdir="$PWD/.framegrade" \
    -cp "$jars$classes:$resources." FramegradeJUnit "$@" </dev/null 2>&1 >/dev/null | tail -c 4000
  tail -n 1 $out/journal | grep -q '^again' || break
  echo restarted >>$out/journal
done
