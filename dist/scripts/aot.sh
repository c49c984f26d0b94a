# Keeps the JVM's ahead-of-time cache for $build, which halves the time to start. Sourced by
# ./selvedge; prints only to stderr.
#
# The JVM runs a stale cache's old code without a word, so a cache is named by a hash of the JDK,
# the flags and the build's path, whose last part is a hash of the jars.

# Sets $cache to the place for a file of this name: the build's folder, unless that is read-only
# and lacks it. Then it is this user's own, among those kept for the three newest builds.
place_cache() {
  cache=$build/$1
  [[ -r $cache || -w $build ]] && return
  local starts=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/selvedge/starts old
  cache=$starts/${build##*/}/$1
  if [[ ! -d ${cache%/*} ]] && (umask 077 && mkdir -p "${cache%/*}") 2>/dev/null; then
    ls -dt "$starts"/build-* | tail -n +4 | while IFS= read -r old; do rm -rf "$old"; done || true
  fi
}

# Takes when to make missing caches, `now` or `meanwhile`; which one is wanted, `-agent` or nothing;
# and then the JVM's flags. Sets $aot to the flag that loads that cache, or to nothing.
use_aot_cache() {
  local when=$1 kind=$2 option name cache
  shift 2
  aot=""
  [[ ${SELVEDGE_AOT:-on} =~ ^(off|0|false|no)$ ]] && return
  # Any other option may be one that the JVM refuses the cache under.
  for option in ${SELVEDGE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}; do
    [[ $option == -D* || $option == -Xm[sxn]* ]] || return 0
  done
  name=$(cksum <<<"$jdk $(<"$jdk/release") $build $*")
  place_cache "aot-${name%% *}"
  if [[ ! -e $cache && -w ${cache%/*} ]]; then
    if [[ $when == now ]]; then
      make_aot_caches_once "$cache" "$@"
    else
      (make_aot_caches_once "$cache" "$@" &) </dev/null >/dev/null 2>&1
    fi
  fi
  [[ ! -s $cache$kind ]] || aot=-XX:AOTCache=$cache$kind
}

# Whoever finds another process at work goes on without a cache.
make_aot_caches_once() {
  { if take_lock now && [[ ! -e $1 ]]; then make_aot_caches "$@"; fi; } 9>"${1%/*}/aot-lock"
}

# The JVM loads every class in a cache, so the agent's, which would cost each MCP server 20 MiB, have
# one of their own. The plain cache comes last, since it marks the work as done.
make_aot_caches() {
  local cache=$1 scratch=${1%/*}/aot-training
  echo "selvedge: preparing quick starts, once for this build (SELVEDGE_AOT=off skips this)" >&2
  rm -rf "$scratch"
  train "$scratch/agent" agent "${@:2}" >"${cache%/*}/aot-log-agent" 2>&1 &
  train "$scratch/plain" "" "${@:2}" >"${cache%/*}/aot-log" 2>&1
  wait $!
  mv "$scratch/agent/cache" "$cache-agent"
  mv "$scratch/plain/cache" "$cache"
  rm -rf "$scratch"
}

# Leaves an empty file if the JVM cannot make a cache, so that it is not tried at every start.
train() {
  mkdir -p "$1"
  "$jdk/bin/java" "${@:3}" -XX:AOTCacheOutput="$1/cache" -cp "$build/lib/*" \
    dev.selvedge.cli.StartupTraining "$1" ${2:+"$2"} </dev/null && [[ -s $1/cache ]] || : >"$1/cache"
}
