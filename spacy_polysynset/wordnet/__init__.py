"""WordNet, through `wn`. Only building and evaluation import this; tagging never does."""
