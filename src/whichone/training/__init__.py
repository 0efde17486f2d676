"""From a preset and a bank to a model folder."""
