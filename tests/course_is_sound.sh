#!/usr/bin/env bash
# course_is_sound.sh STRUCTLAB: verifies a fixed quarter of the course, or with STRUCTLAB_ALL_TESTS set, all of it. Other
# tests run every lesson's programs and every solution.
set -euo pipefail
[[ ! -v STRUCTLAB_ALL_TESTS ]] || exec "$1" verify
mapfile -t ids < <(find "$(dirname "$0")/../exercises" -name exercise.toml -printf '%h\n' | LC_ALL=C sort | sed -n '1~4 s|.*/||p')
exec "$1" verify "${ids[@]}"
