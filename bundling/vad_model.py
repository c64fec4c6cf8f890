"""Copy Silero's voice activity model out of its makers' wheel, which would install torch."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

REQUIREMENT = "silero-vad==6.3"
MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"
LICENCE = "silero_vad-6.3.dist-info/licenses/LICENSE"
SHA256 = "b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca"
BUNDLED = Path(__file__).parents[1] / "corpus" / "pipeline" / "bundled"


def main() -> None:
    target = BUNDLED / "silero_vad.onnx"
    if target.exists() and hashlib.sha256(target.read_bytes()).hexdigest() == SHA256:
        return

    with tempfile.TemporaryDirectory() as folder:
        download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder]
        subprocess.run([sys.executable, "-m", "pip", *download, REQUIREMENT], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            model, licence = wheel.read(MODEL), wheel.read(LICENCE)

    if hashlib.sha256(model).hexdigest() != SHA256:
        sys.exit(f"The model in {REQUIREMENT} does not have the pinned checksum.")

    BUNDLED.mkdir(exist_ok=True)
    (BUNDLED / "silero_vad.LICENSE").write_bytes(licence)
    target.write_bytes(model)


if __name__ == "__main__":
    main()
