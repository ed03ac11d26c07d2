"""Named entity taggers. Their offsets are in code points, end exclusive."""
