"""Open Coterie from a checkout, installing whatever it needs. Arguments go to the `coterie` command."""

import os
import subprocess
import sys

from environment import prepare

# -P keeps the working folder, which holds users' files, off the import path.
command = [str(prepare()), "-P", "-m", "guiapp", *sys.argv[1:]]
if os.name == "posix":
    os.execv(command[0], command)
sys.exit(subprocess.call(command))
