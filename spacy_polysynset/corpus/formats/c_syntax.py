"""The comments and strings of C, which Apple's files and hand-written JSON share."""

COMMENT = r"//[^\n]*(?![^\n])|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"
# What may stand between two tokens.
GAP = rf"\s*(?:(?:{COMMENT})\s*)*"
STRING = r'"[^"\\]*(?:\\(?s:.)[^"\\]*)*"'
