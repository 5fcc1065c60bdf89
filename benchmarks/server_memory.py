"""The server's resident memory over many questions, each with new numbers and a new word, so that caches fill."""

import random
import re
import sys
from itertools import cycle, islice

import psutil
from harness import arguments, check, connect, server, shuffled_questions, timed_request

MOST_MEGABYTES = 400
MOST_GROWTH_PERCENT = 5


def varied(question: str, generator: random.Random) -> str:
    if named := re.search(r"direct effect on (?:the )?(\w+)", question):
        word = "".join(generator.choice("bdfgklmnprstvz") + generator.choice("aeiou") for _ in range(3))
        question = re.sub(rf"\b{named[1]}\b", word, question, flags=re.IGNORECASE)
    return re.sub(r"\d+(?=%)", lambda number: str(max(int(number[0]) - generator.randrange(4), 1)), question)


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--questions", type=int, default=10_000)
    options = parser.parse_args()
    generator = random.Random(0)
    megabytes = []
    with server() as (port, process_id):
        connection, process = connect(port), psutil.Process(process_id)
        for question in islice(cycle(shuffled_questions(options.data)), options.questions):
            timed_request(connection, "/v1/ask", {"question": varied(question, generator)})
            megabytes.append(process.memory_info().rss / 1e6)
    halfway, last, peak = megabytes[len(megabytes) // 2], megabytes[-1], max(megabytes)
    figure = (
        f"{megabytes[0]:.0f} MB at first, {halfway:.0f} MB halfway, "
        f"{last:.0f} MB after {len(megabytes):,} questions, {peak:.0f} MB at most"
    )
    target = f"{MOST_MEGABYTES} MB, and at most {MOST_GROWTH_PERCENT}% more over the second half"
    flat = last <= halfway * (1 + MOST_GROWTH_PERCENT / 100)
    return check("server memory", figure, target, peak <= MOST_MEGABYTES and flat)


if __name__ == "__main__":
    sys.exit(not main())
