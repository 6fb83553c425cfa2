"""The half of a student that reads word vectors. Languages that learn it together gain from each other's labels."""
from types import SimpleNamespace

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import nn

from exported import judged

CONTEXTS = 3
TEACHER_DIMENSIONS = 96
MOST_ENTRIES = 80
BATCH = 128
PASSES = 4
RATE = 2.5e-3
OWN_RATE = 1e-2
WORD_DROPOUT = 0.15


def teacher_vectors(spellings, work):
    """What the teacher makes of each word alone: its vector's main components, and its chance of each class."""
    chances, vectors = judged(spellings, work, "words")
    vectors -= vectors.mean(0)
    variances, components = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    main = vectors @ components[:, -TEACHER_DIMENSIONS:] / variances[-TEACHER_DIMENSIONS:] ** 0.25
    return np.hstack([main / main.std() * 0.4, 2 * (chances - chances.mean(0))])


class Convolution(nn.Module):
    def __init__(self, facts, languages, dimensions, channels):
        super().__init__()
        self.facts = torch.tensor(facts, dtype=torch.float32)
        self.project = nn.Linear(facts.shape[1], dimensions)
        # What the posts say of an entry beyond its facts.
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(facts), dimensions), freeze=False, sparse=True)
        self.filters = nn.Linear(dimensions, 3 * channels, bias=False)
        self.thresholds = nn.Parameter(torch.zeros(CONTEXTS, channels))
        # A first row for all languages, then one that each adds to it.
        self.output = nn.Parameter(torch.zeros(1 + languages, CONTEXTS, channels, 2, 3))
        self.output.data[0].normal_(0, 0.05)
        self.bias = nn.Parameter(torch.zeros(languages, 3))

    def vectors(self, entries):
        return self.project(self.facts[entries]) + self.own(entries)

    def forward(self, entries, contexts, language):
        present = entries >= 0
        distinct, places = entries.clamp(min=0).unique(return_inverse=True)
        vectors = nn.functional.embedding(places, self.vectors(distinct)) * present[..., None]
        if self.training:
            vectors = vectors * (torch.rand(entries.shape)[..., None] > WORD_DROPOUT)
        before, itself, after = nn.functional.pad(self.filters(vectors), (0, 0, 1, 1)).chunk(3, dim=2)
        responses = before[:, :-2] + itself[:, 1:-1] + after[:, 2:]
        scale = (present.sum(1, keepdim=True) + 8) ** -0.5
        output = self.output[0] + self.output[1 + language]
        logits = self.bias[language]
        for context in contexts.unique().tolist():
            values = (responses + self.thresholds[context]).relu() * (present & (contexts == context))[..., None]
            logits = logits + values.sum(1) * scale @ output[context, :, 0] + values.max(1).values @ output[context, :, 1]
        return logits


def batches_of(posts, first_entry, order):
    """Posts of like length go together."""
    order = sorted(order, key=lambda at: len(posts.entries[at]))
    for rows in np.array_split(order, -(-len(order) // BATCH)):
        length = min(max(len(posts.entries[rows[-1]]), 1), MOST_ENTRIES)
        entries, contexts = np.full((len(rows), length), -1), np.zeros((len(rows), length), int)
        for at, row in enumerate(rows):
            own = np.array(posts.entries[row][:length], int)
            entries[at, : len(own)], contexts[at, : len(own)] = own + first_entry, posts.contexts[row][:length]
        yield rows, torch.tensor(entries), torch.tensor(contexts)


def train(model, languages, starts, random):
    shared = [weights for name, weights in model.named_parameters() if name != "own.weight"]
    optimisers = {torch.optim.AdamW(shared, fused=True): RATE, torch.optim.SparseAdam(model.own.parameters()): OWN_RATE}

    batches = [
        (at, *batch)
        for at, language in enumerate(languages)
        for batch in batches_of(language.training, starts[at], random.permutation(len(language.training.entries)))
    ]
    steps = np.concatenate([random.permutation(len(batches)) for _ in range(PASSES)])
    for done, step in enumerate(steps):
        at, rows, entries, contexts = batches[step]
        posts = languages[at].training
        answers = torch.tensor(posts.answers[rows] * posts.weights[rows, None])
        (-(model(entries, contexts, at).log_softmax(1) * answers).sum() / BATCH).backward()
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * (1 - done / len(steps))
            optimiser.step()
            optimiser.zero_grad()
    return model.eval().requires_grad_(False)


def joined(members, at, language, start):
    """One language's weights in a single wider network, which gives the mean of the members' answers."""
    logits = np.zeros((len(language.validation.entries), 3))
    for rows, entries, contexts in batches_of(language.validation, start, range(len(logits))):
        logits[rows] = np.mean([member(entries, contexts, at).numpy() for member in members], 0)
    vectors = [member.vectors(torch.arange(start, start + len(language.vocabulary))).numpy() for member in members]
    return SimpleNamespace(
        vectors=np.hstack(vectors),
        filters=np.vstack([block_diag(*(member.filters.weight.chunk(3)[place] for member in members)) for place in range(3)]),
        thresholds=np.hstack([member.thresholds for member in members]),
        output=np.hstack([member.output[0] + member.output[1 + at] for member in members]) / len(members),
        bias=np.mean([member.bias[at].numpy() for member in members], 0),
        logits=logits,
    )


def fit_convolution(languages, work, networks, dimensions, channels):
    """Several narrow networks, trained apart and averaged, do better than one wide one."""
    random = np.random.default_rng(1)
    starts = np.cumsum([0, *(len(language.vocabulary) for language in languages)])
    taught = teacher_vectors([spelling for language in languages for spelling in language.vocabulary.values()], work)
    width = max(language.facts.shape[1] for language in languages if language.facts is not None)
    english = [np.zeros((len(each.vocabulary), width), np.float32) if each.facts is None else each.facts for each in languages]
    facts = np.hstack([taught, np.vstack(english)])
    members = [train(Convolution(facts, len(languages), dimensions, channels), languages, starts, random) for _ in range(networks)]
    return {language.code: joined(members, at, language, starts[at]) for at, language in enumerate(languages)}
