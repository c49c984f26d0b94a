# Leads one workload's process group. Arguments: the file for its exit status, the tenths of a second
# that earlier processes get to stop, those processes (groups are negative), the tokens of
# those that have containers, its log, then the command.
#
# It does nothing until the supervisor has recorded it and says so, so no workload runs unrecorded.
# It then makes the whole swap by itself, so a supervisor killed meanwhile cannot leave a gap.
read -r selvedge_go || exit 0
exec </dev/null
selvedge_signal() {
  selvedge_found=1
  for selvedge_old in $2; do kill "-$1" "$selvedge_old" 2>/dev/null && selvedge_found=0; done
  return $selvedge_found
}
selvedge_left=$2
for selvedge_token in $4; do
  { /bin/sh "${1%/*}/$selvedge_token.stop" $(($2 / 10)); command -p rm -f "${1%/*}/$selvedge_token.stop"; } >/dev/null 2>&1 &
done
wait
selvedge_signal TERM "$3"
while [ "$selvedge_left" -gt 0 ] && selvedge_signal 0 "$3"; do
  /bin/sleep 0.1
  selvedge_left=$((selvedge_left - 1))
done
selvedge_signal KILL "$3" && /bin/sleep 0.2
selvedge_status=$1
selvedge_log=$5
shift 5
[ $# -gt 0 ] || exit 0

# Copies the workload's output to its log until every writer has gone. Only this process holds the
# log, so it can rename a full one between two lines and lose none. dd passes on each read at once.
selvedge_write_log() {
  trap '' TERM
  PATH=/usr/bin:/bin:$PATH LC_ALL=C
  export LC_ALL
  while :; do
    # Where the log cannot be written, as on a full disk, the workload must not be held up.
    selvedge_copied=$(dd bs=65536 count=128 2>&1 >>"$selvedge_log") ||
      selvedge_copied=$(dd bs=65536 count=1 2>&1 >/dev/null) || return
    case $selvedge_copied in "0+0 records in"*) return ;; esac
    [ "$(wc -c <"$selvedge_log")" -ge 16777216 ] || continue
    IFS= read -r selvedge_line && selvedge_line="$selvedge_line
"
    printf %s "$selvedge_line" >>"$selvedge_log"
    mv -f "$selvedge_log.2" "$selvedge_log.3"
    mv -f "$selvedge_log.1" "$selvedge_log.2"
    mv -f "$selvedge_log" "$selvedge_log.1"
  done
}
# A named pipe, so that a child which outlives the workload does not keep this leader alive.
if command -p mkfifo "$selvedge_status.pipe"; then
  selvedge_write_log <"$selvedge_status.pipe" >/dev/null 2>&1 &
  exec >"$selvedge_status.pipe" 2>&1
  command -p rm "$selvedge_status.pipe"
fi
: >"$selvedge_status.began"
trap : TERM
"$@"
echo $? >"$selvedge_status"
