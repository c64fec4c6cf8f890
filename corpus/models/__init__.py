from corpus.models.builds import Build, Job, Worker
from corpus.models.catalogue import Collection, Language, Recording, Session, Speaker, Turns
from corpus.models.decisions import Decision
from corpus.models.files import AnnotationFile, Archive, Rendition, SourceFile, Tier
from corpus.models.people import Grant, User
from corpus.models.releases import Release, Shard
from corpus.models.segments import Block, Segment, SegmentText, Total, Usage

__all__ = [
    "AnnotationFile",
    "Archive",
    "Block",
    "Build",
    "Collection",
    "Decision",
    "Grant",
    "Job",
    "Language",
    "Recording",
    "Release",
    "Rendition",
    "Segment",
    "SegmentText",
    "Session",
    "Shard",
    "SourceFile",
    "Speaker",
    "Tier",
    "Total",
    "Turns",
    "Usage",
    "User",
    "Worker",
]
