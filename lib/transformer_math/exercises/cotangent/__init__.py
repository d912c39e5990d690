"""Chapter 3's exercises, in order."""

from . import code, numbers

CHAPTER = 3
EXERCISES = (
    numbers.partial,
    numbers.reading,
    numbers.trail,
    numbers.ant_climb,
    numbers.east_in_r,
    numbers.east_in_theta,
    code.POLAR_RULERS,
    code.CHANGE_COORDINATES,
    numbers.step_in_sigma,
    numbers.step_in_log,
    code.LOG_STEP,
)
