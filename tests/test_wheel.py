import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("kb", "miners", "ingest", "ontology", "queries")
PROGRAM = """
import sys, kb
assert kb.__file__.startswith(sys.argv[1])
base = kb.KnowledgeBase("store")
base.ingest(sys.argv[2], workers=1)
base.mine("geo", workers=1)
print(*(row["name"] for row in base.query("places")))
"""


def notice_files():
    found = [path for name in PACKAGES for path in (ROOT / name).rglob("NOTICE") if "node_modules" not in path.parts]
    return [*found, ROOT / "kb/web/vendor/LICENSES.txt"]


def test_the_credits_link_to_every_notice():
    credits = (ROOT / "docs/reference/credits.md").read_text(encoding="utf-8")
    assert [path for path in notice_files() if f"(../../{path.relative_to(ROOT)})" not in credits] == []


def test_the_wheel_holds_every_file_and_works_outside_the_checkout(tmp_path, examples):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    files = (path for name in PACKAGES for path in (ROOT / name).rglob("*.*"))
    wanted = {path.relative_to(ROOT) for path in files if not {"__pycache__", "node_modules"} & set(path.parts)}
    assert {path for path in wanted if not (tmp_path / path).exists()} == set()
    notices = {path.relative_to(ROOT) for path in notice_files()}
    licences = next(tmp_path.glob("*.dist-info")) / "licenses"
    assert {path.relative_to(licences) for path in licences.rglob("*") if path.is_file()} == notices
    command = [sys.executable, "-c", PROGRAM, tmp_path, examples / "site" / "douro.html"]
    assert subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout == "Porto\n"
