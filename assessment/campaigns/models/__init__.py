from assessment.campaigns.models.campaign import Campaign, Invitation, Membership, Phase, Role, Team
from assessment.campaigns.models.job import Job
from assessment.campaigns.models.material import Case, Document, DocumentSet, Peer, Summary, Topic
from assessment.campaigns.models.staging import Batch, Staged
from assessment.campaigns.models.submission import Submission

__all__ = [
    "Batch",
    "Campaign",
    "Case",
    "Document",
    "DocumentSet",
    "Invitation",
    "Job",
    "Membership",
    "Peer",
    "Phase",
    "Role",
    "Staged",
    "Submission",
    "Summary",
    "Team",
    "Topic",
]
