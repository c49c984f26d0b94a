# Keeps a runnable build of the checkout at $root. Sourced by ./selvedge; prints only to stderr.
#
# Each build gets a folder of its own, named by its content, so rebuilding never changes a jar
# under a running server. The file `current` names the newest; its time is when that build began.
builds=$root/target/builds
launcher=$root/selvedge
trust=""

find_java() {
  find_jdk
}

find_build() {
  find_java
  build_if_stale
}

is_stale() {
  local name source sources=()
  { read -r name <"$builds/current"; } 2>/dev/null || return 0
  build=$builds/$name
  [[ -d $build/lib ]] || return 0
  for source in "$root"/{,{core,lib,toolsets,agent}/*/}{pom.xml,src/main}; do
    [[ -e $source ]] && sources+=("$source")
  done
  [[ -n $(find "${sources[@]}" -newer "$builds/current" -print -quit) ]]
}

# Sets $build to the folder of an up-to-date build.
build_if_stale() {
  is_stale || return 0
  if ! mkdir -p "$builds" 2>/dev/null || [[ ! -w $builds ]]; then
    echo "selvedge: it must be built first, but $root is not writable. Run it once as its owner." >&2
    exit 1
  fi
  # The lock goes with the descriptor, so a killed build leaves none behind.
  exec 9>"$builds/lock"
  if ! take_lock now; then
    echo "selvedge: waiting for another build to finish" >&2
    take_lock eventually
  fi
  if is_stale; then
    make_build
  fi
  exec 9>&-
}

make_build() {
  echo "selvedge: building (the first time also downloads its libraries, and takes a minute or two)" >&2
  local draft=$builds/draft jar jars name
  rm -rf "$draft" && mkdir -p "$draft/lib" && touch "$builds/began"
  if ! maven -Plauncher -pl :selvedge-cli -am package </dev/null 2>&1 | tee "$builds/log" | show_modules; then
    grep -E '^(\[ERROR\] .|selvedge:)' "$builds/log" | head -n 20 >&2 || true
    echo "selvedge: the build failed. The whole log is $builds/log" >&2
    exit 1
  fi
  IFS=: read -r -a jars <<<"$(<"$root/core/cli/target/launcher/classpath")"
  for jar in "$root"/core/cli/target/launcher/selvedge-cli-*.jar "${jars[@]}"; do
    if [[ $jar == "$root"/* ]] || ! ln "$jar" "$draft/lib/" 2>/dev/null; then cp "$jar" "$draft/lib/"; fi
  done
  unseal "$draft"/lib/xz-*.jar
  # A library's name carries its version, so only our own jars need to be read.
  name=$(cd "$draft/lib" && { ls && cat selvedge-*.jar; } | { sha256sum 2>/dev/null || shasum -a 256; } | cut -c1-16)
  build=$builds/build-$name
  if [[ -d $build/lib ]]; then rm -rf "$draft"; else rm -rf "$build" && mv "$draft" "$build"; fi
  touch "$build"
  echo "build-$name" >"$builds/next" && touch -r "$builds/began" "$builds/next" && mv "$builds/next" "$builds/current"
  ls -dt "$builds"/build-* | tail -n +6 | while IFS= read -r old; do rm -rf "$old"; done
}

# Under a path with a letter such as é, the JVM spells a jar's URL one way for classes from its
# ahead-of-time cache and another for the rest. It then refuses the rest of a sealed package.
unseal() {
  cp "$1" "$1.own" && mv -f "$1.own" "$1"
  echo "Sealed: false" >"$builds/manifest"
  "$jdk/bin/jar" --update --date=2026-01-01T00:00:00Z --file "$1" --manifest "$builds/manifest" >>"$builds/log" 2>&1
}

show_modules() {
  local line
  while IFS= read -r line; do
    if [[ $line =~ Building\ selvedge-([a-z]+).*(\[[0-9]+/[0-9]+\]) ]]; then
      echo "  ${BASH_REMATCH[2]} ${BASH_REMATCH[1]}" >&2
    fi
  done
}
