"""Tunes a multilingual encoder to tell mood. Usage: teacher.py DATA_FOLDER WORK_FOLDER"""
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from corpus import CLASSES, FREE_SETS, as_teacher_reads, training_posts, written_posts

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 56
BATCH = 32
RATE = 9e-5
WARM_UP = 0.03
# Freezing the lowest layers saves a quarter of the time.
FROZEN_LAYERS = 4
# The written lines join for the last part of the pass, so that they are not forgotten.
LAST_PART = 0.3


class Teacher(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            ENCODER, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(CLASSES))

    def forward(self, input_ids, attention_mask):
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        mask = attention_mask.unsqueeze(-1).to(states.dtype)
        vector = (states * mask).sum(1) / mask.sum(1)
        return self.head(vector), vector


def balanced_sample(posts):
    """Each free set's share of rows, spread over its classes as evenly as they allow and weighted to be equal."""
    sets = defaultdict(lambda: defaultdict(list))
    for post in posts:
        if post["label"]:
            sets[post["lang"], post["set"]][post["label"]].append(post)
    sample = []
    for key, classes in sets.items():
        chosen = []
        for at, members in enumerate(sorted(classes.values(), key=len)):
            room = (FREE_SETS[key] - len(chosen)) // (len(classes) - at)
            chosen += random.sample(members, min(room, len(members)))
        sizes = Counter(post["label"] for post in chosen)
        has_neutral = "neutral" in classes
        for post in chosen:
            weight = min(len(chosen) / len(classes) / sizes[post["label"]], 2)
            sample.append({**post, "weight": weight, "has_neutral": has_neutral})
    random.shuffle(sample)
    return sample


def batches_of(posts, tokenizer):
    """Posts of like length go together, since padding costs as much as text."""
    ids = tokenizer([as_teacher_reads(post["text"]) for post in posts], truncation=True, max_length=MOST_TOKENS)
    rows = sorted(zip(ids["input_ids"], posts), key=lambda row: (len(row[0]), random.random()))
    batches = [rows[at : at + BATCH] for at in range(0, len(rows), BATCH)]
    random.shuffle(batches)
    return batches


def loss_on(teacher, tokenizer, batch):
    posts = [post for _, post in batch]
    logits, _ = teacher(**tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, return_tensors="pt"))
    # A set with no neutral class says only which way a post leans.
    logits = logits + torch.tensor([[0, 0 if post.get("has_neutral", True) else -30, 0] for post in posts])
    labels = torch.tensor([CLASSES.index(post["label"]) for post in posts])
    losses = torch.nn.functional.cross_entropy(logits, labels, reduction="none")
    return (losses * torch.tensor([post.get("weight", 1.0) for post in posts])).mean()


def train(folder, work):
    random.seed(1)
    torch.manual_seed(1)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    teacher = Teacher()
    for part in [teacher.encoder.embeddings, *teacher.encoder.encoder.layer[:FROZEN_LAYERS]]:
        part.requires_grad_(False)
    tuned = [weights for weights in teacher.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(tuned, lr=RATE, fused=True)

    def learn(posts, start, end):
        batches = batches_of(posts, tokenizer)
        recent = 0.0
        for at, batch in enumerate(batches):
            done = start + (end - start) * (at + 1) / len(batches)
            optimiser.param_groups[0]["lr"] = RATE * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss = loss_on(teacher, tokenizer, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1)
            optimiser.step()
            optimiser.zero_grad()
            recent += loss.item()
            if at % 50 == 49:
                print(f"Teacher: {done:.0%} done, loss {recent / 50:.3f}", flush=True)
                recent = 0.0

    posts = balanced_sample(training_posts(folder))
    cut = int(len(posts) * (1 - LAST_PART))
    learn(posts[:cut], 0, 1 - LAST_PART)
    learn(posts[cut:] + written_posts(), 1 - LAST_PART, 1)
    torch.save(teacher.state_dict(), Path(work, "teacher.pt"))


if __name__ == "__main__":
    train(*sys.argv[1:])
