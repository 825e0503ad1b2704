"""Builds our programs, and installs the peers from their registries."""

import shutil
import subprocess
import sys
from pathlib import Path

from .paths import BENCH, C_DRIVER, GIVEN_COMMAND, INSTALLED, NATIVE, PEERS, ROOT

# The versions of the Rust peers are pinned in their manifests.
INKJS_VERSION = "2.4.0"
INKCPP_VERSION = "0.1.12"
INKCPP_FLAGS = ["-std=c++17", "-O3", "-flto=auto", "-DNDEBUG", "-w"]
INKCPP_HEADERS = [
    "shared/public",
    "shared/private",
    "inkcpp",
    "inkcpp/include",
    "inkcpp_compiler/include",
]


def call(folder: Path, *command: str | Path) -> None:
    folder.mkdir(exist_ok=True)
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)


def build_runner() -> None:
    call(BENCH, "cargo", "build", "--release", "--quiet")


def build_command() -> None:
    if not GIVEN_COMMAND:
        call(ROOT, "cargo", "build", "--release", "--quiet", "--package", "chinwag-cli")


def browser_drivers() -> None:
    folder = BENCH / "editor"
    call(folder, "npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--silent")
    call(folder, "npx", "tsc")


def build_native() -> None:
    call(ROOT, "cargo", "build", "--release", "--quiet", "--package", "chinwag-c")


def c_binding() -> None:
    build_native()
    library = [f"-I{ROOT / 'bindings/c/include'}", f"-L{NATIVE}", "-lchinwag_c"]
    call(INSTALLED, "gcc", "-O2", BENCH / "bindings/c/main.c", *library, "-o", C_DRIVER)


def csharp_binding() -> None:
    build_native()
    options = ["--configuration", "Release", "--disable-build-servers", "--verbosity", "quiet"]
    call(BENCH / "bindings/csharp", "dotnet", "build", *options)


def js_binding() -> None:
    call(ROOT, ROOT / "bindings/js/build")


def rust_peer(name: str, package: str, features: str = "") -> None:
    target = INSTALLED / "target"
    options = ["--package", package, "--features", features, "--target-dir", str(target)]
    call(PEERS, "cargo", "build", "--release", "--quiet", "--locked", *options)
    shutil.copy(target / "release" / package, INSTALLED / name)


def inkjs() -> None:
    quietly = ["--no-audit", "--no-fund", "--silent", "--prefer-offline"]
    call(INSTALLED, "npm", "install", "--prefix", ".", *quietly, f"inkjs@{INKJS_VERSION}")


def inkcpp() -> None:
    source = INSTALLED / f"inkcpp_py-{INKCPP_VERSION}"
    if not source.exists():
        options = ["--quiet", "--no-deps", "--no-binary=inkcpp-py", f"inkcpp-py=={INKCPP_VERSION}"]
        call(INSTALLED, sys.executable, "-m", "pip", "download", *options)
        call(INSTALLED, "tar", "xf", f"{source}.tar.gz")

    program, driver = INSTALLED / "inkcpp", PEERS / "inkcpp/main.cpp"
    library = INSTALLED / f"inkcpp-{INKCPP_VERSION}.o"
    compiler = ["g++", *INKCPP_FLAGS, *(f"-I{source / folder}" for folder in INKCPP_HEADERS)]
    if not library.exists():
        files = sorted([*source.glob("inkcpp/**/*.cpp"), *source.glob("inkcpp_compiler/*.cpp")])
        call(INSTALLED, *compiler, "-r", *files, "-o", library)
    if not program.exists() or program.stat().st_mtime < max(
        driver.stat().st_mtime, library.stat().st_mtime
    ):
        call(INSTALLED, *compiler, driver, library, "-o", program)
