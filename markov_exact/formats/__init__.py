"""Files, and other tools' models."""
