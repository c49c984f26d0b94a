# Runs Jazzer on the classes named *FuzzTest. Sourced by ./dev.

jazzer_version=0.30.0
sanitizers=com.code_intelligence.jazzer.sanitizers

# fuzz [SECONDS [CLASS...]]: each target runs for so long, 60 seconds by default.
fuzz() {
  local seconds=${1:-60} out=$root/target/fuzz sources=() source module modules='' name failed=0
  if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then usage; fi
  while IFS= read -r source; do
    name=$(basename "$source" .java)
    if [[ $# -le 1 || " ${*:2} " == *" $name "* ]]; then
      sources+=("$source")
      modules+=,${source%%/src/*}
    fi
  done < <(git -C "$root" ls-files --cached --others --exclude-standard '*FuzzTest.java')
  if [[ ${#sources[@]} == 0 ]]; then
    echo "dev: no such fuzz target. They are the classes named *FuzzTest." >&2
    return 2
  fi

  for name in jazzer jazzer-api; do
    [[ -f $out/lib/$name-$jazzer_version.jar ]] || maven --quiet --non-recursive dependency:copy \
      -Dartifact="com.code-intelligence:$name:$jazzer_version" -DoutputDirectory="$out/lib"
  done
  maven --quiet -pl "${modules#,}" -am test-compile dependency:build-classpath -Dmdep.outputFile=target/fuzz-classpath

  for source in "${sources[@]}"; do
    module=$root/${source%%/src/*} name=$(basename "$source" .java)
    local class=${source#*/src/test/java/} inputs=$module/src/test/resources/fuzz/$name
    class=${class%.java}
    mkdir -p "$out/$name"
    # A finding is written among the stored inputs, so it is a failing test until it is fixed.
    if "$jdk/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+EnableDynamicAgentLoading -Djdk.attach.allowAttachSelf=true \
      --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Dselvedge.checkout="$root" \
      -cp "$out/lib/*:$module/target/plain/classes:$module/target/plain/test-classes:$(<"$module/target/fuzz-classpath")" \
      com.code_intelligence.jazzer.Jazzer --target_class="${class//\//.}" --reproducer_path="$out" --keep_going=5 \
      --instrumentation_includes='dev.selvedge.**' --custom_hook_includes='dev.selvedge.**' \
      --disabled_hooks="$sanitizers.RegexInjection:$sanitizers.RegexRoadblocks:$sanitizers.UnsafeSanitizer" \
      -report_slow_units=60 -len_control=0 -max_total_time="$seconds" -max_len=400 -timeout=60 -artifact_prefix="$inputs/" \
      "$out/$name" "$inputs" >"$out/$name.log" 2>&1 &&
      ! grep -q '^== Java Exception' "$out/$name.log"; then # Going on after a finding, Jazzer exits with 0.
      echo "$name: $(grep '^Done' "$out/$name.log"), nothing found"
    else
      failed=1
      echo "$name failed; all is in $out/$name.log"
      grep -E -A12 '^== Java Exception|ERROR' "$out/$name.log" || true
    fi
  done
  return $failed
}
