"""Ghostlight against stand-ins for its local peers, on the same lone passages of the same test sources.

    python -m benchmarks.peer_accuracy CORPUS_FOLDER

The stand-ins: Fast-DetectGPT and Binoculars over SmolLM2-135M base and Instruct, and roberta-base fine-tuned on the
pack's own fit sources.
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ghostlight import packs
from ghostlight.cli.fitting import track
from ghostlight.engine.catalogue import Models, Surrogate
from ghostlight.engine.cores import usable_cores
from ghostlight.engine.forward import CPU_CHUNK
from ghostlight.engine.install import install_pack
from ghostlight.engine.llama import ChunkedContext, Model
from ghostlight.engine.reading import MAX_TOKENS
from ghostlight.fitting import splits
from ghostlight.fitting.corpus import read_corpus
from ghostlight.fitting.evaluation import report, trials
from ghostlight.fitting.examples import Example, balanced_weights, examples_of, lots
from ghostlight.passages.splitting import DEFAULT_RULES
from ghostlight.pipeline import Checker
from ghostlight.results import Options

BATCH = 16
TRAINING_TOKENS = 96
FROZEN_LAYERS = 4


def zero_shot_scores(texts: list[str]) -> Iterator[tuple[float, float]]:
    """Fast-DetectGPT's analytic curvature, and Binoculars' ratio negated, so that higher is more suspect in both."""
    names = ("smollm2-135m", "smollm2-135m-instruct")
    models = [Model(install_pack(Models(Surrogate(name, "Q8_0")))[0]) for name in names]
    contexts = [ChunkedContext(model, tokens=MAX_TOKENS + 1, sequences=1, chunk=CPU_CHUNK) for model in models]

    def log_probabilities(context: ChunkedContext, tokens: list[int]) -> torch.Tensor:
        chunks = context.run([tokens[:-1]], frozenset(), logits=True, threads=usable_cores())
        return torch.cat([torch.as_tensor(chunk.logits).log_softmax(dim=1) for chunk in chunks])

    for text in track(texts, "Fast-DetectGPT and Binoculars", len(texts)):
        tokens = models[0].tokenize(text)[:MAX_TOKENS]
        observer, performer = (log_probabilities(context, tokens) for context in contexts)
        observed = performer[range(len(performer)), tokens[1:]].sum()
        weighted = observer.exp() * performer
        expected = weighted.sum(dim=1)
        variance = (weighted * performer).sum(dim=1) - expected.square()
        yield float((observed - expected.sum()) / variance.sum().sqrt()), -float(observed / expected.sum())


def roberta_scores(training: list[Example], texts: list[str]) -> list[float]:
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModelForSequenceClassification.from_pretrained("FacebookAI/roberta-base").train()
    for frozen in (model.roberta.embeddings, model.roberta.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    by_length = sorted(training, key=lambda example: len(example.text))
    batches = trials.shuffled([by_length[start : start + BATCH] for start in range(0, len(by_length), BATCH)])
    optimiser = torch.optim.AdamW([one for one in model.parameters() if one.requires_grad], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-5, len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for batch in track(batches, "Fine-tuning RoBERTa", len(batches)):
        inputs = tokenizer(
            [one.text for one in batch], padding=True, truncation=True, max_length=TRAINING_TOKENS, return_tensors="pt"
        )
        model(**inputs, labels=torch.tensor([int(one.generated) for one in batch])).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.eval()
    with torch.inference_mode():
        encoded = (
            tokenizer(text, truncation=True, return_tensors="pt") for text in track(texts, "RoBERTa", len(texts))
        )
        return [float(model(**inputs).logits[0].diff()) for inputs in encoded]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--passages", default=600, show_default=True, help="To test on, half of them human.")
@click.option("--training-passages", default=1280, show_default=True, help="To fine-tune RoBERTa on, in one epoch.")
def main(corpus: Path, passages: int, training_passages: int) -> None:
    pack = packs.find_pack(packs.DEFAULT_PACK)
    parts = splits.divide(read_corpus([corpus]), splits.read_split(pack.folder / splits.FILE))
    lone = trials.balanced_sample(trials.lone_passages(trials.sample_rows(parts.test)), passages // 2)
    texts = [one.text for one in lone]
    examples = examples_of(parts.fit, DEFAULT_RULES)
    training = [examples[one] for one in np.argsort(lots(examples, 0) / balanced_weights(examples))[:training_passages]]

    scores = {"roberta-base, fine-tuned": np.array(roberta_scores(training, texts))}
    scores["Fast-DetectGPT"], scores["Binoculars"] = np.array(list(zero_shot_scores(texts))).T
    install_pack(pack)
    with Checker(pack) as checker:
        scores["Ghostlight, scan"] = report.lone_scores(lone, lambda some: list(checker.run(some, Options(scan=True))))
    rows = [report.separation_row(name, lone, values)[:3] for name, values in scores.items()]
    click.echo(report.table([f"{len(lone)} passages", *report.SEPARATION_COLUMNS[:2]], rows))


if __name__ == "__main__":
    main()
