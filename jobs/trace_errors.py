"""spark-submit jobs/trace_errors.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["trace", *sys.argv[1:]])
