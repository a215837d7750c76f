"""A small package with the plumbing of Stable-Baselines3."""

import pytest

from .test_gymnasium import package

FILES = {
    "__init__.py": "from .common.on_policy_algorithm import OnPolicyAlgorithm as Algorithm",
    "common/__init__.py": "",
    "common/utils.py": """
        import torch
        def obs_as_tensor(obs, device): return torch.as_tensor(obs)
        """,
    "common/preprocessing.py": """
        def is_image_space(observation_space, check_channels=False, normalized_image=False):
            return len(observation_space.shape) == 3 and (normalized_image or compare_bounds())
        """,
    "common/base_class.py": "def maybe_make_env(env, verbose): return try_twice(env)",
    "common/vec_env/__init__.py": "from .dummy import DummyVecEnv, SubprocVecEnv",
    "common/vec_env/dummy.py": """
        class DummyVecEnv:
            def __init__(self, env_fns): allocate()
            def reset(self): return gather()
            def step_async(self, actions): send()
            def step_wait(self): return gather()
            def step(self, actions):
                self.step_async(actions)
                return self.step_wait()
        class SubprocVecEnv:
            def __init__(self, env_fns): start()
            def reset(self): return gather()
        """,
    "common/on_policy_algorithm.py": """
        import types, torch
        from .base_class import maybe_make_env
        from .vec_env import DummyVecEnv
        class OnPolicyAlgorithm:
            use_sde, n_envs, device = False, 1, "cpu"
            def __init__(self, env, extractor, features_dim):
                self.env = DummyVecEnv([lambda: maybe_make_env(env, 0)])
                self.action_space = self.env.action_space
                self.policy = torch.nn.Sequential(extractor, torch.nn.Linear(features_dim, 2))
                self.rollout_buffer = types.SimpleNamespace(reset=lambda: None)
            def learn(self, total_timesteps): collect()
            def train(self): self.trained = 3
        """,
}
START = """
import gymnasium as gym, numpy as np
from stable_baselines3 import Algorithm
from stable_baselines3.common.preprocessing import is_image_space
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv
class Own(gym.Env):
    observation_space = action_space = gym.spaces.Box(0, 1, (4,))
    def __init__(self, size): self.size = size
    def reset(self, seed): return np.zeros(self.size), {}
"""


@pytest.fixture(autouse=True)
def _library(install):
    install(package("gymnasium") | {f"stable_baselines3/{k}": v for k, v in FILES.items()})


@pytest.mark.parametrize(
    ("line", "messages"),
    [
        ("Algorithm('Swing-v0', nn.Linear(6, 8), 8).learn(9)", []),
        ("Algorithm('Swing-v0', nn.Linear(6, 8), 5).learn(9)", ["5 features, but gets 8"]),
        ("Algorithm('Swing-v0', nn.Linear(4, 8), 8).learn(9)", ["4 features, but gets 6"]),
        ("Algorithm('Swing-v0', nn.Linear(4, 8), 8).learn(0)", []),
        ("DummyVecEnv([lambda: Own(4)]).reset()", []),
        ("DummyVecEnv([lambda: Own(5)]).reset()", ["of 5 to 4"]),
        ("SubprocVecEnv([lambda: Own(5)]).reset()", []),
    ],
)
def test_mistakes(check, line, messages):
    errors = check(START + line)
    assert len(errors) == len(messages)
    assert all(words in error["message"] for words, error in zip(messages, errors, strict=True))


def test_learning_takes_a_step_of_training(width):
    script = "y = torch.zeros(Algorithm('Swing-v0', nn.Linear(6, 8), 8).learn(9).trained)"
    assert width(START + script) == 3


@pytest.mark.parametrize(
    ("space", "expected"),
    [
        ("0, 255, (8, 8, 3), np.uint8", 3),
        ("0, 1, (8, 8, 3), np.uint8", 2),
        ("0, 255, (8, 8, 3), np.float32", 2),
        ("0, np.ones((8, 8, 3)), (8, 8, 3), np.uint8", None),
    ],
)
def test_a_picture_is_told_by_its_type_and_bounds(width, space, expected):
    script = f"y = torch.zeros(3 if is_image_space(gym.spaces.Box({space})) else 2)"
    assert width(START + script) == expected
