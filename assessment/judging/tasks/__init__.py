"""One module for each kind of task. `base.Task` says what a kind must provide."""

from functools import cache
from importlib import import_module

from assessment.judging.tasks.base import Task


@cache
def task_for(kind: str) -> Task:
    task: Task = import_module(f"{__name__}.{kind}").TASK
    return task
