"""Assignments, saving and history, with one module for each kind of task."""
