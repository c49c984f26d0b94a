#!/usr/bin/env bash
# Switches the service to another release, and back if that fails its smoke test.
# Usage, as root: SELVEDGE_KEY=... deploy/upgrade.sh /opt/selvedge/releases/NEW
# The variables below fit selvedge.service; set them for another layout.
set -euo pipefail
new=$(cd "${1:?Usage: SELVEDGE_KEY=... upgrade.sh CHECKOUT}" && pwd -P)
: "${SELVEDGE_KEY:?Set it to a key for the smoke test}"
current=${CURRENT:-/opt/selvedge/current}
state=${STATE:-/var/lib/selvedge}
url=${URL:-http://127.0.0.1:8737}
read -r -a service <<<"${SERVICE:-systemctl}"
read -r -a as_service <<<"${AS_SERVICE-runuser -u selvedge --}"
old=$(readlink -f "$current")
backup=$state/backups/before-$(date -u +%Y%m%d-%H%M%S).zip

# Runs a release's launcher with the service's user, home and variables.
run() (
  set -a
  # shellcheck disable=SC1090
  [[ ! -r ${ENV_FILE:=/etc/selvedge.env} ]] || source "$ENV_FILE"
  cd "$state"
  "${as_service[@]}" env HOME="$state" SELVEDGE_HOME="$state/home" "$1/selvedge" --server local -o text "${@:2}"
)

switch_to() {
  ln -sfn "$1" "$current.next" && mv -T "$current.next" "$current"
  "${service[@]}" start selvedge && "$1/deploy/smoke.sh" "$url"
}

# Building comes first, while the old release still serves.
"$new/selvedge" version >/dev/null

"${service[@]}" stop selvedge
if ! run "$old" backup "$backup"; then
  "${service[@]}" start selvedge
  echo "upgrade: the backup failed, so nothing was changed." >&2
  exit 1
fi
if switch_to "$new"; then
  echo "upgrade: now on $new. The backup from before is $backup"
  exit 0
fi

echo "upgrade: the new release failed; going back to $old" >&2
"${service[@]}" stop selvedge
run "$old" restore "$backup" --replace
switch_to "$old"
echo "upgrade: rolled back, and the old release is serving." >&2
exit 1
