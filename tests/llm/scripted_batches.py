"""The scripted server's files and batches, as OpenAI documents them."""

import json
import threading
from email import message_from_bytes
from itertools import count
from urllib.parse import parse_qsl, urlsplit

NOT_FOUND = {"error": {"message": "No such object."}}, 404


class Batches:
    """A batch is answered as it is made, unless `hold` is set. `made` and `files` are what the server has, by id."""

    def __init__(self, answer):
        self.hold = False
        self.made = {}
        self.files = {}
        self._answer = answer
        self._numbers = count(1)
        self._lock = threading.RLock()

    def finish(self):
        self._end_all("completed", None)

    def expire(self, after=0):
        """End the held batches with only their first `after` requests answered."""
        self._end_all("expired", after)

    def fail(self, message="Scripted failure."):
        with self._lock:
            for batch in self._held():
                batch.update(status="failed", errors={"data": [{"code": "scripted", "message": message}]})

    def route(self, request):
        """The body and status of the reply, or None for a path that is not ours."""
        url = urlsplit(request.path)
        with self._lock:
            match request.method, *url.path.partition("/v1/")[2].split("/"):
                case "POST", "files":
                    return self._upload(request)
                case "GET", "files", name, "content":
                    return (self.files[name], 200) if name in self.files else NOT_FOUND
                case "DELETE", "files", name:
                    return ({"id": name, "deleted": True}, 200) if self.files.pop(name, None) else NOT_FOUND
                case "POST", "batches":
                    return self._create(request.body), 200
                case "GET", "batches":
                    return self._page(**dict(parse_qsl(url.query))), 200
                case "GET", "batches", name:
                    return (dict(self.made[name]), 200) if name in self.made else NOT_FOUND
                case "POST", "batches", name, "cancel":
                    return self._cancel(self.made[name])
        return None

    def _upload(self, request):
        form = message_from_bytes(f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode() + request.upload)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        if parts["purpose"].get_payload() != "batch" or not parts["file"].get_filename().endswith(".jsonl"):
            return {"error": {"message": "Invalid file for a batch."}}, 400
        return {"id": self._store(parts["file"].get_payload(decode=True).decode())}, 200

    def _store(self, text):
        name = f"file-{next(self._numbers)}"
        self.files[name] = text
        return name

    def _create(self, order):
        counts = {"total": len(self.files[order["input_file_id"]].splitlines()), "completed": 0, "failed": 0}
        batch = order | {"id": f"batch_{next(self._numbers)}", "status": "in_progress", "request_counts": counts}
        self.made[batch["id"]] = batch
        if not self.hold:
            self._end(batch, "completed", None)
        return dict(batch)

    def _page(self, limit=20, after=None):
        names = list(reversed(self.made))
        names = names[names.index(after) + 1 :] if after else names
        return {"data": [dict(self.made[name]) for name in names[: int(limit)]], "has_more": len(names) > int(limit)}

    def _cancel(self, batch):
        if batch not in self._held():
            return {"error": {"message": f"Cannot cancel a batch with status '{batch['status']}'."}}, 409
        self._end(batch, "cancelled", 0)
        return dict(batch), 200

    def _held(self):
        return [batch for batch in self.made.values() if batch["status"] == "in_progress"]

    def _end_all(self, status, answered):
        with self._lock:
            for batch in self._held():
                self._end(batch, status, answered)

    def _end(self, batch, status, answered):
        good, bad = [], []
        for number, text in enumerate(self.files[batch["input_file_id"]].splitlines()):
            asked = json.loads(text)
            line = {"custom_id": asked["custom_id"], "response": None, "error": None}
            if answered is None or number < answered:
                body, code = self._answer(asked["body"])
                (good if code == 200 else bad).append(line | {"response": {"status_code": code or 500, "body": body}})
            else:
                bad.append(line | {"error": {"code": f"batch_{status}", "message": "This request was not run."}})
        for name, lines in (("output_file_id", good), ("error_file_id", bad)):
            # Providers promise no order.
            batch[name] = self._store("".join(f"{json.dumps(line)}\n" for line in reversed(lines))) if lines else None
        counts = {"total": len(good + bad), "completed": len(good), "failed": len(bad)}
        batch.update(status=status, request_counts=counts)
