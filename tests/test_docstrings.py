"""The examples in the API reference run, and give what they say."""

import doctest
import importlib
import pkgutil

import pytest

import imbal_helpers

MODULES = [
    m.name for m in pkgutil.walk_packages(imbal_helpers.__path__, "imbal_helpers.")
]
EXAMPLES = [
    example
    for name in MODULES
    for example in doctest.DocTestFinder().find(importlib.import_module(name))
    if example.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_example(example):
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    assert runner.run(example).failed == 0
