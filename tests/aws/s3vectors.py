"""A stand-in for S3 Vectors, which no emulator offers. The real boto3 client talks to it.

It enforces the documented limits. Its search is exact, where the real one is approximate.
"""

import json
import math
import re
import threading
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from tests.support.serving import in_background

PAGE = 100
MOST_RESULTS = 10_000
FUSION_OFFSET = 60
STATUSES = {"ValidationException": 400, "NotFoundException": 404, "ConflictException": 409}


class Refusal(Exception):
    pass


def require(holds, message, code="ValidationException"):
    if not holds:
        raise Refusal(code, message)


@dataclass
class Index:
    dimension: int
    unfilterable: list
    searchable: list
    vectors: dict = field(default_factory=dict)
    """For each key: its unit vector, its metadata, and the words of each searchable field."""


class VectorBuckets:
    """Each public method is the operation of that name."""

    def __init__(self):
        self.buckets = {}
        self.lock = threading.Lock()
        self.cpu_seconds = 0.0
        """Spent serving, which a benchmark takes off its own."""

    def CreateVectorBucket(self, vectorBucketName):
        require(vectorBucketName not in self.buckets, "The bucket exists.", "ConflictException")
        self.buckets[vectorBucketName] = {}
        return {}

    def CreateIndex(
        self, vectorBucketName, indexName, dataType, dimension, distanceMetric, metadataConfiguration=None
    ):
        indexes, configuration = self._bucket(vectorBucketName), metadataConfiguration or {}
        require(re.fullmatch(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", indexName), "Bad index name.")
        require((dataType, distanceMetric) == ("float32", "cosine"), "Only float32 and cosine are emulated.")
        require(1 <= dimension <= 4096 and len(indexes) < 10_000, "Bad dimension, or too many indexes.")
        require(indexName not in indexes, "The index exists.", "ConflictException")
        searchable = [each["metadataKey"] for each in configuration.get("textSearchConfigurations", ())]
        indexes[indexName] = Index(dimension, configuration.get("nonFilterableMetadataKeys", []), searchable)
        return {}

    def ListIndexes(self, vectorBucketName, prefix=""):
        names = sorted(name for name in self._bucket(vectorBucketName) if name.startswith(prefix))
        return {"indexes": [{"vectorBucketName": vectorBucketName, "indexName": name} for name in names]}

    def DeleteIndex(self, vectorBucketName, indexName):
        self._index(vectorBucketName, indexName)
        del self.buckets[vectorBucketName][indexName]
        return {}

    def PutVectors(self, vectorBucketName, indexName, vectors):
        index, checked = self._index(vectorBucketName, indexName), {}
        require(1 <= len(vectors) <= 500, "From 1 to 500 vectors.")
        for each in vectors:
            metadata = each.get("metadata", {})
            filterable = {key: value for key, value in metadata.items() if key not in index.unfilterable}
            require(1 <= len(each["key"]) <= 1024 and each["key"] not in checked, "Bad or repeated key.")
            require(len(json.dumps(filterable)) <= 2048, "Filterable metadata is over 2 KB.")
            require(len(json.dumps(metadata)) <= 40_960 and len(metadata) <= 50, "Too much metadata.")
            require([] not in metadata.values(), "A list must not be empty.")
            words = {key: Counter(metadata.get(key, "").split()) for key in index.searchable}
            checked[each["key"]] = (unit(each["data"], index), metadata, words)
        index.vectors.update(checked)
        return {}

    def DeleteVectors(self, vectorBucketName, indexName, keys):
        index = self._index(vectorBucketName, indexName)
        require(1 <= len(keys) <= 500 and len(set(keys)) == len(keys), "From 1 to 500 distinct keys.")
        for key in keys:
            index.vectors.pop(key, None)
        return {}

    def QueryVectors(
        self, vectorBucketName, indexName, topK, queryVector=None, queryTexts=(), filter=None, nextToken="0"
    ):
        index = self._index(vectorBucketName, indexName)
        require(1 <= topK <= MOST_RESULTS and (queryVector or queryTexts), "Bad topK, or no query.")
        require(constraints(filter or {}, index) <= 100, "More than 100 constraints.")
        keys = [key for key, (_, metadata, _) in index.vectors.items() if passes(metadata, filter or {})]
        rankings = [by_text(index, keys, **each) for each in queryTexts]
        if queryVector:
            query = unit(queryVector, index)
            rankings.append(sorted(keys, key=lambda key: -float(index.vectors[key][0] @ query)))
        fused = Counter()
        for ranking in rankings:
            for rank, key in enumerate(ranking[:topK], 1):
                fused[key] += 1 / (FUSION_OFFSET + rank)
        best, start = fused.most_common(topK), int(nextToken)
        reply = {
            "vectors": [{"key": key} for key, _ in best[start : start + PAGE]],
            "distanceMetric": "cosine",
        }
        return reply | ({"nextToken": str(start + PAGE)} if start + PAGE < len(best) else {})

    def stored(self):
        """The metadata of every vector, by key."""
        with self.lock:
            indexes = [index for bucket in self.buckets.values() for index in bucket.values()]
            return {key: metadata for index in indexes for key, (_, metadata, _) in index.vectors.items()}

    def _bucket(self, name):
        require(name in self.buckets, "No such bucket.", "NotFoundException")
        return self.buckets[name]

    def _index(self, bucket, name):
        require(name in self._bucket(bucket), "No such index.", "NotFoundException")
        return self.buckets[bucket][name]


def unit(data, index):
    vector = np.array(data["float32"], np.float32)
    require(len(vector) == index.dimension, "Wrong dimension.")
    require(np.isfinite(vector).all() and vector.any(), "A vector must be finite and not zero.")
    return vector / np.linalg.norm(vector)


def constraints(filter, index):
    count = 0
    for name, test in filter.items():
        require(name not in index.unfilterable, f"{name} is not filterable.")
        if name == "$and":
            count += sum(constraints(part, index) for part in test)
        else:
            require(test.keys() <= {"$eq", "$in"} and test.get("$in") != [], "Only $eq and $in are emulated.")
            count += len(test.get("$in", [None]))
    return count


def passes(metadata, filter):
    def holds(name, test):
        if name == "$and":
            return all(passes(metadata, part) for part in test)
        value = metadata.get(name)
        wanted = test["$in"] if "$in" in test else [test["$eq"]]
        return any(each in wanted for each in (value if isinstance(value, list) else [value]))

    return all(holds(name, test) for name, test in filter.items())


def by_text(index, keys, text, metadataKey):
    """BM25."""
    require(metadataKey in index.searchable and len(text) <= 1024, "Not searchable, or too long.")
    documents = {key: words[metadataKey] for key, (*_, words) in index.vectors.items()}
    mean = sum(words.total() for words in documents.values()) / max(len(documents), 1)
    scores, allowed = Counter(), set(keys)
    for word in dict.fromkeys(text.split()):
        holders = [key for key, words in documents.items() if word in words]
        rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for key in (key for key in holders if key in allowed):
            count = documents[key][word]
            scores[key] += rarity * count * 2.2 / (count + 0.3 + 0.9 * documents[key].total() / mean)
    return [key for key, _ in scores.most_common()]


@contextmanager
def serving_vectors():
    """Yields its URL and its buckets."""
    buckets = VectorBuckets()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            began = time.thread_time()
            body, code = self.rfile.read(int(self.headers["Content-Length"])), None
            try:
                require(len(body) <= 20 * 2**20, "The request is over 20 MiB.")
                require(hasattr(buckets, self.path[1:]), "This operation is not emulated.")
                with buckets.lock:
                    reply = getattr(buckets, self.path[1:])(**json.loads(body))
            except Refusal as refusal:
                code, reply = refusal.args[0], {"message": refusal.args[1]}
            sent = json.dumps(reply).encode()
            buckets.cpu_seconds += time.thread_time() - began
            self.send_response(STATUSES.get(code, 200))
            if code:
                self.send_header("x-amzn-errortype", code)
            self.send_header("Content-Length", str(len(sent)))
            self.end_headers()
            self.wfile.write(sent)

        def log_message(self, *_):
            pass

    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as url:
        yield url, buckets
