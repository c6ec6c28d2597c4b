"""Skills to add, as a person would have them on disk."""

from support import settled

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


def manifest(name="deploy", body="Run the checks first.\n", description="How to ship."):
    return f"---\nname: {name}\ndescription: {description}\n---\n{body}"


def bundle(root, name="deploy", files=None, **fields):
    """A folder with a SKILL.md and those files. One that starts with `#!` is executable."""
    for path, data in {"SKILL.md": manifest(name, **fields), **(files or {})}.items():
        settled(root / name / path, data).chmod(0o755 if data[:2] == "#!" else 0o644)
    return root / name
