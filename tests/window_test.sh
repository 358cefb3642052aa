#!/usr/bin/env bash
# window_test.sh STRUCTLAB: drives the real window under Xvfb with clicks and keys. The title says where it is.
set -euo pipefail
structlab=$1
root=$(dirname "$(readlink -f "$0")")/..
for tool in Xvfb xdotool; do
    command -v $tool >/dev/null || { echo "skipped: $tool is not installed"; exit 77; }
done
scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
export STRUCTLAB_WORKSPACE=$scratch/workspace
Xvfb -displayfd 3 -screen 0 1440x860x24 -nolisten tcp -noreset 3>"$scratch/display" 2>/dev/null &
started+=($!)

eventually() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.1
    done
    echo "never happened: $* (the title is '$(title)')" >&2
    exit 1
}
title() { xdotool search --name ' - structlab$' getwindowname 2>/dev/null; }
has_title() { [[ $(title) == *$1* ]]; }
# xdotool would let go of the modifier first, which a slow frame sees together with the key.
chord() { xdotool keydown "$1" key "${@:2}" keyup "$1"; }
click() { xdotool mousemove "$1" "$2" sleep 0.3 click 1; }

eventually test -s "$scratch/display"
DISPLAY=:$(cat "$scratch/display")
export DISPLAY

# A lesson of each kind: one with a fault, one that does not compile, and one with memory that both sides reach.
for lesson in shallow-copy static-member pinned-memory; do
    for tab in broken compare; do
        "$structlab" view $lesson --tab $tab --screenshot "$scratch/$tab.png"
        [[ $(head -c4 "$scratch/$tab.png" | tail -c3) == PNG && $(stat -c%s "$scratch/$tab.png") -gt 40000 ]]
    done
    if cmp -s "$scratch/broken.png" "$scratch/compare.png"; then exit 1; fi
done
"$structlab" view shallow-copy --size 1280x720 --theme light --screenshot "$scratch/small.png"
[[ $(od -An -tu1 -j16 -N8 "$scratch/small.png" | tr -s ' ') == " 0 0 5 0 0 0 2 208" ]]
"$structlab" view shallow-copy --size 1280x720 --theme light --zoom 1.5 --screenshot "$scratch/zoomed.png"
if cmp -s "$scratch/small.png" "$scratch/zoomed.png"; then exit 1; fi
"$structlab" view "$root/tests/cases/malloc-into-device-field/bad.cu" --screenshot "$scratch/crash.png"
head -c 3000 "$root/tests/formats/version-1.trace" >"$scratch/cut.trace"
"$structlab" view "$scratch/cut.trace" --screenshot "$scratch/cut.png"
[[ -s $scratch/crash.png && -s $scratch/cut.png && ! -e $STRUCTLAB_WORKSPACE ]]

# A race opens inside its launch, where keys and clicks lead on.
"$structlab" view "$root/tests/inside/replays.cu" -- product &
viewer=$!
started+=("$viewer")
eventually has_title "launch 1 - block (0, 0) - thread (0, 4) - line 24 - beside thread (0, 0)"
xdotool key x p Home d b
eventually has_title "thread (1, 0) - line 23 - structlab"
xdotool key Up Return Tab
eventually has_title "line 22 - a\[193] = 3.0"
xdotool key Escape slash
eventually has_title "Go to"
xdotool sleep 0.5 type "block 2,1"
xdotool key Return
eventually has_title "block (2, 1) - thread (1, 0) - line 22 - structlab"
click 60 22
eventually has_title "replays.cu - step"
xdotool key i
eventually has_title "thread (0, 4)"
kill "$viewer"
wait "$viewer" || true

"$structlab" &
viewer=$!
started+=("$viewer")
eventually has_title "An array from main - Predict"
click 44 22
eventually has_title "Course"
xdotool key --delay 60 Right Left Down Down Down Down Down Down Down Down Down Down Down Return
eventually has_title "A struct with a pointer - Predict"
xdotool key 2
eventually grep -q '"shallow-copy": 1' "$STRUCTLAB_WORKSPACE/progress.json"
xdotool key Return
eventually has_title "Broken - step 0"
xdotool key Right
eventually has_title "Broken - step 1"
xdotool key k
eventually has_title "Broken - step 7"
xdotool key Left
eventually has_title "Broken - step 6"
xdotool key Right
eventually has_title "Broken - step 7"
click 700 211
eventually has_title "step 7 - mesh.count"
xdotool key Escape Down
eventually has_title "step 7 - d_mesh->heights"
xdotool key g
eventually has_title "step 7 - mesh.heights\\[0]"
xdotool key a
eventually has_title "mesh.heights\\[0] - array"
xdotool key j
eventually has_title "Index"
xdotool sleep 0.5 key 3 Return
eventually has_title "mesh.heights\\[3] - array - structlab"
xdotool key slash
eventually has_title "Find"
xdotool sleep 0.5 type d_me
xdotool key Return
eventually has_title "step 7 - d_mesh - structlab"
chord shift d
eventually has_title "step 6"
xdotool key d
eventually has_title "step 7"
xdotool key F1
eventually has_title "Help"
xdotool key Escape
has_left_help() { ! has_title "Help"; }
eventually has_left_help
click 1360 826
eventually has_title "Fixed - step 0"
xdotool key e
eventually has_title "Exercise - untouched"
xdotool key r
eventually has_title "Exercise - step"
xdotool key e
eventually has_title "Exercise - untouched"

# Another editor saves while there are unsaved edits, and both versions are kept.
answer=$STRUCTLAB_WORKSPACE/shallow-copy.cu
chord ctrl e
eventually has_title "line 1"
xdotool sleep 0.5 type "// mine"
eventually has_title "unsaved"
xdotool sleep 0.5 key Return
eventually has_title "line 2"
cat <(echo "#error theirs") "$root/solutions/shallow-copy/shallow-copy.cu" >"$scratch/theirs"
cp "$scratch/theirs" "$scratch/draft"
mv "$scratch/draft" "$answer"
eventually has_title "conflict"
cmp "$answer" "$scratch/theirs"
cmp "$answer.mine" <(echo "// mine"; cat "$root/exercises/shallow-copy/shallow-copy.cu")

# An edit is undone, the next outlives Escape, and saving it passes the exercise.
chord ctrl k Home
eventually has_title "line 1 - structlab"
xdotool type x
eventually has_title "unsaved"
chord ctrl z
lacks_title() { [[ -n $(title) ]] && ! has_title "$1"; }
eventually lacks_title "unsaved"
xdotool type //
eventually has_title "unsaved"
xdotool sleep 0.5 key Escape
eventually lacks_title "line"
chord ctrl s
eventually has_title "Exercise - pass"
cmp "$answer" <(printf //; cat "$scratch/theirs")
"$structlab" list | grep -q 'shallow-copy.*passed'
xdotool key Return
eventually has_title "Allocating a member - Predict"

cp "$root/tests/formats/version-1.trace" "$scratch/kept.trace"
xdotool key o
eventually has_title "Open"
xdotool sleep 0.5 type "$scratch/kept.trace"
xdotool key Return
eventually has_title "kept.trace - step"
# At twice the size, the button for the course reaches this far.
chord ctrl equal equal equal equal equal equal equal equal
opens_the_map() {
    has_title "Course" && return
    click $((130 + RANDOM % 8)) 64
    sleep 1
    has_title "Course"
}
eventually opens_the_map
xdotool key ctrl+q
has_closed() { [[ -z $(title) ]]; }
eventually has_closed
wait "$viewer"
echo "the window works"
