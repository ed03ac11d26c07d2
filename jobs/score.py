"""spark-submit jobs/score.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["score", *sys.argv[1:]])
