#!/bin/sh
set -eu

if [ -d /data ] && [ -z "${WEKA_EBAL_DATA:-}" ]; then
    export WEKA_EBAL_DATA=/data
fi

case " $* " in
    *" --help "* | *" -h "* | *" --version "*) ;;
    *)
        if [ ! -w /results ]; then
            echo "Error: user $(id -u) cannot write the folder mounted at /results. Create it yourself" \
                "before docker run (mkdir results; Docker would create it for root), and add" \
                '--user "$(id -u):$(id -g)".' >&2
            exit 2
        fi
        ;;
esac

# With exec, the SIGTERM of `docker stop` reaches weka-ebal.
exec weka-ebal "$@"
