"""`python -m guiapp` is the `coterie` command."""

import sys

from guiapp.cli.main import main

sys.exit(main())
