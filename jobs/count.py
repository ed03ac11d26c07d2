"""spark-submit jobs/count.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["count", *sys.argv[1:]])
