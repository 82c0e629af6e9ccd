# Reports one shell command to orca's shim service. Sourced, with __orca_dir, __orca_wait and __orca_replay set.
#
# It talks over FIFOs that were made beforehand, because those work inside sandboxes where sockets do not. It prints
# nothing, and when the service is away the command simply runs, unless commands are being answered from a recording.
# It must work in bash 3.2, which macOS ships.
#
# Descriptors: 61 to the service, 62 from it, 63 and 64 the agent's stdout and stderr, 65 and 66 the command's.

# Copies its input to the agent, and to a FIFO for as long as anyone reads that.
__orca_tee() {
  trap '' PIPE INT QUIT
  exec /usr/bin/tee "$1" 2>/dev/null 61>&- 62<&- 63>&- 64>&- 65>&- 66>&-
}

# A stream is left alone if it is a terminal, read afterwards if it is a file, and copied if it is a pipe or socket.
__orca_mode() {
  if [ -t "$1" ] || [ -c "/dev/fd/$1" ]; then
    __orca_how=none
  elif [ -f "/proc/self/fd/$1" ]; then
    __orca_how=0
    if [ -s "/proc/self/fd/$1" ]; then __orca_how=$(/usr/bin/wc -c <"/proc/self/fd/$1"); fi
  else
    __orca_how=tee
  fi
}

__orca_announce() {
  { exec 63>&1 64>&2; } || return 1
  {
    local slot generation
    read -r generation <"$__orca_dir/generation" &&
      [ -p "$__orca_dir/$generation/free" ] &&
      read -r -n 1 -t 1 slot <>"$__orca_dir/$generation/free" || return 1
    __orca_slot=$__orca_dir/$generation/$slot
    # Opening for both directions first never blocks. The read-only end then sees the service die.
    exec 61<>"$__orca_slot.in" 65<>"$__orca_slot.ack" 62<"$__orca_slot.ack" 65>&63 66>&64 || return 1
    export ORCA_COMMAND=$generation/$slot

    __orca_mode 63
    __orca_out=$__orca_how
    __orca_mode 64
    __orca_err=$__orca_how
    # Two copies of one descriptor would reorder the output.
    if [ /dev/fd/63 -ef /dev/fd/64 ]; then __orca_err=shared; fi
    printf '%s\0' "$PWD" "$__orca_out" "$__orca_err" "$1" >&61
    if [ "$__orca_out" = tee ]; then exec 65> >(__orca_tee "$__orca_slot.out" >&63); fi
    if [ "$__orca_err" = tee ]; then exec 66> >(__orca_tee "$__orca_slot.err" >&64); fi
    if [ "$__orca_err" = shared ]; then exec 66>&65; fi
  } 2>/dev/null
  return 0
}

# Prints the recorded output and ends with the recorded code, in the command's place.
__orca_answer() {
  local status=126
  exec >/dev/null 2>&1
  [ ! -s "$__orca_slot.stdout" ] || /bin/cat "$__orca_slot.stdout" >&65
  [ ! -s "$__orca_slot.stderr" ] || /bin/cat "$__orca_slot.stderr" >&66
  read -r -u 62 status || exit 126
  __orca_end "$status"
  exit "$status"
}

# Returns 0 if the command is to run and be reported, and 1 if it is only to run. One that is not to run ends here.
__orca_begin() {
  # What a recorded command runs is part of that command, unless it is the one that launched the agent.
  [ -z "${ORCA_COMMAND-}" ] || [ -e "$__orca_dir/$ORCA_COMMAND.launcher" ] || return 1
  local unheard=0 verdict= date=
  __orca_announce "$1" || unheard=1
  [ -n "$__orca_replay" ] || return "$unheard"
  [ "$unheard" = 1 ] || read -r -u 62 verdict date
  case $verdict in
    run) [ -z "$date" ] || export GIT_AUTHOR_DATE="@$date" GIT_COMMITTER_DATE="@$date" ;;
    answer) __orca_answer ;;
    # The service has gone. Only a fork that has left its recording may go on without it.
    *) [ -e "$__orca_dir/../live" ] || { [ "$__orca_replay" = live ] && [ "$unheard" = 1 ]; } || exit 126 ;;
  esac
  return "$unheard"
}

# Sends what was written to a file since the command began. The service keeps a megabyte.
__orca_send_file() {
  case $1 in *[!0-9]*) return ;; esac
  if [ "$1" -gt 0 ]; then
    /usr/bin/tail -c "+$(($1 + 1))" "/proc/self/fd/$2" | /usr/bin/head -c 1048577
  elif [ -s "/proc/self/fd/$2" ]; then
    /usr/bin/head -c 1048577 "/proc/self/fd/$2"
  fi 67<>"$3" >"$3" 67<&-
}

# Waits until the service has the output and the snapshot, so that the agent's next step cannot get in between.
__orca_end() {
  {
    exec 65>&- 66>&-
    __orca_send_file "$__orca_out" 63 "$__orca_slot.out"
    __orca_send_file "$__orca_err" 64 "$__orca_slot.err"
    printf '%s\0' "$1" >&61
    read -r -t "$__orca_wait" -u 62 _
  } 2>/dev/null
  return 0
}

# Runs a command line as a child, and stands in for it: __orca_run TEXT ARGV0 PROGRAM ARGS...
__orca_run() {
  local text=$1 name=$2 child status signal caught=
  shift 2
  __orca_begin "$text" || exec -a "$name" "$@" 63>&- 64>&-
  exec >/dev/null 2>&1
  (
    trap - INT QUIT
    exec -a "$name" "$@" >&65 2>&66 61>&- 62<&- 63>&- 64>&- 65>&- 66>&-
  ) <&0 &
  child=$!
  # A SIGKILL meant for the command cannot be passed on, so this waits for our sudden end and does the same to it.
  exec 65>&- 66>&- 68> >(
    trap '' INT TERM HUP QUIT
    exec 61>&- 62<&- 63>&- 64>&- 65>&- 66>&-
    read -r _ || kill -KILL "$child"
  )
  for signal in TERM INT HUP QUIT; do
    trap "caught=$signal; kill -$signal $child" "$signal"
  done
  while
    wait "$child"
    status=$?
    [ "$status" -gt 128 ] && kill -0 "$child"
  do :; done
  echo >&68
  __orca_end "$status${caught:+ interrupted}"
  if [ -n "$caught" ] && [ "$status" -gt 128 ]; then
    trap - "$caught"
    kill "-$caught" $$
  fi
  exit "$status"
}

# For a bash that is already starting, and has read this through BASH_ENV.
__orca_adopt() {
  local word argv=()
  # Starting a login shell again would run the user's profile twice, so that one is watched from inside.
  if ! shopt -q login_shell && [ -r /proc/self/cmdline ]; then
    # Not /proc/$$: a sandbox may have process ids of its own and the /proc of another.
    while IFS= read -r -d '' word; do argv+=("$word"); done </proc/self/cmdline
    export SHLVL=$((SHLVL - 1)) ORCA_ADOPTED=1
    __orca_run "$BASH_EXECUTION_STRING" "${argv[0]}" "$BASH" "${argv[@]:1}"
  elif __orca_begin "$BASH_EXECUTION_STRING"; then
    exec >&65 2>&66 65>&- 66>&-
    trap '{ __orca_status=$?; set +eux; } 2>/dev/null; exec >/dev/null 2>&1; __orca_end "$__orca_status"' EXIT
  else
    exec 63>&- 64>&-
  fi
}
