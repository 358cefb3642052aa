#!/usr/bin/env bash
# Installs the compiler and libraries of environment.yml, once, when the grading image is built. It needs the network.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
toolchain=${STRUCTLAB_TOOLCHAIN:-/opt/structlab-toolchain}
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT

manager=$(type -P micromamba || echo "$downloads/micromamba")
if [[ ! -x $manager ]]; then
    command -v curl >/dev/null || { apt-get update && apt-get install -y ca-certificates curl; }
    curl --fail --location --silent --show-error --output "$manager" \
        "${STRUCTLAB_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64}"
    sha256sum --check <<<"${STRUCTLAB_MICROMAMBA_SHA256:-366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3}  $manager"
    chmod +x "$manager"
fi
MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$downloads} "$manager" env create --yes --prefix "$toolchain" --file "$here/environment.yml"
"$toolchain/bin/nvcc" --version
