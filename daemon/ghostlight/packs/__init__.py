"""A pack is the detector: its manifest, judge, calibration and context rule. This much is light to import."""

from ghostlight.packs.manifest import DEFAULT_PACK, PackInfo, available_packs, find_pack, pack_folders, read_pack

__all__ = ["DEFAULT_PACK", "PackInfo", "available_packs", "find_pack", "pack_folders", "read_pack"]
