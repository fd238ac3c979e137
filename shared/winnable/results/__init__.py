"""What can be done with a job's outcome bytes: export, compare, cite and keep them. Private.

Everything here streams over blocks of those bytes, so memory does not grow with the job, and the
API and a local run give the same output.
"""
