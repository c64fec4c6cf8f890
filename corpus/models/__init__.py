from corpus.models.builds import Build, Job, Worker
from corpus.models.catalogue import Collection, Language, Recording, Session, Speaker, Turns
from corpus.models.decisions import Decision
from corpus.models.drives import Drive
from corpus.models.events import Event
from corpus.models.files import AnnotationFile, Archive, Rendition, SourceFile, Tier
from corpus.models.people import Grant, User
from corpus.models.releases import Comparison, Download, DownloadLink, Order, Release, Shard, Side
from corpus.models.removals import Hold, Removal
from corpus.models.rights import Covered, Rights, RightsChange, TextRules
from corpus.models.segments import Block, Finding, Segment, SegmentText, Total, Usage
from corpus.models.statistics import Coverage, Lexicon, Passage, ShardPart, Signature, Tally
from corpus.models.timing import Timing, WordTimes
from corpus.models.uploads import Deposit, Upload

__all__ = [
    "AnnotationFile",
    "Archive",
    "Block",
    "Build",
    "Collection",
    "Comparison",
    "Coverage",
    "Covered",
    "Decision",
    "Deposit",
    "Download",
    "DownloadLink",
    "Drive",
    "Event",
    "Finding",
    "Grant",
    "Hold",
    "Job",
    "Language",
    "Lexicon",
    "Order",
    "Passage",
    "Recording",
    "Release",
    "Removal",
    "Rendition",
    "Rights",
    "RightsChange",
    "Segment",
    "SegmentText",
    "Session",
    "Shard",
    "ShardPart",
    "Side",
    "Signature",
    "SourceFile",
    "Speaker",
    "Tally",
    "TextRules",
    "Tier",
    "Timing",
    "Total",
    "Turns",
    "Upload",
    "Usage",
    "User",
    "WordTimes",
    "Worker",
]
