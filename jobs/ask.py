"""spark-submit jobs/ask.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["ask", *sys.argv[1:]])
