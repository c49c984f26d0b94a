# Finds the program in a package that `./dev dist` made, at $root. Sourced by ./selvedge.
builds=$root/builds
trust=""

# Hosts keep this path in their settings, so that of an installed copy must outlast its release.
launcher=$root/selvedge
if [[ ${root%/*} == */releases && -L ${root%/releases/*}/selvedge ]]; then
  launcher=${root%/releases/*}/selvedge
fi

# Sets $jdk to the package's own runtime, if it has one and SELVEDGE_JDK names no other.
find_java() {
  if [[ -n ${SELVEDGE_JDK:-} || ! -d $build/jre ]]; then
    find_jdk
    return
  fi
  jdk=$build/jre
  # Its certificates are as old as the package, and lack an organisation's own.
  [[ ${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-} != *javax.net.ssl.trustStore* ]] || return 0
  local store
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts /var/lib/ca-certificates/java-cacerts; do
    if [[ -r $store && -s $store ]]; then
      trust=-Djavax.net.ssl.trustStore=$store
      return
    fi
  done
}

find_build() {
  local name=""
  { read -r name <"$builds/current"; } 2>/dev/null || true
  build=$builds/$name
  if [[ ! -d $build/lib ]]; then
    echo "selvedge: files are missing from $root, or you may not read them. Install it again." >&2
    exit 1
  fi
  find_java
}
