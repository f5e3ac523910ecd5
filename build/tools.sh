# shellcheck shell=bash
# Finds the programs that the build scripts need, and on Debian installs those
# that are missing. Each has_* function succeeds if its tools are then usable.

readonly golangci_version=v2.16.0
readonly tools="${XDG_CACHE_HOME:-$HOME/.cache}/rejoin-tools"
export PATH="$tools/golangci-lint-$golangci_version:$tools/node/bin:$PATH"

found() { command -v "$@" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
  found apt-get || return 1
  echo "Installing $*"
  if [ -z "${apt_updated:-}" ]; then
    as_root apt-get update -qq || return 1
    apt_updated=yes
  fi
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# has_program PROGRAM [PACKAGE...] installs the package of that name unless others are given.
has_program() {
  local program=$1
  shift
  found "$program" || apt_install "${@:-$program}"
}

node_is_recent() {
  found npm && node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2019 ? 0 : 1)'
}

# Debian 13 has a recent enough Node. On Debian 12 it comes from conda-forge. Run this from the top folder.
has_node() {
  node_is_recent && return
  has_program npm nodejs npm ca-certificates || return
  node_is_recent || { found apt-get && build/install-node "$tools/node" && hash -r && node_is_recent; }
}

# has_packages DIR installs a folder's npm packages unless they are newer than its lock file.
has_packages() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] || (cd "$1" && npm ci --loglevel=error)
}

has_golangci_lint() {
  local bin="$tools/golangci-lint-$golangci_version"
  [ -x "$bin/golangci-lint" ] || GOBIN="$bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$golangci_version"
}

# macOS and Windows come with a web view.
has_web_view() {
  [ "$(go env GOOS)" != linux ] && return
  { found gcc && pkg-config --exists gtk+-3.0 webkit2gtk-4.1; } 2>/dev/null ||
    apt_install gcc libc6-dev pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev
}

has_accessibility() { [ -e /usr/share/dbus-1/services/org.a11y.Bus.service ] || apt_install at-spi2-core; }

has_dotnet() {
  export PATH="$PATH:$tools/dotnet/lib/dotnet" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  found dotnet || { found micromamba &&
    micromamba create --quiet --yes --prefix "$tools/dotnet" --channel conda-forge dotnet-sdk=10 dotnet-aspnetcore=10; }
}

# The functions below build the real servers of build/peers into build/bin/peers. Run them from the top folder.

has_signalr_peer() {
  has_dotnet && has_node && has_packages build/peers || return
  [ build/bin/peers/signalr/Server.dll -nt build/peers/signalr/Server.cs ] ||
    dotnet build build/peers/signalr --verbosity quiet --disable-build-servers \
      --artifacts-path build/bin/peers/dotnet --output build/bin/peers/signalr
}

has_centrifuge_peer() {
  has_node && has_packages build/peers && go build -C build/peers/centrifuge -o ../../bin/peers/centrifuge .
}

# Godot runs its scripts as they are.
has_godot_peer() { has_program godot3-server; }

has_boardgameio_peer() { has_node && has_packages build/peers/boardgameio; }
