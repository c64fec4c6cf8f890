"""A tus client on Django's test client."""

import hashlib
from base64 import b64encode

from django.test import Client

TUS = {"Tus-Resumable": "1.0.0"}


class Sender:
    def __init__(self, user, collection):
        self.client, self.collection = Client(), collection
        self.client.force_login(user)

    def begin(self, path, size, **metadata):
        pairs = (metadata | {"path": path}).items()
        written = ",".join(f"{key} {b64encode(value.encode()).decode()}" for key, value in pairs)
        headers = TUS | {"Upload-Length": str(size), "Upload-Metadata": written}
        address = f"/api/v1/collections/{self.collection.pk}/uploads/"
        return self.client.generic("POST", address, headers=headers)

    def patch(self, address, offset, data, hashed=None, **headers):
        checksum = b64encode(hashlib.sha256(hashed or data).digest()).decode()
        own = TUS | {"Upload-Offset": str(offset), "Upload-Checksum": f"sha256 {checksum}"}
        kind = "application/offset+octet-stream"
        return self.client.patch(address, data, kind, headers=own | headers)

    def head(self, address):
        return self.client.head(address, headers=TUS)

    def send(self, path, data):
        """What became of it, or why it was refused."""
        answer = self.begin(path, len(data))
        if answer.status_code == 201:
            answer = self.patch(answer["Location"], 0, data)
        return answer.get("Tiercel-Outcome") or answer.json()["error"]["message"]

    def send_folder(self, folder):
        for path, data in folder.snapshot().items():
            assert self.send(path, data) in ("added", "replaced", "unchanged")
