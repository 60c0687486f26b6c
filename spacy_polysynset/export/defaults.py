"""The default filters, apart from the code so that `--help` can show them at no cost."""

MIN_COUNT = 2
MIN_CONFIDENCE = 0.6
