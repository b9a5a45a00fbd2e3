"""`python -m mimika`."""

import sys

from mimika.cli import main

sys.exit(main())
