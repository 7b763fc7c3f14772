from pathlib import Path

import click

from ghostlight.install.hardware import GPU_BUILDS


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option(
    "--engine",
    "gpu_builds",
    metavar="BUILD",
    multiple=True,
    type=click.Choice(GPU_BUILDS),
    help="Add this GPU build of llama.cpp: metal, vulkan, or a CUDA one such as cu124. May be repeated.",
)
def bundle(folder: Path, gpu_builds: tuple[str, ...]) -> None:
    """Make an installer for a computer with no network.

    FOLDER gets the libraries, the extensions and the models that you have fetched. The other computer needs the same
    operating system and kind of processor as this one.
    """
    from ghostlight import packs
    from ghostlight.cli.progress import fetch_model
    from ghostlight.engine.install import install_pack, is_installed
    from ghostlight.install.bundle import make_bundle, require_vacant

    require_vacant(folder)
    fetch_model(packs.find_pack(packs.DEFAULT_PACK))
    fetched = [pack for pack in packs.available_packs() if not pack.surrogate.gguf and is_installed(pack)]
    model_files = sorted({file for pack in fetched for file in install_pack(pack)})
    make_bundle(folder, model_files, gpu_builds)
    click.echo(f"Copy {folder} to the other computer, and run its install.sh there (install.ps1 on Windows).")
