"""spark-submit jobs/doctor.py [--deep] key=value ..."""

import sys

from exposure.cli import main

if __name__ == "__main__":
    main(["doctor", *sys.argv[1:]])
