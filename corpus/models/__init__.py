from corpus.models.builds import Build, Job, Worker
from corpus.models.catalogue import Collection, Language, Recording, Session, Speaker, Turns
from corpus.models.decisions import Decision
from corpus.models.files import AnnotationFile, Archive, Rendition, SourceFile, Tier
from corpus.models.people import Grant, User
from corpus.models.releases import Download, Release, Shard
from corpus.models.removals import Hold, Removal
from corpus.models.segments import Block, Segment, SegmentText, Total, Usage
from corpus.models.statistics import Coverage, Lexicon, Passage, ShardPart, Tally

__all__ = [
    "AnnotationFile",
    "Archive",
    "Block",
    "Build",
    "Collection",
    "Coverage",
    "Decision",
    "Download",
    "Grant",
    "Hold",
    "Job",
    "Language",
    "Lexicon",
    "Passage",
    "Recording",
    "Release",
    "Removal",
    "Rendition",
    "Segment",
    "SegmentText",
    "Session",
    "Shard",
    "ShardPart",
    "SourceFile",
    "Speaker",
    "Tally",
    "Tier",
    "Total",
    "Turns",
    "Usage",
    "User",
    "Worker",
]
