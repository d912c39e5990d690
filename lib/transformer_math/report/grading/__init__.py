"""The box's grader, in Python. Each module is the twin of a script in `widgets/exercise`.

So marking needs no JavaScript engine. `tests/test_report_grading.py` holds the two equal. Numbers
are NumPy's floats, which overflow and divide by zero as JavaScript's do, and raise nothing.
"""
