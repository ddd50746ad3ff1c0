"""Every Python process of a worker loads this as it starts, through PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys

import benchcol_uploads

benchcol_uploads.install()

# Leave the path as the project has it, and run the sitecustomize that this one hides.
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
_hidden = importlib.machinery.PathFinder.find_spec(__name__)
if _hidden and _hidden.loader:
    sys.modules[__name__] = importlib.util.module_from_spec(_hidden)
    _hidden.loader.exec_module(sys.modules[__name__])
