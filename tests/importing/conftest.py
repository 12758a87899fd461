import pytest

from everken.cli.importing.rows import Fault
from everken.cli.importing.running import prepare
from everken.cli.importing.sources import Options


@pytest.fixture
def save(tmp_path):
    def write(name, data):
        path = tmp_path / name
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return write


@pytest.fixture
def read(save):
    """What would be sent: each item with its `user`, or the line of a bad row."""

    def shown(parcel):
        if isinstance(parcel, Fault):
            return parcel.line
        item = {name: value for name, value in parcel.body.items() if name != "import_id"}
        return item if parcel.user is None else item | {"user": parcel.user}

    def items(name, data, **options):
        path = save(name, data)
        return list(map(shown, prepare(path, path, Options(**options))[1]))

    return items
