"""spark-submit jobs/extract.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["extract", *sys.argv[1:]])
