"""DUCView's files: pyramids (.pyr) and peer annotations (.pan)."""

from scoring.formats.ducview.reading import (
    AnnotationFile,
    PyramidFile,
    read_annotation,
    read_pyramid,
)
from scoring.formats.ducview.writing import write_annotation, write_pyramid

__all__ = [
    "AnnotationFile",
    "PyramidFile",
    "read_annotation",
    "read_pyramid",
    "write_annotation",
    "write_pyramid",
]
