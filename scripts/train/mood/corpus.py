"""The posts that mood models learn from, and which of their labels may be used."""
import gzip
import json
import re
from pathlib import Path

CLASSES = ["negative", "neutral", "positive"]

# The sets whose licence allows any use, and how many of each one's rows the teacher has time for.
# Every other set gives its text alone.
FREE_SETS = {
    ("en", "semeval"): 21_000, ("en", "goemotions"): 5_000,
    ("ar", "umsab"): 2_000, ("ar", "arsarcasm"): 3_000,
    ("de", "umsab"): 2_000, ("de", "sb10k"): 1_000, ("de", "potts"): 1_800, ("de", "brighter"): 600,
    ("es", "brighter"): 1_500,
    ("fr", "umsab"): 2_000, ("fr", "deft2017"): 2_400,
    ("pt", "umsab"): 2_000, ("pt", "afrisenti"): 3_000, ("pt", "brighter"): 1_200,
    ("hi", "brighter"): 900, ("hi", "umsab"): 0, ("id", "smsa"): 1_800, ("ko", "kote"): 900,
    ("ru", "brighter"): 2_200, ("th", "wisesight"): 2_400, ("zh", "brighter"): 2_400,
}


def read_rows(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def as_teacher_reads(text):
    return re.sub(r"https?://\S+", "http", re.sub(r"@\w+", "@user", text))


def fingerprint(text):
    """The same for one post in two corpora that cleaned it differently."""
    return re.sub(r"https?://\S+|@\w+|\bRT\b|\W", "", text).lower()[:60]


def english(folder, split):
    rows = read_rows(Path(folder, f"text/sentiment-{split}.jsonl.gz"))
    return [{**row, "lang": "en", "set": "semeval"} for row in rows]


def validation_posts(folder):
    return english(folder, "val") + read_rows(Path(folder, "languages/mood-val.jsonl.gz"))


def training_posts(folder):
    """Every training post that is not also a validation post, with a label only if its set is free."""
    held_out = {fingerprint(row["text"]) for row in validation_posts(folder)} - {""}
    rows = english(folder, "train") + read_rows(Path(folder, "languages/mood-train.jsonl.gz"))
    return [
        row if (row["lang"], row["set"]) in FREE_SETS else {**row, "label": None}
        for row in rows
        if fingerprint(row["text"]) not in held_out
    ]


def written_posts(folder="lines"):
    """The model-written lines in FOLDER/LANG.txt: a heading such as [negative], then posts parted by | or a line break."""
    posts = []
    for path in sorted(Path(__file__).with_name(folder).glob("*.txt")):
        parts = re.split(r"^\[(\w+)\]$", path.read_text(encoding="utf-8"), flags=re.M)
        for label, lines in zip(parts[1::2], parts[2::2]):
            texts = filter(None, (text.strip() for text in re.split(r"[|\n]", lines)))
            posts += [{"text": text, "label": label, "lang": path.stem, "set": "written"} for text in texts]
    return posts
