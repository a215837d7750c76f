"""What runs in a thread, or under a context manager that is not known."""

HEAD = "\nimport threading, elsewhere\n"
FAILS = "torch.ones(2) + torch.ones(3)"


def test_a_target_runs_with_its_arguments(check):
    text = HEAD + (
        "lock = threading.Lock()\n"
        "def work(n, m):\n"
        "    with lock: torch.ones(n) + torch.ones(m)\n"
        "threading.Thread(target=work, args=(2,), kwargs={{'m': {}}}).start()\n"
    )
    assert check(text.format(2)) == []
    (finding,) = check(text.format(3))
    assert "2 against 3" in finding["message"]


def test_a_subclass_runs(check):
    (finding,) = check(f"{HEAD}class T(threading.Thread):\n    def run(self): {FAILS}\nT().start()")
    assert "2 against 3" in finding["message"]


def test_a_thread_that_waits_may_see_later_values(check):
    text = HEAD + (
        "ready, n = threading.Event(), 3\n"
        "def work():\n    ready.wait()\n    torch.ones(2) + torch.ones(n)\n"
        "threading.Thread(target=work).start()\nn = 2\nready.set()\n"
    )
    assert check(text) == []


def test_what_a_thread_writes_is_not_known(check):
    text = HEAD + (
        "n = 3\ndef work():\n    global n\n    n = 4\n"
        "threading.Thread(target=work).start()\ntorch.ones(2) + torch.ones(n)\n"
    )
    assert check(text) == []


def test_an_unknown_manager_hides_all_but_layers_that_disagree(check):
    assert check(f"{HEAD}with elsewhere.timer(): {FAILS}") == []
    (finding,) = check(
        HEAD + "class Net(nn.Module):\n"
        "    def __init__(self):\n"
        "        super().__init__()\n"
        "        self.a, self.b = nn.Linear(3, 4), nn.Linear(5, 2)\n"
        "    def forward(self, x): return self.b(self.a(x))\n"
        "with elsewhere.timer(): Net()(torch.ones(2, 3))\n"
    )
    assert "expects 5 features" in finding["message"]
