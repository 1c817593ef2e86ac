"""Whether a sentence moves to a setting of its own, as "in a paired design" does, by its grammar and not its nouns."""

import re
from typing import Literal

from pointnull_sym.manuscripts.context.qualifiers import is_plain

# A phrase that ends in a formula, as "for a power of @" does, may do no more than bring that in.
Setting = Literal["in words", "with a formula", ""]

_PHRASE = re.compile(
    r"(?:^\W*(?:in|on|for|with|without|under|after|among|to|when|if|once|an?|given|[a-z]+ing)"
    r"|\b(?:in|for|under|with)(?= an? ))"
    r" (?P<words>[^,@]*?)(?P<end>,|@|\bwe\b|$)"
)
_NO_SETTING = re.compile(  # it looks back, or names a step of algebra
    r"\b(this|these|that|terms|words|algebra|particular|fact|turn|practice|general|example|limit|back|setting"
    r"|(solv|rearrang|simplif|invert|substitut|equat|differentiat|logarithm|minimi|maximi|optimi)\w*)\b"
)
_SCALING = re.compile(r"\b(half|halv\w+|twice|doubl\w+)\b")
_TURNING = re.compile(r"\b(consider|suppose|turn|now|next)\b")


def setting_of(leading: str, lead_in: str) -> Setting:
    """`leading` has the words before a formula, with @ for others. `lead_in` has those of the sentence before."""
    phrases = (each for each in _PHRASE.finditer(leading) if not _NO_SETTING.search(each[0]))
    ends = {each["end"] for each in phrases if not is_plain(each["words"])}
    if ends - {"@"} or _SCALING.search(leading) or _TURNING.search(lead_in):
        return "in words"
    return "with a formula" if ends else ""
