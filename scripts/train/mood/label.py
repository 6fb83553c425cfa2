"""Has the teacher judge posts, labelled or not, and writes posts.jsonl. Usage: label.py DATA_FOLDER WORK_FOLDER"""
import html
import json
import random
import sys
from pathlib import Path

from corpus import CLASSES, fingerprint, read_rows, training_posts, validation_posts, written_posts
from exported import export, judged

# How many posts of each language the teacher has time for. Those without a label go first.
JUDGED = {
    "it": 9_000, "ja": 9_000, "es": 17_000, "fr": 13_000, "ru": 15_000, "zh": 11_000, "en": 45_000,
    "de": 9_000, "pt": 10_000, "ar": 9_000, "id": 6_000, "tr": 5_000, "hi": 0, "ko": 0, "th": 0,
}
# These are mostly abuse, so more of them would teach little but that.
MOST_FROM_A_SKEWED_FILE = 3_000


def unlabelled_posts(folder):
    def sample(path, most):
        by_language = {}
        for row in read_rows(Path(folder, path)):
            by_language.setdefault(row.get("lang", "en"), []).append(row)
        return [
            {"text": row["text"], "lang": lang, "set": Path(path).name.split(".")[0], "label": None}
            for lang, rows in by_language.items()
            for row in random.sample(rows, min(most, len(rows)))
        ]

    tweets = [row.get("retweeted_status") or row for row in read_rows(Path(folder, "posts/stream-v1.ndjson.gz"))]
    stream = [
        {"text": html.unescape(text), "lang": tweet.get("lang"), "set": "stream", "label": None}
        for tweet in tweets
        if (text := tweet.get("full_text") or tweet.get("text"))
    ]
    return stream + sample("languages/unlabelled.jsonl.gz", MOST_FROM_A_SKEWED_FILE)


def posts_of(folder):
    """Each text once, and none that is used for validation."""
    random.seed(1)
    seen = {fingerprint(post["text"]) for post in validation_posts(folder)}
    posts = []
    for post in training_posts(folder) + unlabelled_posts(folder):
        key = fingerprint(post["text"])
        # UMSAB's English tweets repeat those of SemEval.
        if post["lang"] in JUDGED and key not in seen and (post["lang"], post["set"]) != ("en", "umsab"):
            posts.append(post)
            seen.add(key)
    random.shuffle(posts)
    return sorted(posts, key=lambda post: (post["label"] is not None, post["set"] != "umsab"))


def amid_plain_posts(lines, posts):
    """Each written line beside real text that has no mood, so that it is not known by its shortness alone."""
    plain = [post["text"] for post in posts if post.get("chances", {}).get("neutral", 0) > 0.6 and len(post["text"]) < 90]
    return [
        {**line, "set": "amid", "text": " ".join(random.sample([line["text"], text], 2))}
        for line in lines
        for text in random.sample(plain, min(2, len(plain)))
    ]


def main(folder, work):
    if not Path(work, "pieces.json").exists():
        export(work)
    posts = posts_of(folder)
    with open(Path(work, "posts.jsonl"), "w", encoding="utf-8") as out:
        for lang, most in JUDGED.items():
            own = [post for post in posts if post["lang"] == lang]
            chances, _ = judged([post["text"] for post in own[:most]], work, lang)
            for post, row in zip(own[:most], chances):
                post["chances"] = dict(zip(CLASSES, row.astype(float).round(3)))
            lines = [post for post in written_posts() + written_posts("phrases") if post["lang"] == lang]
            own += lines + amid_plain_posts(lines, own)
            own += [{**post, "validation": True} for post in validation_posts(folder) if post["lang"] == lang]
            out.writelines(json.dumps(post) + "\n" for post in own)
            out.flush()
            print(f"Judged {len(own[:most])} posts in {lang}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
