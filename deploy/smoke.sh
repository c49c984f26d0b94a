#!/usr/bin/env bash
# Checks a running server as its users meet it. Usage: SELVEDGE_KEY=... deploy/smoke.sh URL
set -euo pipefail
url=${1:?Usage: SELVEDGE_KEY=... smoke.sh URL}
: "${SELVEDGE_KEY:?Set it to a key, best one made with: selvedge key create smoke --internal}"

# The key reaches curl through a pipe, so that no list of processes shows it.
expect() {
  local what=$1 wanted=$2 path=$3 body=$4 answer
  answer=$(printf 'Authorization: Bearer %s\n' "$SELVEDGE_KEY" |
    curl -sS --max-time 60 -H @- -H 'Content-Type: application/json' --data "$body" "$url$path") || true
  if [[ $answer != *"$wanted"* ]]; then
    echo "smoke: $what failed: ${answer:0:300}" >&2
    exit 1
  fi
  echo "smoke: $what works" >&2
}

for ((left = ${SMOKE_PATIENCE:-180}; ; left--)); do
  curl -fs --max-time 5 -o /dev/null "$url/health" && break
  ((left > 0)) || { echo "smoke: $url/health does not answer" >&2; exit 1; }
  sleep 1
done
if [[ $(curl -s -o /dev/null -w '%{http_code}' --data '{}' "$url/api/v1/list_keys") != 401 ]]; then
  echo "smoke: a call without a key was not refused" >&2
  exit 1
fi
expect searching '"candidates":[{' /api/v1/find_skill '{"query":"write a good agent skill"}'
expect loading '"instructions"' /api/v1/use_skill '{"skill":"builtin@selvedge"}'
expect MCP '"find_skill"' /mcp '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
