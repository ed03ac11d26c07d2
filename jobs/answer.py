"""spark-submit jobs/answer.py key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["answer", *sys.argv[1:]])
