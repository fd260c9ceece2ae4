"""Run the tests, installing whatever they need. Arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare

_ON_ALL_CORES = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]

sys.exit(subprocess.call([str(prepare("test")), "-m", "pytest", *_ON_ALL_CORES, *sys.argv[1:]], cwd=ROOT))
