"""What assessors are told about each kind of task."""
