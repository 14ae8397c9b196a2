"""Opens files in LibreOffice and saves them again."""

import shutil
import subprocess

import pytest

_ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def through_libreoffice(files, folder, suffix="xlsx", recalculate=False):
    """Open these files, by name, and save them again, in one run. Return the saved ones' paths.

    Without `recalculate`, the program has the settings that a user would find.
    """
    if not (program := shutil.which("soffice")):
        pytest.skip("Install LibreOffice Calc and Writer.")
    typed, profile, saved = (folder / name for name in ("typed", "profile", "saved"))
    typed.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (typed / name).write_bytes(content)
    if recalculate:
        (profile / "user").mkdir(parents=True, exist_ok=True)
        (profile / "user/registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", suffix]
    paths = [typed / name for name in files]
    subprocess.run(
        [program, *options, "--outdir", saved, *paths], check=True, capture_output=True, timeout=900
    )
    return [saved / path.with_suffix(f".{suffix}").name for path in paths]
