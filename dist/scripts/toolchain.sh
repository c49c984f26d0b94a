# Finds the tools that the scripts need: a JDK 25, Maven, a lock. Sourced by ./selvedge and ./dev;
# prints only to stderr.

is_jdk_25() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line; do
    [[ $line == JAVA_VERSION=\"25[.\"]* ]] && return 0
  done <"$1/release"
  return 1
}

# Sets $jdk, or explains how to get one and exits. SELVEDGE_JDK names the only place to look.
find_jdk() {
  if [[ -n ${SELVEDGE_JDK:-} ]]; then
    jdk=$SELVEDGE_JDK
    is_jdk_25 "$jdk" && return
    echo "selvedge: SELVEDGE_JDK is '$jdk', which holds no JDK 25." >&2
  else
    local home=${HOME:-/nonexistent}
    for jdk in "${JAVA_HOME:-/nonexistent}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* \
      /Library/Java/JavaVirtualMachines/*/Contents/Home \
      "$home"/Library/Java/JavaVirtualMachines/*/Contents/Home \
      {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      "$home"/.sdkman/candidates/java/* "$home"/.jdks/* "$home"/.jdks/*/lib/jvm \
      "$home"/.asdf/installs/java/* "$home"/.local/share/mise/installs/java/* \
      "${CONDA_PREFIX:-/nonexistent}"/lib/jvm; do
      is_jdk_25 "$jdk" && return
    done
    local javac
    while IFS= read -r javac; do
      jdk=$(readlink -f "$javac") && jdk=${jdk%/bin/javac} && is_jdk_25 "$jdk" && return
    done < <(type -ap javac)
    echo "selvedge: no JDK 25 was found." >&2
  fi
  cat >&2 <<'HELP'
Install one in any of these ways, then run this again:
  Debian 13, Ubuntu  sudo apt install openjdk-25-jdk-headless
  Fedora             sudo dnf install java-25-openjdk-devel
  macOS              brew install openjdk@25
  without root       micromamba create -y -p ~/.jdks/25 -c conda-forge openjdk=25
If you have one somewhere unusual, set SELVEDGE_JDK to its folder.
HELP
  exit 1
}

# Runs Maven on $jdk, in the checkout at $root.
maven() {
  if ! command -v mvn >/dev/null; then
    echo "selvedge: building needs Maven 3.8 or later. Install it (sudo apt install maven," \
      "sudo dnf install maven, or brew install maven), then run this again." >&2
    return 1
  fi
  (cd "$root" && JAVA_HOME=$jdk \
    MAVEN_OPTS="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" \
    mvn --batch-mode --no-transfer-progress "$@")
}

# Under a POSIX locale the JVM can read neither non-ASCII arguments nor such file names. A locale
# that is named but not installed, as often over SSH, is as bad: it counts two letters in an é.
use_utf8() {
  local letter=$'\xc3\xa9'
  case ${#letter}:${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
    1:*[Uu][Tt][Ff]-8* | 1:*[Uu][Tt][Ff]8*) ;;
    *) if [[ $OSTYPE == darwin* ]]; then export LC_ALL=en_US.UTF-8; else export LC_ALL=C.UTF-8; fi ;;
  esac
}

# Locks descriptor 9, `now` or `eventually`.
take_lock() {
  if command -v flock >/dev/null; then
    if [[ $1 == now ]]; then flock -n 9; else flock 9; fi
  else
    perl -MFcntl=:flock -e 'open F, ">&=9"; exit !flock F, LOCK_EX | ($ARGV[0] eq "now" && LOCK_NB)' "$1"
  fi
}
