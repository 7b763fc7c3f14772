"""On a GPU: whether its verdicts agree with the CPU's, and its speed beside RoBERTa-base on the same card.

    python -m benchmarks.gpu CORPUS_FOLDER

Needs a CUDA, Metal or Vulkan build of llama-cpp-python, and a torch that sees the card.
"""

import time
from pathlib import Path

import click
import torch
from transformers import AutoTokenizer

from benchmarks.speed_peers import random_roberta
from benchmarks.timing import seconds_for
from benchmarks.workload import Workload, judged_texts
from ghostlight import packs
from ghostlight.engine.engine import Engine
from ghostlight.engine.install import install_pack
from ghostlight.pipeline import Checker
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options, Verdict

BATCH = 64


def scan(pages: list[str], use_gpu: bool) -> tuple[list[Verdict], float]:
    pack = packs.find_pack(packs.DEFAULT_PACK)
    install_pack(pack)
    with Checker(pack, Engine(pack, use_gpu=use_gpu)) as checker:
        device = checker.engine.start()
        if device.is_gpu != use_gpu:
            raise click.ClickException(checker.engine.notice or "this build of llama-cpp-python finds no GPU")
        start = time.perf_counter()
        results = checker.run((Document([Block("text", page)]) for page in pages), Options(scan=True))
        verdicts = [passage.verdict for page in results for passage in page.passages if not passage.reason]
        seconds = time.perf_counter() - start
        click.echo(f"{checker.engine.device}: {len(verdicts) / seconds:,.0f} passages a second")
        return verdicts, seconds


def roberta_seconds(texts: list[str]) -> float:
    """Warm, float16, in batches of like length."""
    card = torch.accelerator.current_accelerator()
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = random_roberta("base").to(card, torch.float16)
    ordered = sorted(texts, key=len)

    @torch.inference_mode()
    def classify() -> None:
        for start in range(0, len(ordered), BATCH):
            inputs = tokenizer(ordered[start : start + BATCH], padding=True, truncation=True, return_tensors="pt")
            model(**inputs.to(card)).logits.cpu()

    classify()
    return seconds_for(classify)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    pages = Workload(corpus, None).browsing(170)
    (on_gpu, seconds), (on_cpu, _) = scan(pages, use_gpu=True), scan(pages, use_gpu=False)
    agreeing = sum(one == other for one, other in zip(on_gpu, on_cpu, strict=True))
    click.echo(f"Verdicts agree on {agreeing / len(on_cpu):.2%} of {len(on_cpu):,} passages")
    click.echo(f"Ours is {roberta_seconds(judged_texts(pages)) / seconds:.2f}x RoBERTa-base on the same card")


if __name__ == "__main__":
    main()
