"""Each part keeps its own. Django looks for them here."""

import experiments.alignment.models
import experiments.contact.models
import experiments.drafts.models
import experiments.listening.models
import experiments.matching.models
import experiments.realignment.models
import experiments.runs.models
import experiments.synthesis.models  # noqa: F401
