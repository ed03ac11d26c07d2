"""spark-submit jobs/run.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
