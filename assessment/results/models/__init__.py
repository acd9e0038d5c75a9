from assessment.results.models.scores import Parse, ScoreSheet

__all__ = ["Parse", "ScoreSheet"]
