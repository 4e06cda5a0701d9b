#!/bin/bash
# Builds the image and checks it as a user would: docker/check.sh FOLDER_OF_THE_40_FILES
# It uses Docker if an engine answers. Otherwise it uses buildah, as root, on a base image made by
# debootstrap, so that no registry is needed.
set -euo pipefail
data=$(realpath "$1")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
user=4321:4321
network=none

if docker info >/dev/null 2>&1; then
    user=$(id -u):$(id -g)
    trap 'rm -rf "$scratch"' EXIT
    docker build --tag weka-ebal .
    run() {
        docker run --rm --cidfile "$(mktemp -u "$scratch/id.XXXX")" --network "$network" \
            --user "$user" -v "$1:/results" -v "$data:/data:ro" weka-ebal "${@:2}"
    }
    stop() { docker stop "$(cat "$(ls -t "$scratch"/id.* | head -n 1)")"; }
else
    export STORAGE_DRIVER=vfs BUILDAH_ISOLATION=chroot
    if ! buildah inspect --type image localhost/bookworm >/dev/null 2>&1; then
        debootstrap --variant=minbase bookworm "$scratch/base" >/dev/null
        base=$(buildah from scratch)
        buildah add --quiet "$base" "$scratch/base" /
        buildah commit --quiet --rm "$base" localhost/bookworm
    fi
    # The build trusts the certificates that this machine trusts, as it must behind a proxy.
    buildah build --build-arg BASE=localhost/bookworm --tag localhost/weka-ebal \
        --volume /usr/local/share/ca-certificates:/usr/local/share/ca-certificates:ro .
    container=$(buildah from localhost/weka-ebal)
    trap 'buildah rm "$container" >/dev/null; rm -rf "$scratch"' EXIT
    setting() { buildah inspect --format "{{range .OCIv1.Config.$1}}{{.}} {{end}}" "$container"; }
    # `buildah run` applies neither ENTRYPOINT nor CMD, so they are read from the image.
    run() {
        local arguments=("${@:2}")
        [ $# -gt 1 ] || read -ra arguments <<<"$(setting Cmd)"
        local offline=(unshare --net)
        [ "$network" = none ] || offline=()
        # shellcheck disable=SC2046
        "${offline[@]}" buildah run --user "$user" -v "$1:/results" -v "$data:/data:ro" \
            "$container" -- $(setting Entrypoint) "${arguments[@]}"
    }
    # The command is the last descendant of the job that was started for it.
    stop() {
        local process=$1 child
        while child=$(pgrep --newest --parent "$process"); do process=$child; done
        kill -TERM "$process"
    }
    test "$(buildah run "$container" -- id -u)" = 1000
fi

folder() { mkdir "$scratch/$1" && chown "$user" "$scratch/$1" && echo "$scratch/$1"; }

echo "A folder that cannot be written is refused"
locked=$(folder locked) && chmod a-w "$locked"
status=0 && run "$locked" 2>"$scratch/log" || status=$?
test $status = 2
grep "cannot write" "$scratch/log"

echo "With no arguments it replicates, and it stops cleanly"
results=$(folder results)
run "$results" >"$scratch/log" 2>&1 &
for _ in $(seq 120); do grep -qs match "$scratch/log" && break || sleep 1; done
stop $!
status=0 && wait $! || status=$?
test $status = 130
grep "Run the same command" "$scratch/log"

echo "A second run goes on from there, and gives the printed digits"
run "$results" replicate --quick 2>"$scratch/log" | tee "$scratch/table"
grep "already stored" "$scratch/log"
grep -E "^Vehicle +ebal-v1 +57.83 +57.83 +0.589 +0.589 +match" "$scratch/table"
# The paper's known slips, which docs/replication.md lists, are the only cells that may differ.
slips="^(Ilpd +ebal-v2|SolarFlare1 +(ebal-v1|self-training)|Sonar +ebal-v[12]) "
test "$(grep -E "(only|differs)$" "$scratch/table" | grep -cvE "$slips")" = 0
test "$(stat -c %u:%g "$results/report.html")" = "$user"

echo "Other commands work the same way"
cp arff/wine_partly_labelled.arff "$results"
run "$results" label wine_partly_labelled.arff -o wine.csv --model wine.model
run "$results" predict wine.model wine_partly_labelled.arff -o predicted.csv
test "$(grep -c class_ "$results/wine.csv")" = 178
cp arff/tickets_partly_labelled.csv "$results/tickets.csv"
run "$results" label tickets.csv -o labelled.csv --report tickets.html
test "$(grep -cE ",(billing|delivery|faulty item|login)$" "$results/labelled.csv")" = 120

echo "The review page is reached through the host's network, and saves an answer"
network=host
run "$results" review tickets.csv --no-browser >"$scratch/url" &
for _ in $(seq 60); do grep -qs http "$scratch/url" && break || sleep 1; done
curl --fail --silent --output /dev/null --json '{"row": 1, "label": "billing"}' \
    "$(cat "$scratch/url")answer"
stop $!
status=0 && wait $! || status=$?
test $status = 130
grep "^2,.*billing$" "$results/tickets-answers.csv"
echo "The image passed."
