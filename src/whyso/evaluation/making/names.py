"""Names for variables: everyday things that have nothing to do with each other, and words that mean nothing."""

from random import Random

# Each reads well alone, after "no", and before "is".
EVERYDAY = (
    *("applause", "archery", "birdsong", "bunting", "calligraphy", "camping", "chess", "confetti", "custard", "dew"),
    *("drumming", "embroidery", "fog", "gossip", "graffiti", "hail", "incense", "jazz", "juggling", "karaoke"),
    *("knitting", "laundry", "lemonade", "litter", "marmalade", "mildew", "moss", "origami", "overtime", "pollen"),
    *("popcorn", "pottery", "puppetry", "rust", "sailing", "sawdust", "seaweed", "skating", "soup", "thunder"),
    *("tourism", "traffic", "whistling", "yoga"),
)


_ONSETS = ("zb", "vr", "kv", "zl", "gv", "zm", "dv", "zn", "zd", "kz", "tv", "zg", "mv", "zv")
_INVENTED = [onset + vowel + end for onset in _ONSETS for vowel in "aeiou" for end in "bfgkmnptvz"]


def invented(rng: Random, count: int) -> list[str]:
    """Four-letter words that are not English. While there are enough to go round, no two begin alike."""
    words = rng.sample(_INVENTED, len(_INVENTED))
    unlike = list({word[:2]: word for word in words}.values())
    return (unlike if count <= len(unlike) else words)[:count]
