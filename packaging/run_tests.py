"""Run the tests, installing whatever they need. Arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare

sys.exit(subprocess.call([str(prepare("test")), "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
