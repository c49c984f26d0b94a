#!/usr/bin/env bash
# Installs Selvedge, and needs no file beside it to do so.
#
# Each install gets a folder of its own under PREFIX/lib/selvedge/releases. Only when the program has
# run there does one rename point PREFIX/lib/selvedge/selvedge at it. So a failure or a kill leaves
# the old release in use, and no jar changes under a running server.
set -euo pipefail
unset CDPATH GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
umask 022

usage() {
  cat <<'HELP'
Usage: install.sh [--prefix DIR] [SOURCE]

Puts DIR/bin/selvedge in place. DIR is ~/.local unless given.
SOURCE is one of:
  an archive from `./dev dist`   a .tar.gz or .zip file, its URL, or its unpacked folder
  a git URL or repository        its last commit is built, which needs JDK 25, Maven and git
  nothing                        the checkout or unpacked archive that holds this script, as it is

Examples:
  ./install.sh
  sudo ./install.sh --prefix /usr/local target/dist/selvedge-*-linux-x64.tar.gz
HELP
}

say() {
  echo "install: $*" >&2
}

# Takes the exit code, then the message.
fail() {
  say "${@:2}"
  exit "$1"
}

need() {
  command -v "$1" >/dev/null || fail 1 "$2 needs $1. Install it, then run this again."
}

absolute() {
  case $1 in
    /*) printf '%s\n' "$1" ;;
    \~ | \~/*) printf '%s\n' "$HOME${1#\~}" ;;
    *) printf '%s\n' "$PWD/${1#./}" ;;
  esac
}

read_arguments() {
  prefix=${HOME:+$HOME/.local} source=""
  while [[ $# -gt 0 ]]; do
    case $1 in
      -h | --help) usage && exit ;;
      --prefix=*) prefix=${1#*=} ;;
      --prefix) prefix=${2:-} && { [[ $# == 1 ]] || shift; } ;;
      -*) fail 2 "there is no option $1. See install.sh --help." ;;
      "") fail 2 "SOURCE is empty. Name an archive or a git URL, or leave it out." ;;
      *) [[ -z $source ]] || fail 2 "it takes one SOURCE, and got several. Quote a path that has spaces."
         source=$1 ;;
    esac
    shift
  done
  [[ -n $prefix ]] || fail 2 "--prefix needs a folder, as in --prefix ~/.local."
  prefix=$(absolute "$prefix")
  if [[ $prefix == *:* || $prefix$source == *[[:cntrl:]]* ]]; then
    fail 2 "Java cannot run from a path with a colon or a control character. Choose another --prefix."
  fi
  prefix=${prefix%/}
}

is_package() {
  [[ -f $1/builds/current && -f $1/selvedge ]]
}

is_checkout() {
  [[ -f $1/dev && -f $1/dist/pom.xml ]]
}

# Sets $kind to the function that will fetch $source, and $shown to $source without a password.
classify_source() {
  if [[ -z $source ]]; then
    source=$(cd "$(dirname "${BASH_SOURCE[0]:-.}")" && pwd)
    if is_package "$source"; then kind=copy_package
    elif is_checkout "$source"; then kind=build_checkout
    else fail 2 "name a SOURCE: an archive or a git URL. See install.sh --help."; fi
  else
    [[ $source != file:///* || ! -f ${source#file://} ]] || source=${source#file://}
    if [[ -e $source ]]; then
      source=$(absolute "$source")
      if is_package "$source"; then kind=copy_package
      elif [[ -d $source && ! -e $source/.git ]] && is_checkout "$source"; then kind=build_checkout
      elif [[ -d $source || $source == *.bundle ]]; then kind=build_clone
      else kind=unpack_file; fi
    elif [[ $source =~ ^https?://[^?]*\.(tar\.gz|tgz|zip)(\?.*)?$ ]]; then kind=download
    elif [[ $source =~ ^[^/]+: ]]; then kind=build_clone
    else fail 4 "there is no file or folder $source. Name an archive or a git URL."; fi
  fi
  shown=$source
  if [[ $source =~ ^(https?://)([^/]*@)?([^?]*) ]]; then shown=${BASH_REMATCH[1]}${BASH_REMATCH[3]}; fi
}

copy_package() {
  mkdir "$work/package" && cp -RP "$source/." "$work/package"
  chmod -R u+w "$work/package"
  # Those caches hold the paths of the folder that they were made in.
  rm -rf "$work"/package/builds/*/{aot-*,hook.jsa}
}

download() {
  need curl "Downloading an archive"
  local name=${shown##*/} address=${source%%\?*}
  say "downloading $shown"
  curl --fail --silent --show-error --location --output "$work/$name" -- "$source" ||
    fail 7 "$shown could not be downloaded. Check the address and your connection."
  curl --fail --silent --location --output "$work/SHA256SUMS" -- "${address%/*}/SHA256SUMS" || true
  unpack "$work/$name"
}

unpack_file() {
  unpack "$source"
}

unpack() {
  local found
  [[ -r $1 ]] || fail 3 "you may not read $shown."
  verify "$1"
  say "unpacking $shown"
  mkdir "$work/unpacked"
  if [[ $(head -c 2 "$1" | tr -dc PK) == PK ]]; then
    need unzip "The portable archive"
    unzip -q "$1" -d "$work/unpacked" </dev/null
  else
    tar -xof "$1" -C "$work/unpacked"
  fi || fail 2 "$shown could not be unpacked. It is damaged or no archive, or the disk is full."
  for found in "$work"/unpacked/*; do
    if is_package "$found"; then
      mv "$found" "$work/package"
      return
    fi
  done
  fail 2 "$shown is not one of the program's archives from \`./dev dist\`."
}

# Compares an archive with its line in the SHA256SUMS beside it.
verify() {
  local sums=${1%/*}/SHA256SUMS sum name actual
  if [[ -r $sums ]]; then
    while IFS=$' \t\r' read -r sum name || [[ -n $sum ]]; do
      [[ ${name#\*} == "${1##*/}" ]] || continue
      actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$1")
      [[ ${actual%% *} == "$(tr A-F a-f <<<"$sum")" ]] ||
        fail 2 "$shown does not match its checksum in SHA256SUMS. Get both files again."
      return
    done <"$sums"
  fi
  say "no SHA256SUMS beside the archive lists it, so its checksum is not checked"
}

build_clone() {
  need git "Installing from a repository"
  say "cloning $shown"
  git clone --quiet --no-local -- "$source" "$work/source" ||
    fail 7 "$shown could not be cloned. Check the address, and that \`git clone\` can read it."
  is_checkout "$work/source" || fail 2 "$shown is a repository, but not Selvedge's."
  method=git commit=$(git -C "$work/source" rev-parse HEAD)
  build "$work/source"
}

build_checkout() {
  local changes
  if [[ -e $source/.git ]]; then
    method=git
    # With changes of its own, what is installed is no commit.
    if changes=$(git -C "$source" status --porcelain 2>/dev/null) && [[ -z $changes ]]; then
      commit=$(git -C "$source" rev-parse HEAD)
    fi
  fi
  if [[ -w $source && -O $source ]]; then
    build "$source"
  else
    # Building in someone else's checkout, as under sudo, would leave files that they cannot remove.
    mkdir "$work/source"
    tar -cf - -C "$source" --exclude=.git --exclude=target --exclude=node_modules . | tar -xof - -C "$work/source"
    chmod -R u+w "$work/source"
    build "$work/source"
  fi
}

build() {
  "$1/dev" dist --unpacked "$work/package" </dev/null >&2 || fail 1 "$shown could not be built; the cause is above."
}

# One install at a time. The lock goes with the descriptor, so a kill leaves none behind.
lock() {
  exec 8>"$program/lock"
  if command -v flock >/dev/null; then
    flock -n 8
  else
    perl -MFcntl=:flock -e 'open F, ">&=8"; exit !flock F, LOCK_EX | LOCK_NB'
  fi || fail 5 "another install into $prefix is running. Wait for it to end."
}

prepare_prefix() {
  local folder
  program=$prefix/lib/selvedge
  if [[ -e $prefix/bin/selvedge && ! -L $prefix/bin/selvedge || -d $prefix/bin/selvedge ]]; then
    fail 5 "$prefix/bin/selvedge is there already, and is not our link. Move it away, or choose another --prefix."
  fi
  if [[ -d $program && ! -e $program/lock && -n $(ls -A "$program") ]]; then
    fail 5 "$program is there already, and install.sh did not make it. Move it away, or choose another --prefix."
  fi
  for folder in "$prefix/bin" "$program"; do
    mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]] ||
      fail 3 "you cannot write to $folder. Choose another --prefix, or use sudo."
  done
  lock
  work=$program/work release=""
  trap clean_up EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP
  rm -rf "$work" && mkdir -p "$work" "$program/releases"
}

clean_up() {
  rm -rf "$work"
  if [[ ! -L $program/selvedge ]]; then
    rm -rf "$program"
  elif [[ -n $release && ! $program/selvedge -ef $release/selvedge ]]; then
    rm -rf "$release"
  fi
}

# The first runs also make the caches for quick starts, while the folder is sure to be writable.
try_release() (
  unset SELVEDGE_PROFILE SELVEDGE_SERVER
  export SELVEDGE_HOME=$work/home
  "$release/selvedge" version -o text </dev/null >"$work/version" || exit
  "$release/selvedge" hook prompt <<<'{"prompt":"Create a slide deck"}' >/dev/null
)

json() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

switch_to_release() {
  local link=../lib/selvedge/selvedge
  [[ $prefix/bin/../lib/selvedge -ef $program ]] || link=$program/selvedge
  printf '{"format":1,"method":"%s","source":%s,"prefix":%s%s}\n' "$method" "$(json "$shown")" \
    "$(json "${prefix:-/}")" "${commit:+,\"commit\":\"$commit\"}" >"$work/install.json"
  cp "$release/install.sh" "$work/install.sh"
  ln -s "releases/${release##*/}/selvedge" "$work/selvedge"
  [[ $(readlink "$prefix/bin/selvedge") == "$link" ]] || ln -sf "$link" "$prefix/bin/selvedge"
  mv -f "$work/selvedge" "$work/install.json" "$work/install.sh" "$program/"
}

# The release before this one stays, and so does any that a program is still running from.
remove_old_releases() {
  local old running
  running=$(ps -A -ww -o args= 2>/dev/null) || true
  for old in "$program"/releases/*; do
    [[ $old == "$release" || $old/selvedge == "$program/$1" || $running == *"/releases/${old##*/}/"* ]] || rm -rf "$old"
  done
}

main() {
  local previous
  read_arguments "$@"
  classify_source
  prepare_prefix
  method=archive commit=""
  "$kind"
  release=$program/releases/$(date -u +%Y%m%d-%H%M%S)-$$
  mv "$work/package" "$release"
  try_release || fail 1 "the program from $shown does not run here, so nothing was changed." \
    "If the archive is for another platform, use the portable one."
  chmod -R a+rX "$release"
  previous=$(readlink "$program/selvedge") || true
  switch_to_release
  remove_old_releases "$previous"
  echo "Installed $(head -n 1 "$work/version") as $prefix/bin/selvedge"
  [[ :$PATH: == *":$prefix/bin:"* ]] || printf 'Add it to your PATH:  export PATH=%q:$PATH\n' "$prefix/bin"
  echo "Connect your agent:   selvedge setup"
}

# On one line, so that the shell has read the whole file before an install replaces it.
main "$@"; exit
