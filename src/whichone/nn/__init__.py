"""The two papers' networks, for your own PyTorch and transformers code. They are the modules that whichone trains.

docs/dcmn.md and docs/haf.md describe them. This needs the full install.
"""

# ruff: noqa: E402

from whichone.core.extras import require_torch

require_torch("whichone.nn")

from whichone.networks.dcmn import DCMNHead
from whichone.networks.dcmn_tuned import DCMNForMultipleChoice
from whichone.networks.haf import HAF
from whichone.nn.rows import DCMNCollator, HAFCollator, load_haf

__all__ = ["HAF", "DCMNCollator", "DCMNForMultipleChoice", "DCMNHead", "HAFCollator", "load_haf"]
