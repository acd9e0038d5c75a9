"""Someone who uses the REST API of a campaign. Addresses are relative to the campaign's."""

import uuid
from functools import partialmethod

import pytest

from tests.cast import client_of


class Refused(Exception):
    def __init__(self, response):
        super().__init__(response.status_code, response.text)
        self.status, self.response = response.status_code, response


class Caller:
    def __init__(self, person, slug="bridge"):
        self.person, self.client, self.slug = person, client_of(person), slug

    def call(self, method, address, **data):
        address = address if address[0] == "/" else f"/api/campaigns/{self.slug}/{address}"
        body = {} if method == "get" else {"data": data, "content_type": "application/json"}
        response = getattr(self.client, method)(address, **body)
        assert response.status_code < 500, address
        if response.status_code >= 400:
            raise Refused(response)
        return response.json() if response.content else None

    get, post = partialmethod(call, "get"), partialmethod(call, "post")
    put, patch = partialmethod(call, "put"), partialmethod(call, "patch")
    delete = partialmethod(call, "delete")

    def page(self, address):
        response = self.client.get(address if address[0] == "/" else f"/c/{self.slug}/{address}")
        assert response.status_code == 200, address
        return response.text

    def save(self, item, entries, **more):
        """On the item as it was fetched."""
        seen = {"base": item["revision"], "edition": item["edition"], "key": str(uuid.uuid4())}
        return self.post(f"/api/assignments/{item['id']}/changes/", entries=entries, **seen, **more)

    def refusal(self, action, *args, status=400, **data):
        with pytest.raises(Refused) as refused:
            action(*args, **data)
        assert refused.value.status == status
        return (
            refused.value.response.json() if status == 409 else str(refused.value.response.json())
        )

    def conflict(self, item, entries, **more):
        """The fresh item that a refused save gives."""
        return self.refusal(self.save, item, entries, status=409, **more)
