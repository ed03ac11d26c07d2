"""Spark expressions over the `facts` table that mining, sampling and auditing must agree on."""

from collections.abc import Sequence

from pyspark.sql import Column
from pyspark.sql import functions as F

# A famous name collects hundreds of stray objects. Each fact is compared with the best attested.
MOST_RIVALS = 10


def same_name(column: str) -> Column:
    return F.regexp_replace(F.lower(column), "^the ", "")


def stratum_number(column: str, lower_bounds: Sequence[int]) -> Column:
    return sum(((F.col(column) >= low).cast("int") for low in lower_bounds[1:]), F.lit(0))
