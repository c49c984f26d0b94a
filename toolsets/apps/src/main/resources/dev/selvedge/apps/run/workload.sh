# Leads one workload's process group. Arguments: the file for its exit status, the tenths of a second
# that earlier processes get to stop, those processes (groups are negative), then the command.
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
selvedge_signal TERM "$3"
while [ "$selvedge_left" -gt 0 ] && selvedge_signal 0 "$3"; do
  /bin/sleep 0.1
  selvedge_left=$((selvedge_left - 1))
done
selvedge_signal KILL "$3" && /bin/sleep 0.2
selvedge_status=$1
shift 3
[ $# -gt 0 ] || exit 0
: >"$selvedge_status.began"
trap : TERM
"$@"
echo $? >"$selvedge_status"
