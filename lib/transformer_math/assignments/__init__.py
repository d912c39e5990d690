"""Assignments: which exercises a link names, and the numbers that each student gets."""

from .assignment import Assignment, normalised

__all__ = ["Assignment", "normalised"]
