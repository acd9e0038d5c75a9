from tests.assessment.judging.workspace.conftest import matching, ratings  # noqa: F401
