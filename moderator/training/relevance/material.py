"""The model-written meetings and small talk in `material/`.

`#` opens a meeting or a group of scenes, and `## Title | Owner` a scene. Other lines are `Speaker: words`.
"""

from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent / "material"


@dataclass(frozen=True)
class Scene:
    title: str
    owner: str | None
    lines: list[tuple[str, str]] = field(default_factory=list)


def read_scenes(*paths: Path) -> dict[str, list[Scene]]:
    groups: dict[str, list[Scene]] = {}
    scenes: list[Scene] = []
    for line in (line for path in paths for line in path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            scenes = groups.setdefault(line[2:], [])
        elif line.startswith("## "):
            title, _, owner = line[3:].partition(" | ")
            scenes.append(Scene(title, owner or None))
        elif line:
            speaker, _, words = line.partition(": ")
            scenes[-1].lines.append((speaker, words))
    return groups
