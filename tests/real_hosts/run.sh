#!/usr/bin/env bash
# Usage: run.sh PYTHON ARGUMENT... The hosts are installed first; Python then runs with no network but loopback.
set -euo pipefail
"$1" -m tests.real_hosts.programs

isolate=(unshare --net)
[ "$(id -u)" = 0 ] || isolate+=(--map-root-user)
exec "${isolate[@]}" bash -c 'ip link set lo up && exec "$@"' - "$@"
