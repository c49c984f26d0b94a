# Keeps the JVM's ahead-of-time cache for $build, which halves the time to start. Sourced by
# ./selvedge after build.sh; prints only to stderr.
#
# The JVM runs a stale cache's old code without a word, so a cache lies inside the build folder,
# whose name is a hash of the jars, and is itself named by a hash of the JDK and the flags.

# Sets $aot to the flag that loads a cache for a JVM started with these flags, or to nothing.
use_aot_cache() {
  local option name cache
  aot=""
  [[ ${SELVEDGE_AOT:-on} =~ ^(off|0|false|no)$ ]] && return
  # Any other option may be one that the JVM refuses the cache under.
  for option in ${SELVEDGE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}; do
    [[ $option == -D* || $option == -Xm[sxn]* ]] || return 0
  done
  name=$(cksum <<<"$jdk $(<"$jdk/release") $build $*")
  cache=$build/aot-${name%% *}
  if [[ ! -e $cache && -w $build ]]; then
    # Whoever finds another process at work goes on without a cache.
    { if lock_builds now && [[ ! -e $cache ]]; then make_aot_cache "$cache" "$@"; fi; } 9>"$build/aot-lock"
  fi
  [[ ! -s $cache ]] || aot=-XX:AOTCache=$cache
}

# Leaves an empty file if the JVM cannot make a cache, so that it is not tried at every start.
make_aot_cache() {
  local cache=$1 scratch=$build/aot-training
  echo "selvedge: preparing quick starts, once for this build (SELVEDGE_AOT=off skips this)" >&2
  rm -rf "$scratch" && mkdir "$scratch"
  if "$jdk/bin/java" "${@:2}" -XX:AOTCacheOutput="$scratch/cache" -cp "$build/lib/*" \
    dev.selvedge.cli.Training "$scratch" </dev/null >"$build/aot-log" 2>&1 && [[ -s $scratch/cache ]]; then
    mv "$scratch/cache" "$cache"
  else
    : >"$cache"
  fi
  rm -rf "$scratch"
}
