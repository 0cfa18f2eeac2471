#!/usr/bin/env bash
# Usage: run.sh PYTHON [pytest options]. The hosts are installed first; the tests then have no network but loopback.
set -euo pipefail
python=$1
shift
"$python" -m tests.real_hosts.programs

isolate=(unshare --net)
[ "$(id -u)" = 0 ] || isolate+=(--map-root-user)
exec "${isolate[@]}" bash -c 'ip link set lo up && exec "$@"' - "$python" -m pytest -q tests/real_hosts "$@"
