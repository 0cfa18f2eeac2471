#!/usr/bin/env bash
set -euo pipefail
server=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$(dirname "$0")/typescript_client.mjs" "$scratch"
cd "$scratch"
npm install --silent --no-audit --no-fund --prefix . @modelcontextprotocol/sdk@1
HOME=$scratch BRAINEXEC_HOME=$scratch/home node typescript_client.mjs "$server"
