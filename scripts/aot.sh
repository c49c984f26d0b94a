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

# Takes when to make a missing cache, `now` or `meanwhile`, and then the JVM's flags. Sets $aot to
# the flag that loads the cache, or to nothing.
use_aot_cache() {
  local when=$1 option name cache
  shift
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
      make_aot_cache_once "$cache" "$@"
    else
      (make_aot_cache_once "$cache" "$@" &) </dev/null >/dev/null 2>&1
    fi
  fi
  [[ ! -s $cache ]] || aot=-XX:AOTCache=$cache
}

# Whoever finds another process at work goes on without a cache.
make_aot_cache_once() {
  { if take_lock now && [[ ! -e $1 ]]; then make_aot_cache "$@"; fi; } 9>"${1%/*}/aot-lock"
}

# Leaves an empty file if the JVM cannot make a cache, so that it is not tried at every start.
make_aot_cache() {
  local cache=$1 scratch=${1%/*}/aot-training
  echo "selvedge: preparing quick starts, once for this build (SELVEDGE_AOT=off skips this)" >&2
  rm -rf "$scratch" && mkdir "$scratch"
  if "$jdk/bin/java" "${@:2}" -XX:AOTCacheOutput="$scratch/cache" -cp "$build/lib/*" \
    dev.selvedge.cli.Training "$scratch" </dev/null >"${cache%/*}/aot-log" 2>&1 && [[ -s $scratch/cache ]]; then
    mv "$scratch/cache" "$cache"
  else
    : >"$cache"
  fi
  rm -rf "$scratch"
}
