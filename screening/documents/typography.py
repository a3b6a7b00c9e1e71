"""What every kind of file needs done to its text, and the conventions that articles share."""

import re
import unicodedata

from screening.references.cleaning import composed

LOWERED = "0123456789+-abcdefghijklmnoprstuvwxyz"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_RAISING = str.maketrans(f"{LOWERED}−–", f"{RAISED}⁻⁻")
_LIGATURES = {ord(each): unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄ"}
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u202d\u202e\ufeff\ufffe\uffff\ud800-\udfff]")

# "Table 2 shows" starts a sentence, not a caption.
_LABEL = r" ?(?:[A-Z]?\d+|[IVX]+)\b(?! ?[a-z,)])"
TABLE_CAPTION = re.compile(rf"(?:Table|TABLE){_LABEL}")
FIGURE_CAPTION = re.compile(rf"(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?){_LABEL}")
CAPTION = re.compile(f"{TABLE_CAPTION.pattern}|{FIGURE_CAPTION.pattern}")
MAIN_HEADING = re.compile(
    r"(?:\d\.? )?(?:abstract|summary|introduction|background|(?:(?:materials?|patients|subjects) and )?methods?"
    r"|results(?: and discussion)?|findings|discussion|conclusions?|references|acknowledge?ments?):?",
    re.I,
)


def tidy(text: str) -> str:
    return composed(" ".join(_UNSEEN.sub("", text).translate(_LIGATURES).split()))


def raised(text: str) -> str:
    """A superscript, which must not run into the number before it: 10⁹ is not 109."""
    if text in ("st", "nd", "rd", "th") or not text.strip("+-−"):
        return text
    return text.translate(_RAISING)
