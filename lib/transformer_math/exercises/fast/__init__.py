"""Chapter 10's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 10
EXERCISES = (
    numbers.speed_limit,
    Choice("fast.no-queries", answer="used-once"),
    code.CACHE_STEP,
    Choice("fast.next-position", answer="seven"),
    numbers.size_a_cache,
    numbers.new_total,
    code.ABSORB,
    numbers.count_tiles,
    code.ROPE,
    Choice("fast.what-to-cache", answer="turned-once"),
)
