"""Where the bundle's executable starts."""

import os
import sys

from guiapp.cli.main import main
from guiapp.runtime.cache import any_processor

os.environ |= any_processor()
sys.exit(main())
