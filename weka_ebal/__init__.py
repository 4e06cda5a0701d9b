"""Semi-supervised labelling in Python, on real Weka classifiers."""

import lazy_loader

__version__ = "0.4.0"

# The public names are in __init__.pyi. Each is imported on first use, so that the command line
# never pays for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
