"""The evaluator of World Nations Sim, which has no bots."""
