"""Chapter 10's exercises, in order."""

from ..kinds import Choice, Number
from . import code, numbers

CHAPTER = 10
EXERCISES = (
    numbers.speed_limit,
    Choice("fast.no-queries", answer="used-once"),
    code.CACHE_STEP,
    Choice("fast.next-position", answer="seven"),
    Number(
        "fast.size-a-cache",
        answer=2 * 40 * 8 * 128 * 16384 * 2 / 2**30,
        decimals=2,
        mistakes={
            "keys-only": 40 * 8 * 128 * 16384 * 2 / 2**30,
            "every-head": 2 * 40 * 32 * 128 * 16384 * 2 / 2**30,
            "one-block": 2 * 8 * 128 * 16384 * 2 / 2**30,
            "decimal": 2 * 40 * 8 * 128 * 16384 * 2 / 10**9,
            "four-bytes": 2 * 40 * 8 * 128 * 16384 * 4 / 2**30,
        },
    ),
    numbers.new_total,
    code.ABSORB,
    Number(
        "fast.count-tiles",
        answer=16 * 17 // 2,
        decimals=0,
        mistakes={"all": 16**2, "half": 16**2 // 2, "no-diagonal": 16 * 15 // 2, "one-side": 16},
    ),
    code.ROPE,
    Choice("fast.what-to-cache", answer="turned-once"),
)
