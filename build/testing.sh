# shellcheck shell=bash
# What the checks of a whole program share. REJOIN_DATA names the folder of a running console.

# eventually WHAT COMMAND... repeats a command until it succeeds.
eventually() {
  local what=$1 deadline=$((SECONDS + 120))
  shift
  until "$@"; do
    if [ $SECONDS -gt $deadline ]; then
      echo "Gave up waiting until $what." >&2
      exit 1
    fi
    sleep 0.3
  done
  echo "ok: $what"
}

# api PATH [CURL_ARGUMENT...]
api() {
  [ -s "$REJOIN_DATA/console.url" ] || return
  curl --silent --fail --noproxy '*' --header "Authorization: Bearer $(<"$REJOIN_DATA/owner.key")" \
    "$(<"$REJOIN_DATA/console.url")/api/v1$1" "${@:2}"
}

answer_has() { [[ $(api "$1") = *"$2"* ]]; }

# printed_drop PLAYER gives the lines that a server prints for a drop and its resume.
printed_drop() {
  echo "2027-01-02T10:00:00Z REJOIN joined {\"player\": \"$1\", \"session\": \"$1-1\"}"
  echo "2027-01-02T10:00:10Z REJOIN held {\"player\": \"$1\", \"session\": \"$1-1\", \"reason\": \"timeout\"}"
  echo "2027-01-02T10:00:14Z REJOIN accepted {\"player\": \"$1\", \"session\": \"$1-2\"}"
}
