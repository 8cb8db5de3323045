#!/bin/sh
# Runs a JUnit 4 or 5 suite. Each test class is compiled with what it uses, so one that does not compile fails alone.
set -f
IFS='
'
jars=$(find . -name '*.jar' | sort | tr '\n' ':')
installed=/usr/share/java/junit-platform-console-standalone.jar
case $jars in
  *junit-platform-console*) ;;
  *)
    [ -f $installed ] || {
      echo "JUnit is not installed: run \`sudo apt install junit5\`, or add the console's standalone jar to \`files\`"
      exit 127
    }
    jars=$jars$installed:/usr/share/java/junit4.jar:
    ;;
esac
compile() {
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-Xmx512m -nowarn -proc:none -encoding UTF-8 \
    -cp "$jars" -sourcepath . -d .framegrade/classes "$@"
}
# shellcheck disable=SC2086 # a name a line
compile $FRAMEGRADE_TESTS || for test in $FRAMEGRADE_TESTS; do compile "$test" >/dev/null 2>&1; done
count=$#
for test in $FRAMEGRADE_TESTS; do
  class=${test%.java}
  if [ -f ".framegrade/classes/$class.class" ]; then set -- "$@" --select-class "$(echo "$class" | tr / .)"; fi
done
[ $# -gt "$count" ] || exit 1
# JUnit's limit goes by the clock on the wall, so it is the longer one.
launch() {
  java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx512m -Dfile.encoding=UTF-8 -cp "$jars.framegrade/classes" \
    org.junit.platform.console.ConsoleLauncher "$@" --reports-dir reports --details none \
    --config "junit.jupiter.execution.timeout.default=${FRAMEGRADE_WALL_SECONDS}s" \
    --config junit.jupiter.execution.timeout.thread.mode.default=SEPARATE_THREAD </dev/null >/dev/null 2>&1
}
# Newer launchers want a command.
launch "$@" || [ -f reports/TEST-junit-jupiter.xml ] || launch execute "$@"
