"""Which amount belongs to which material."""

import re

from extraction.sentence import Number, Sample, Sentence

_BEFORE = re.compile(r"(?:\) )?(?:(?:loading|content) )?(?:of )?(?:(?!and|for|in|to|the|with)[a-z]+ |- ){0,2}")
_AFTER = re.compile(
    r"(?:(?!and|with)[a-z]+ ){0,2}(?:\( |, )?"
    r"(?:(?:of|at|is|was|=|to|from|up|reached|reaches|an?|loading|content|about|increased|only) ){0,4}"
)


def amount_of(sentence: Sentence, sample: Sample, value: Number | None) -> Number | None:
    """The amount written next to a sample."""
    near = [one for one in sentence.numbers if one.letter == "A" and abs(one.position - sample.position) < 9]
    for amount in sorted(near, key=lambda one: (one.position > sample.position, abs(one.position - sample.position))):
        if amount.position < sample.position:
            adjacent = bool(_BEFORE.fullmatch((sentence.between(amount, sample) + " ").lstrip()))
        else:
            is_anothers = sentence.after(amount, 2).startswith(("M", "of M"))
            adjacent = not is_anothers and bool(_AFTER.fullmatch((sentence.between(sample, amount) + " ").lstrip()))
        if adjacent:
            return _in_place(sentence, amount, value)
    return None


def loose_amount(sentence: Sentence, value: Number) -> Number | None:
    """The amount of an unnamed material ("at 2 wt% loading"), if the sentence has one, or one after each value."""
    amounts = [number for number in sentence.numbers if number.letter == "A"]
    if any(amount_of(sentence, sample, None) for sample in sentence.samples):
        return None
    if len({amount.list_start for amount in amounts}) == 1:
        return _in_place(sentence, amounts[0], value)
    return next((amount for amount in amounts if 0 < amount.position - value.position < 4), None)


def _in_place(sentence: Sentence, amount: Number, value: Number | None) -> Number | None:
    """Of a list of amounts, the one that stands where the value does in its own list."""
    listed = [number for number in sentence.numbers if number.list_start == amount.list_start and number.letter == "A"]
    if len(listed) < 2 or value is None:
        return amount
    values = [number for number in sentence.numbers if number.list_start == value.list_start and number.letter == "V"]
    return listed[values.index(value)] if len(values) == len(listed) else None
