"""The marks that end sentences, and the scripts that put no spaces between words."""

import re

# A pause is a semicolon, or any mark before lower case. An open end leaves a bracket open.
BARE, STOP, QUESTION, EXCLAMATION, COLON, PAUSE, OPEN = range(7)
_ENDINGS = {
    **dict.fromkeys(".。…।۔։።", STOP),
    **dict.fromkeys("?？؟", QUESTION),
    **dict.fromkeys("!！", EXCLAMATION),
    **dict.fromkeys(":：", COLON),
    **dict.fromkeys(";；,，", PAUSE),
}
QUOTES = '"“”„«»「」『』'
ENCLOSING = QUOTES + "'‘’‚‹›()[]（）《》"
# Thai, Lao, Burmese, Khmer, Japanese and Chinese.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


def ending_of(text: str, following: str = "") -> int:
    """Return how a sentence ends, given the next one."""
    ending = _ENDINGS.get(text.rstrip(ENCLOSING + " \xa0\u202f")[-1:], BARE)
    if ending != BARE and text.count("(") > text.count(")"):
        return OPEN
    return PAUSE if ending not in (BARE, COLON) and following[:1].islower() else ending
