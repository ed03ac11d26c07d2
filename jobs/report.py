"""spark-submit jobs/report.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["report", *sys.argv[1:]])
