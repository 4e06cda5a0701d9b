"""`python -m weka_ebal.experiment` is `weka-ebal experiment`."""

from weka_ebal.launcher import main

if __name__ == "__main__":
    main("experiment")
