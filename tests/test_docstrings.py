"""Everything public is in the API reference, and its examples print what they show."""

import re
import shutil

from support import ROOT, python

import weka_ebal

# In a process of their own, since the examples register a method and configure Java.
RUN_EXAMPLES = """
import doctest, sys, weka_ebal
runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
for name in sorted(weka_ebal.__all__, key=lambda name: name != "configure"):
    public = getattr(weka_ebal, name)
    for test in doctest.DocTestFinder().find(public, name, globs={"__name__": "example"}):
        runner.run(test, out=sys.stderr.write)
        if test.examples:
            print(test.name)
sys.exit(runner.failures > 0)
"""


def test_every_public_name_has_an_example_that_prints_what_it_shows():
    shutil.copytree(ROOT / "arff", "arff")
    assert set(weka_ebal.__all__) <= set(python(RUN_EXAMPLES).out.split())


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "api.rst").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^\.\. auto\w+:: (\w+)", page)) == sorted(weka_ebal.__all__)
