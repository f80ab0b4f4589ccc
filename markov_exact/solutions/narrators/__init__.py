"""From records to steps: a module to a topic, each found by `lesson.narrator_for`."""
