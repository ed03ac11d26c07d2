"""spark-submit jobs/verify.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["verify", *sys.argv[1:]])
