# shellcheck shell=bash
# What the checks of a whole program share. REJOIN_DATA names the folder of a running console.

# within SECONDS COMMAND... repeats a command until it succeeds, and fails if it never does.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    [ $SECONDS -le $deadline ] || return 1
    sleep 0.3
  done
}

# eventually WHAT COMMAND... ends the check unless a command comes to succeed.
eventually() {
  within 120 "${@:2}" || { echo "Gave up waiting until $1." >&2 && exit 1; }
  echo "ok: $1"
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
