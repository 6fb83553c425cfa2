"""What a student is to answer for each post, and how much that post counts."""
import base64
import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.sparse import csr_matrix

from corpus import CLASSES

# As in shared/analysers/sentiment/model.ts.
SLOTS = 2**17
# The teacher's share in the answer for a post that also has a label.
TEACHER_SHARE = 0.35
# Written lines are few, and are all that the models see of some idioms. UMSAB's tweets are the most general.
SET_WEIGHTS = {"written": 3, "templates": 0.5, "umsab": 2, "goemotions": 0.25, "brighter": 0.7, "smsa": 0.8}
UNLABELLED_WEIGHT = 0.7


def numbers(text, kind):
    return np.frombuffer(base64.b64decode(text), kind)


def answer_for(post):
    label = np.eye(3)[CLASSES.index(post["label"])] if post["label"] else None
    taught = np.array([post["chances"][name] for name in CLASSES]) if "chances" in post else None
    if label is None or taught is None:
        return taught if label is None else label
    return TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * label


def table_of(posts):
    slots = [numbers(post["slots"], np.int32) for post in posts]
    values = np.concatenate([numbers(post["values"], np.float32) for post in posts])
    starts = np.cumsum([0, *map(len, slots)])
    return SimpleNamespace(
        slots=csr_matrix((values, np.concatenate(slots), starts), shape=(len(posts), SLOTS)),
        entries=[post["entries"] for post in posts],
        contexts=[post["contexts"] for post in posts],
        sets=np.array([post["set"] for post in posts]),
        labels=np.array([CLASSES.index(post["label"]) if post["label"] else -1 for post in posts]),
    )


def class_weights(answers, labels):
    """Weighs a set's posts so that each class counts about the same, however few its posts."""
    classes = np.where(labels >= 0, labels, answers.argmax(1))
    sizes = np.bincount(classes, minlength=3)
    return np.minimum(len(classes) / np.count_nonzero(sizes) / sizes[classes], 4)


def load_language(path):
    features = json.loads(path.read_text(encoding="utf-8"))
    usable = [post for post in features["posts"] if "validation" not in post and (post["label"] or "chances" in post)]
    training = table_of(usable)
    training.answers = np.array([answer_for(post) for post in usable], np.float32)
    training.weights = np.zeros(len(usable), np.float32)
    for name in np.unique(training.sets):
        rows = training.sets == name
        has_labels = training.labels[rows][0] >= 0
        weight = SET_WEIGHTS.get(name, 1) if has_labels else UNLABELLED_WEIGHT
        training.weights[rows] = weight * class_weights(training.answers[rows], training.labels[rows])
    return SimpleNamespace(
        code=path.stem,
        vocabulary=dict(features["vocabulary"]),
        facts=np.array([numbers(row, np.float32) for row in features["facts"]]) if "facts" in features else None,
        training=training,
        validation=table_of([post for post in features["posts"] if "validation" in post]),
    )


def load_languages(work):
    return [load_language(path) for path in sorted(Path(work, "features").glob("*.json"))]
