"""The store on DynamoDB, S3 and S3 Vectors. `keys` has the layout.

What a deployment must provide:

- Two tables with string keys `pk` and `sk`, the TTL attribute `expires`, and no secondary index.
  The main one has a KEYS_ONLY stream, which `stream.work_for` reads. The other has none, and holds
  receipts and unfolded usage events, so every billed call writes to it.
- A bucket without versioning, or erased text would stay in old versions. Whoever reads it needs
  `s3:ListBucket`, without which S3 reports a missing snapshot as forbidden.
- A vector bucket, in which reconciling creates each tenant's index.
"""

from typing import TYPE_CHECKING

from everken.ports.store import Store
from everken.storage.aws.blobs import Blobs
from everken.storage.aws.copies import AwsCopies
from everken.storage.aws.database import Database, Table
from everken.storage.aws.directory import AwsDirectory
from everken.storage.aws.jobs import AwsJobs
from everken.storage.aws.ledger import AwsLedger
from everken.storage.aws.log import Log
from everken.storage.aws.service import Service
from everken.storage.aws.spaces import AwsSpaces
from everken.storage.aws.vectors import S3Vectors

if TYPE_CHECKING:
    from boto3 import Session


def open_store(
    *,
    table: str,
    receipts_table: str,
    bucket: str,
    vector_bucket: str,
    large_space: int = 20_000,
    session: "Session | None" = None,
) -> Store:
    """Makes no call. A space of more than `large_space` memories is no longer loaded whole."""
    dynamodb, s3, s3vectors = services = [Service(name, session) for name in ("dynamodb", "s3", "s3vectors")]
    database = Database(dynamodb, Table(dynamodb, table), Table(dynamodb, receipts_table))
    blobs, vectors = Blobs(s3, bucket), S3Vectors(s3vectors, vector_bucket)
    log, jobs, ledger = Log(database.main, blobs), AwsJobs(database, blobs), AwsLedger(database)
    copies = AwsCopies(database, log, vectors, large_space)
    spaces = AwsSpaces(database, log, jobs, ledger, copies)

    def close() -> None:
        for service in services:
            service.close()

    return Store(spaces, jobs, AwsDirectory(database), ledger, close, copies)
