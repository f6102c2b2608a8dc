"""Find running text where tokenised lines are expected."""

from collections.abc import Sequence

import regex

from treeshift.projection.pairs import is_running_text
from treeshift.treebank.sentence import Sentence

# A colon, and ? or ! within a line, are letters in some orthographies. A full stop within a line may abbreviate.
_UNSPLIT = regex.compile(
    r"""[\p{L}\p{M}][,;،؛፣]\ |[\p{L}\p{M}][，、；。！？]
    |[\p{L}\p{M}][.?!؟۔।።][\p{Pe}\p{Quotation_Mark}]*$
    |[\p{Han}\p{Hiragana}]{10}|\p{Line_Break=Complex_Context}{30}  # scripts that are written without spaces
    """,
    regex.VERBOSE,
)
_LONGEST_RUN = 8  # by how many lines the unsplit may outnumber the others, in any stretch


def find_untokenised(sentences: Sequence[Sentence]) -> tuple[Sentence, str] | None:
    """Return the line where untokenised text begins, and a word that shows it. Words in columns are taken as given.

    One such line proves little, since a tokenised line may end in an abbreviation.
    """
    lines = [sentence for sentence in sentences if sentence and sentence.one_line and not is_running_text(sentence)]
    needed = min(_LONGEST_RUN, max(2, len(lines) // 2))
    surplus, first = 0, None
    for sentence in lines:
        text = " ".join(sentence.forms)
        if found := _UNSPLIT.search(text):
            if not surplus:
                start, end = text.rfind(" ", 0, found.start()) + 1, found.end()
                first = sentence, text[max(start, end - 40) : end].strip()
            surplus += 1
            if surplus >= needed:
                return first
        else:
            surplus = max(surplus - 1, 0)
    return None
