import gzip
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from iikae.analysis.overlap import Agreement, Contribution, Overlap, Pair, SharedEntries
from iikae.analysis.suggestions import Point, Proposal, Suggestion, Suggestions
from iikae.analysis.trials import Trial
from iikae.analysis.verdict import judge
from iikae.augment.edits import Edit, splice
from iikae.classify.examples import Epoch
from iikae.config.corpus import SplitParams
from iikae.corpus.audit import audit
from iikae.corpus.reading import read_documents
from iikae.corpus.splits import make_splits
from iikae.report import tracking
from iikae.report.findings import Findings

PARAMS = {
    "corpus": {"path": "/home/secret-client/問い合わせ.csv", "text": ["secret_column"]},
    "split": {"scheme": "counts", "train": 16},
    "arms": {
        "contextual": {
            "method": "contextual",
            "models": ["FacebookAI/xlm-roberta-base", "/models/secret-bert"],
            "protect": ["SecretBrand", "返品"],
        }
    },
    "seeds": [0, 1],
}


def trial(classifier, arm, seed, split, classes):
    random = np.random.default_rng([seed, len(split.train), *f"{classifier}{arm}".encode()])

    def guess(texts):
        skill = 1.5 + (classifier == "finetune") * (1 + (arm == "contextual"))
        odds = np.exp(random.normal(size=(len(texts), 5)) + skill * np.eye(5)[classes[list(texts)]])
        return (odds / odds.sum(1, keepdims=True)).tolist()

    seeded = classifier == "finetune"
    return Trial(
        classifier=classifier,
        arm=arm,
        seed=seed,
        split=split.name,
        key=f"{classifier}-{arm}-{seed}-{split.name}",
        originals=len(split.train),
        added=0 if arm == "none" else len(split.train),
        seconds=1.5,
        runtime="cpu float32",
        history=[Epoch(n, 5 * n, 1 / n + seed, 2 / n, n / 4) for n in (1, 2, 3) if seeded],
        validation=guess(split.validation),
        test=guess(split.test),
        seeded=seeded,
    )


@pytest.fixture(scope="session")
def make_findings(sample_path):
    """Findings with every optional part and one failed training, on the sample corpus."""
    corpus = list(read_documents(sample_path))

    def make(change=lambda document: document, sizes=()):
        documents = list(map(change, corpus))
        splits = make_splits(corpus, SplitParams(train=16, sizes=list(sizes)))
        classes = np.unique([document.label for document in documents], return_inverse=True)[1]
        trials = [
            trial(classifier, arm, seed, split, classes)
            for split in splits
            for classifier, seeds in [("linear", [0]), ("finetune", [0, 1, 2])]
            for arm in ("none", "copy", "contextual")
            for seed in seeds
        ]
        source = documents[0].text
        failure = {
            "error": f"out of memory at {source}",
            "history": [],
            "validation": [],
            "test": [],
        }
        trials[8] = trials[8].model_copy(update=failure)
        shared, agreement = SharedEntries(first=9, second=8, both=4), [13, 33, 34, 17, 3, 0]
        models = PARAMS["arms"]["contextual"]["models"]
        pair = Pair(
            first=models[0],
            second=models[1],
            entries=shared,
            japanese_entries=shared,
            tfidf=Agreement(histogram=agreement),
            random=Agreement(histogram=agreement[::-1]),
        )
        adds = Contribution(classifier=models[0], proposer=models[1], nouns=100, usable=9, own=7)
        candidates = [
            Suggestion(start=0, end=2, new="荷物", score=0.5, fault=None),
            Suggestion(start=0, end=2, new=source[:9], score=0.1, fault="is not a noun"),
        ]
        return Findings(
            name="nightly",
            params=PARAMS,
            data_hash="0123456789abcdef",
            flow_run="flow-run-1",
            documents=documents,
            splits=splits,
            trials=trials,
            verdict=judge(documents, splits, trials, clusters=range(len(documents))),
            audit=audit(documents),
            overlap=Overlap(pairs=[pair], contributions=[adds], recommended=dict([models])),
            suggestions=Suggestions(
                text=source,
                word=source[:2],
                start=0,
                proposals=[Proposal(method="contextual", old=source[:2], candidates=candidates)],
                points=[
                    Point(method=None, word=source[:2], x=0, y=0),
                    Point(method="contextual", word="荷物", x=1, y=1),
                ],
            ),
            examples={
                "contextual": [(source, splice(source, [Edit(0, 2, source[:2], "荷物", 1)]))]
            },
        )

    return make


@pytest.fixture(scope="session")
def findings(make_findings):
    return make_findings()


@pytest.fixture(autouse=True)
def logged_out(monkeypatch, tmp_path):
    """Keep the developer's own W&B login and settings out of reach."""
    for name in ("API_KEY", "IDENTITY_TOKEN_FILE", "MODE", "ENTITY", "BASE_URL"):
        monkeypatch.delenv(f"WANDB_{name}", raising=False)
    for name in ("NETRC", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home" / name))


class Wandb(ThreadingHTTPServer):
    """As much of W&B's server as the real client needs. It keeps every byte that it is sent."""

    key = "0123456789dummy" * 2 + "0123456789"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.runs, self.streams, self.files, self.views = [], {}, {}, {}, {}
        self.fault = lambda path: None
        self.closing = threading.Event()

    def answer(self, path, body):
        if path == "/graphql":
            request = json.loads(body)
            operation = re.search(r"(?:query|mutation)\s+(\w+)", request["query"])[1]
            return {"data": self.graphql(operation, request.get("variables") or {})}
        if path.endswith("/file_stream"):
            stream = self.streams.setdefault(path.split("/")[-2], {})
            for name, chunk in json.loads(body).get("files", {}).items():
                stream.setdefault(name, [])[chunk["offset"] :] = map(json.loads, chunk["content"])
        else:
            self.files[path] = body
        return {}

    def upload(self, name):
        return {"name": name, "uploadUrl": f"{self.url}/upload/{name}", "uploadHeaders": []}

    def graphql(self, operation, given):
        match operation:
            case "UpsertBucket":
                name = given.get("name") or given["id"]
                self.runs.setdefault(name, {}).update({k: v for k, v in given.items() if v})
                project = {"id": "p", "name": "iikae", "entity": {"id": "e", "name": "team"}}
                return {"upsertBucket": {"bucket": {"id": name, "name": name, "project": project}}}
            case "CreateRunFiles":
                files = [self.upload(f"{given['run']}/{n}") | {"name": n} for n in given["files"]]
                return {"createRunFiles": {"runID": "r", "uploadHeaders": [], "files": files}}
            case "CreateArtifact":
                artifact = {"id": "a", "state": "PENDING", "artifactSequence": {}}
                return {"createArtifact": {"artifact": artifact}}
            case "CreateArtifactManifest":
                manifest = {"id": "m", "file": self.upload("manifest")}
                return {"createArtifactManifest": {"artifactManifest": manifest}}
            case "CreateArtifactFiles":
                files = given["input"]["artifactFiles"]
                edges = [
                    {"node": self.upload(f["name"]) | {"storagePath": "s", "artifact": {"id": "a"}}}
                    for f in files
                ]
                return {"createArtifactFiles": {"files": {"edges": edges}}}
            case "View":
                edges = [{"node": view} for view in self.views.values()]
                return {"project": {"allViews": {"edges": edges}}}
            case "UpsertView2":
                view = given | {"id": given.get("id", f"view-{len(self.views)}")}
                self.views[view["id"]] = view
                return {"upsertView": {"view": view}}
        return {"viewer": {"id": "u", "entity": "team", "username": "user"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(body)
        self.server.requests.append((self.path, dict(self.headers), body))
        status = self.server.fault(self.path)
        if status == "hang":
            self.server.closing.wait()
            return
        refusal = {"errors": [{"message": f"status {status}"}]}
        reply = json.dumps(refusal if status else self.server.answer(self.path, body)).encode()
        self.send_response(status or 200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_PUT = do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, logged_out):
    """A loopback W&B server that the client is logged in to."""
    with Wandb() as wandb:
        threading.Thread(target=wandb.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("WANDB_BASE_URL", wandb.url)
        monkeypatch.setenv("WANDB_API_KEY", wandb.key)
        monkeypatch.setattr(tracking, "ANSWER_SECONDS", 60)  # A busy machine is no outage.
        yield wandb
        wandb.closing.set()
        wandb.shutdown()
