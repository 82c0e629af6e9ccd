"""A reader for trace format 1 that follows FORMAT.md and shares no code with orca.

    python3 read_trace.py RUN_FOLDER

Checks the run's digests, and prints its exchanges and commands as JSON.
"""

import base64
import gzip
import hashlib
import json
import sys
from pathlib import Path


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_manifest(run: Path) -> dict:
    manifest = json.loads((run / "manifest.json").read_text("utf-8-sig"))
    if manifest["format"] > 1:
        sys.exit(f"Format {manifest['format']} is too new for this reader.")
    return manifest


def whole_lines(run: Path) -> list[str]:
    text = (run / "events.jsonl").read_bytes().decode("utf-8-sig")
    return [line.removesuffix("\r") for line in text.split("\n")[:-1]]


def read_events(run: Path) -> dict[str, dict]:
    """The events by id, in the order in which they happened."""
    events = [json.loads(line) for line in whole_lines(run)]
    for event in events:
        for field, ref in event.pop("spilled", {}).items():
            text = gzip.decompress((run / "blobs" / f"{ref['blob']}.json.gz").read_bytes())
            if sha256(text) != ref["blob"]:
                sys.exit(f"Blob {ref['blob']} is damaged.")
            event["data"][field] = json.loads(text)
    return {event["id"]: event for event in sorted(events, key=lambda event: event["clock"])}


def request_bodies(events: dict[str, dict]) -> dict[str, bytes]:
    segments: dict[str, list[str]] = {}
    bodies = {}
    for event in sorted(events.values(), key=lambda event: event["seq"]):
        if event["type"] in ("model.request", "http.request"):
            wire = event["data"]["wire"]
            own = segments[event["id"]] = []
            for item in wire["body"]:
                own += [item] if isinstance(item, str) else segments[item[0]][item[1] : item[1] + item[2]]
            bodies[event["id"]] = base64.b64decode("".join(own)) if wire.get("base64") else "".join(own).encode()
    return bodies


def is_intact(run: Path, manifest: dict) -> bool:
    rest = {key: value for key, value in manifest.items() if key != "integrity"}
    sorted_json = json.dumps(rest, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    lines = "".join(f"{line}\n" for line in whole_lines(run))
    return (
        manifest.get("integrity") == sha256(sorted_json.encode())
        and manifest["digests"]["events"] == sha256(lines.encode())
    )


def summary(run: Path) -> dict:
    manifest = read_manifest(run)
    events = read_events(run)
    bodies = request_bodies(events)

    def of_type(name: str) -> list[tuple[dict, dict]]:
        """Each such event's data, beside the event that caused it."""
        return [(event["data"], events[event["causes"][0]]) for event in events.values() if event["type"] == name]

    return {
        "id": manifest["id"],
        "intact": is_intact(run, manifest),
        "exchanges": [
            {"request": json.loads(bodies[request["id"]]), "status": data["status"], "usage": data.get("usage")}
            for data, request in of_type("model.response")
        ],
        "commands": [[command["data"]["command"], data["exitCode"]] for data, command in of_type("shell.result")],
        "changes": [[data["path"], data["status"]] for data, _ in of_type("fs.change")],
    }


if __name__ == "__main__":
    json.dump(summary(Path(sys.argv[1])), sys.stdout, indent=2)
