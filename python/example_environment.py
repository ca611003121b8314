"""A reset / step / reward loop. Start a server with `npx worldlet serve`, and run this file."""

from __future__ import annotations

import random
from typing import Any

from worldlet import Worldlet


class RefundEnvironment:
    """The agent must refund part of a charge, and touch nothing else."""

    def __init__(self, server: Worldlet) -> None:
        charge = {"amount": 5000, "currency": "usd", "source": "tok_visa"}
        setup = [{"service": "stripe", "method": "POST", "path": "/v1/charges", "body": charge, "as": "charge"}]
        self.world = server.create(services=["stripe"], setup=setup)
        self.charge = self.world.setup["charge"]["id"]
        self.amount = 0

    def reset(self, seed: int) -> str:
        self.world.reset(seed=seed)
        self.amount = random.Random(seed).randrange(100, 4900)
        return f"Refund {self.amount} cents of {self.charge}."

    def step(self, method: str, path: str, params: Any = None) -> tuple[Any, float, bool]:
        observation = self.world.call("stripe", method, path, params).json()
        allowed = {"service": "stripe", "optional": True}
        result = self.world.check(
            [
                {"change": "added", "service": "stripe", "collection": "refunds", "where": {"charge": self.charge, "amount": self.amount}, "count": 1},
                {"change": "changed", "collection": "charges", "id": self.charge, **allowed},
                {"change": "added", "collection": "balance_transactions", "where": {"type": "refund"}, **allowed},
            ],
            exclusive=True,
        )
        return observation, result["score"], result["passed"] or bool(result["collateral"])


def main() -> None:
    environment = RefundEnvironment(Worldlet())
    with environment.world:
        for seed, error in enumerate([0, 1]):
            _, cents, _, _, charge = environment.reset(seed).rstrip(".").split()
            _, reward, _ = environment.step("POST", "/v1/refunds", {"charge": charge, "amount": int(cents) + error})
            print(f"off by {error}: reward {reward}")


if __name__ == "__main__":
    main()
