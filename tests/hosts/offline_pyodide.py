"""What JupyterLite would download from Pyodide's CDN and from PyPI, as files of the site.

npm's Pyodide lists its packages, but has none of them. Those in pure Python come from pip, in
the listed versions. A compiled one gets an empty wheel, so it installs and cannot be imported.
"""

import json
import shutil
import subprocess
import sys
from hashlib import sha256
from zipfile import ZipFile

from packaging.utils import canonicalize_name

from tests.browser.serving import PYODIDE

#: What the kernel and we need, of Pyodide's packages and of PyPI's.
LISTED = "micropip ipython jedi typing-extensions cloudpickle joblib tqdm matplotlib pandas scipy"
LISTED += " beautifulsoup4 threadpoolctl"
UNLISTED = "comm jupyterlab-widgets psygnal chardet openpyxl et-xmlfile"


def add_to(lite):
    folder = shutil.copytree(PYODIDE, lite / "static/pyodide")
    lock = json.loads((folder / "pyodide-lock.json").read_text(encoding="utf-8"))
    needed = _with_dependencies(LISTED.split(), lock["packages"])
    pure = [package for package in needed.values() if package["file_name"].endswith("-any.whl")]
    _download([f"{package['name']}=={package['version']}" for package in pure], folder)
    wheels = {canonicalize_name(path.name.split("-")[0]): path for path in folder.glob("*.whl")}
    for name, package in needed.items():
        wheel = wheels[name] if package in pure else _empty_wheel(folder / package["file_name"])
        package.update(file_name=wheel.name, sha256=sha256(wheel.read_bytes()).hexdigest())
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
    _download(UNLISTED.split(), lite / "pypi")


def _with_dependencies(names, packages):
    found = {}
    for name in map(canonicalize_name, names):
        found |= {name: packages[name], **_with_dependencies(packages[name]["depends"], packages)}
    return found


def _download(requirements, folder):
    pure = ["--only-binary=:all:", "--platform=any", "--python-version=3.14", "--no-deps"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", *pure, "--dest", folder]
    subprocess.run([*pip, *requirements], check=True)


def _empty_wheel(path):
    name, version = path.name.split("-")[:2]
    with ZipFile(path, "w") as wheel:
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
    return path
