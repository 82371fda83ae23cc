"""PyTorch operations, one to a line. The sync debug mode must report those in `waiting` and no others."""

from collections.abc import Callable

import torch  # type: ignore[import-not-found,unused-ignore]
import tpverify

matrix = torch.rand(64, 64, device="cuda")
definite = matrix @ matrix.T + torch.eye(64, device="cuda")
vector = torch.rand(1024, device="cuda")
labels = torch.randint(0, 8, (1024,), device="cuda")
mask = vector > 0.5
pageable = torch.rand(1024)
pinned = torch.rand(1024).pin_memory()
sparse = (matrix * (matrix > 0.9)).to_sparse()
scattered = torch.sparse_coo_tensor(labels.view(2, 512), vector[:512], (8, 8))
event = torch.cuda.Event()
event.record()

waiting: list[Callable[[], object]] = [
    lambda: vector[0].item(),  # waits
    lambda: vector.cpu(),  # waits
    lambda: pageable.cuda(),  # waits
    lambda: vector.nonzero(),  # waits
    lambda: vector[mask],  # waits
    lambda: labels.unique(),  # waits
    lambda: labels.bincount(),  # waits
    lambda: vector.repeat_interleave(labels),  # waits
    lambda: torch.linalg.inv(definite),  # waits
    lambda: torch.linalg.eigh(definite),  # waits
    lambda: torch.linalg.svd(matrix),  # waits
    lambda: labels.repeat(8).mode(),  # waits
    lambda: pageable.copy_(vector, non_blocking=True),  # waits
    lambda: labels.view(-1, 2).unique(dim=0),  # waits
    lambda: scattered.coalesce(),  # waits
    lambda: torch.sparse.mm(sparse, sparse),  # waits
    lambda: (torch.empty(1 << 26, device="cuda").numel(), torch.cuda.empty_cache()),  # waits
    lambda: event.synchronize(),  # waits
    lambda: torch.cuda.synchronize(),  # waits
]

not_waiting: list[Callable[[], object]] = [
    lambda: vector.numel(),
    lambda: vector.to("cpu", non_blocking=True),
    lambda: pinned.copy_(vector, non_blocking=True),
    lambda: pageable.to("cuda", non_blocking=True),
    lambda: matrix @ matrix,
    lambda: vector.sort(),
    lambda: torch.linalg.inv_ex(definite),
    lambda: torch.linalg.cholesky_ex(definite),
    lambda: torch.linalg.qr(matrix),
    lambda: vector.median(),
    lambda: vector.multinomial(4),
    lambda: torch.nn.functional.one_hot(labels, 8),
    lambda: torch.fft.fft(vector),
    lambda: vector.cumsum(0),
]

for operation in waiting + not_waiting:
    # A library's first call sets it up, and may wait for that.
    operation()
    torch.cuda.synchronize()
    with tpverify.sync_debug_mode("warn"):
        operation()
print(f"{len(waiting)} operations that wait, {len(not_waiting)} that do not")
