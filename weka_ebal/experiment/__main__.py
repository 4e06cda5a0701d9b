"""`python -m weka_ebal.experiment` is `weka-ebal experiment`."""

import sys

from weka_ebal.cli import main

if __name__ == "__main__":
    main(["experiment", *sys.argv[1:]])
