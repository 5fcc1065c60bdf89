"""How well reading the code finds conditionals, on a model-labelled sample of code_alpaca_2k.json."""

import random
import sys
from pathlib import Path

from harness import ROOT, arguments, check

from whyso.finetuning.conditionals import has_conditional
from whyso.finetuning.examples import read_examples

SAMPLE = 300
LEAST_RIGHT = 96  # What Liu et al. report for asking ChatGPT.
# The places in the file, from 0, of the sampled examples that have a conditional.
LABELLED = """
733 1282 789 163 800 1278 1895 949 369 1706 1557 838 135 261 643 1173 1213 416 1243 904 1207 858 85 1713 269 1962 165
1393 1570 1775 578 1136 104 1483 75 1803 857 95 1480 391 1222 582 1070 1152 1212 39 1154 158 968 991 1137 981 1529 255
302 1984 178 373 1831 1488 882 577 804 1031 1007 1938 1996 965 239 175 1171 304 1828 1693 1903 661 1208 1749 479 815
1476 1324
"""


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("file", type=Path, nargs="?", default=ROOT.parent / "shared/data/code_alpaca_2k.json")
    examples = read_examples(parser.parse_args().file)
    places = list(range(len(examples)))
    random.Random(1).shuffle(places)
    labelled = set(map(int, LABELLED.split()))
    found = {place for place in places[:SAMPLE] if has_conditional(examples[place].output)}
    right = 100 * (1 - len(found ^ labelled) / SAMPLE)
    figure = f"{right:.1f}% right of {SAMPLE}; missed {len(labelled - found)} of {len(labelled)}"
    figure += f", wrongly took {len(found - labelled)}"
    return check("Conditionals", figure, f"{LEAST_RIGHT}% right", right >= LEAST_RIGHT)


if __name__ == "__main__":
    sys.exit(not main())
