#!/bin/sh
# Stands in for ./selvedge in the image, where the jars are built already.
# shellcheck disable=SC2086 # SELVEDGE_JAVA_OPTS holds several words.
exec java -Xlog:disable -Xlog:all=warning:stderr -XX:+UseSerialGC -XX:-UsePerfData -XX:MaxRAMPercentage=50 \
  --enable-native-access=ALL-UNNAMED ${SELVEDGE_JAVA_OPTS:-} -cp '/opt/selvedge/lib/*' dev.selvedge.cli.Main "$@"
