"""Sphinx builds the manual's pages, and the API reference from the docstrings."""

from weka_ebal import __version__

project = "weka_ebal"
release = __version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
default_role = "py:obj"
myst_heading_anchors = 3

autodoc_default_options = {"members": True, "show-inheritance": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # The docstrings give the types, in words.
numpydoc_show_class_members = False
# Unknown or misordered sections, and parameters that the signature does not have.
numpydoc_validation_checks = {"GL06", "GL07", "PR02"}
