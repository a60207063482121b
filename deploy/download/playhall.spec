"""PyInstaller's description of a download. `deploy/build_download.py` runs it."""

import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import copy_metadata

from playhall.processes import CONSOLE_PROGRAM, WINDOW_PROGRAM
from playhall.version import __version__
from playhall_client.assets import FOLDER as ASSETS

HERE = Path(CONF["specpath"])
sys.path.append(str(HERE))

import contents  # noqa: E402
from licences import write_licences  # noqa: E402

ICON = str(ASSETS / "icon.png")
MACOS = sys.platform == "darwin"
WITH_DEBUG_DATA = ("libpython*", "python3*/lib-dynload/*.so", "pyglm/*.so", "lz4/*/*.so")
"""Only these are stripped, since `strip` can damage a library that auditwheel has patched."""
IDENTIFIER = "playhall.Playhall"
REPLAY_TYPE = "playhall.replay"
BUNDLE_INFO = {
    # PyInstaller would take these two from the console program.
    "CFBundleExecutable": WINDOW_PROGRAM,
    "LSBackgroundOnly": False,
    "NSHighResolutionCapable": True,
    "NSLocalNetworkUsageDescription": "Playhall finds and joins games on your network.",
    "CFBundleURLTypes": [{"CFBundleURLName": IDENTIFIER, "CFBundleURLSchemes": ["playhall"]}],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Playhall replay",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [REPLAY_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": REPLAY_TYPE,
            "UTTypeDescription": "Playhall replay",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["playhall"]},
        }
    ],
}

packages = contents.packages("playhall", "postgres")
whole = [package for name, package in packages.items() if name not in contents.FOLLOWED]
analysis = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=[
        *contents.standard_modules(),
        *(module for package in whole for module in contents.modules_of(package)),
    ],
    binaries=[dll for package in packages.values() for dll in contents.dlls_of(package)],
    datas=[
        *(file for package in whole for file in contents.data_of(package)),
        *(folder for name in packages for folder in copy_metadata(name)),
    ],
    excludes=list(contents.LEFT_OUT),
    module_collection_mode={
        # `playhall schema` reads the docstrings of fields from the source.
        "playhall": "pyz+py",
        # The LGPL says that a user must be able to replace these.
        **dict.fromkeys(("bidi", "psycopg", "psycopg_binary", "pygame", "zeroconf"), "pyc"),
    },
)
binaries = [
    (name, source, kind)
    for name, source, kind in analysis.binaries
    if kind != "BINARY" or not contents.comes_from_the_system(Path(source))
]
# pip's record of where Playhall was installed from names a folder of whoever built it.
datas = [entry for entry in analysis.datas if Path(entry[0]).name != "direct_url.json"]
modules = PYZ(analysis.pure)


def program(name, *, console):
    return EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        argv_emulation=MACOS and not console,  # macOS sends a link or a file as an event.
        upx=False,
    )


programs = program(CONSOLE_PROGRAM, console=True), program(WINDOW_PROGRAM, console=False)
collected = COLLECT(*programs, binaries, datas, name="parts" if MACOS else "Playhall", upx=False)
folder = Path(CONF["distpath"], "Playhall")
if MACOS:
    bundle = BUNDLE(
        collected,
        name="Playhall.app",
        icon=ICON,
        bundle_identifier=IDENTIFIER,
        version=__version__,
        info_plist=BUNDLE_INFO,
    )
    folder.mkdir()
    shutil.move(bundle.name, folder)
elif sys.platform == "linux":
    shutil.copy(ICON, folder / "Playhall.png")  # A Linux program cannot hold its icon.
    libraries = [file for name in WITH_DEBUG_DATA for file in (folder / "_internal").glob(name)]
    subprocess.run(["strip", "--strip-debug", *libraries], check=True)

shutil.copy(HERE / "README.txt", folder)
everything = [*analysis.scripts, *analysis.pure, *binaries, *datas]
write_licences(folder / "licences", (Path(source) for _, source, _ in everything if source))
