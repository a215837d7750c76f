"""Small packages with the plumbing of gymnasium and gym."""

import pytest


def package(name, version="0.17.3"):
    files = {
        "__init__.py": """
            from .core import Env, Wrapper
            from .envs import make, register
            from . import spaces, vector, wrappers
            """,
        "version.py": f"VERSION = '{version}'",
        "core.py": """
            class Env:
                @property
                def unwrapped(self): return self
                def reset(self): raise NotImplementedError
                def step(self, action): raise NotImplementedError
            class Wrapper(Env):
                def __init__(self, env):
                    self.env = env
                    self.observation_space = env.observation_space
                    self.action_space = env.action_space
            """,
        "spaces/__init__.py": "from .box import Box\nfrom .discrete import Discrete",
        "spaces/box.py": "class Box:\n def __init__(self, low, high): validate()",
        "spaces/discrete.py": "class Discrete:\n def __init__(self, n): validate()",
        "envs/registration.py": "def register(id): plugins()\ndef make(id): plugins()",
        "envs/__init__.py": f"""
            from .registration import make, register
            register(
                id="Swing-v0",
                entry_point="{name}.envs.swing:Swing",
                kwargs={{"joints": 2}},
                max_episode_steps=9,
            )
            """,
        "envs/mujoco/__init__.py": "from .leg import Leg",
        "envs/mujoco/leg.py": """
            from ...core import Env
            from ...spaces import Box
            try:
                import mujoco
            except ImportError:
                raise RuntimeError("install it")
            class MujocoEnv(Env):
                def __init__(self, model_path, frame_skip, observation_space): compile_model()
            class Leg(MujocoEnv):
                def __init__(self, file):
                    super().__init__(file, 4, None)
                    self.observation_space = Box(0, 1, (self.data.qpos.size - 1,))
            """,
        "envs/swing.py": """
            import numpy as np
            from ..core import Env
            from ..spaces import Box
            class Swing(Env):
                def __init__(self, joints):
                    self.observation_space = Box(-np.ones(3 * joints), np.ones(3 * joints))
                    self.action_space = Box(-1, 1, (joints,))
                def reset(self): return simulate()
                def step(self, action): return simulate()
            """,
        "wrappers.py": """
            from .core import Wrapper
            def __getattr__(name): raise AttributeError(name)
            class TimeLimit(Wrapper):
                def __init__(self, env, steps): super().__init__(env)
                def reset(self): return count()
                def step(self, action): return count()
            """,
        "vector/__init__.py": "from .sync import SyncVectorEnv",
        "vector/sync.py": """
            class SyncVectorEnv:
                def __init__(self, env_fns): share_memory()
                def reset(self): return gather()
            """,
    }
    return {f"{name}/{file}": text for file, text in files.items()}


def observing(library, *lines):
    start = [f"import {library} as gym, numpy as np", "env = gym.make('Swing-v0')"]
    return "\n".join([*start, *lines, "y = torch.as_tensor(seen).float()"])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("seen, info = env.reset()", 6),
        ("seen, info = gym.make('Swing-v0', joints=3).reset()", 9),
        ("seen, reward, ended, cut, info = env.step(np.zeros(2))", 6),
        ("seen = env.step(np.zeros((1, 2)))[0]", None),
        ("seen, info = gym.make('Absent-v0').reset()", None),
        ("seen = gym.make('ALE/Pong-v5').reset()[0].T", 210),
        ("seen = gym.make('ALE/Pong-v5', obs_type='ram').step(0)[0]", 128),
        ("seen = np.zeros(gym.make('BreakoutNoFrameskip-v4').action_space.n)", 4),
        ("seen = gym.envs.mujoco.Leg('hopper.xml').observation_space.low", 5),
        ("seen = gym.envs.mujoco.Leg('hopper.xml').action_space.low", 3),
        ("seen = gym.envs.mujoco.Leg('./own.xml').action_space.low", None),
        ("env = gym.wrappers.Bygone(env)\nseen = np.zeros(7)", 7),
        ("seen = np.zeros(2 if gym.wrappers.TimeLimit(load(), 5).unwrapped else 3)", None),
        ("seen = gym.vector.SyncVectorEnv([lambda: env] * 4).reset()[0].T", 4),
    ],
)
def test_an_environment_gives_a_member_of_its_space(install, width, line, expected):
    install(package("gymnasium"))
    assert width(observing("gymnasium", line)) == expected


@pytest.mark.parametrize(("version", "count"), [("0.17.3", 4), ("0.26.2", 5), ("0.25.0", None)])
def test_the_version_of_gym_decides_what_a_step_gives(install, width, version, count):
    install(package("gym", version))
    script = observing("gym", "seen = np.zeros(len(env.step(np.zeros(2))))")
    assert width(script) == count


def test_the_users_environment_is_read_whole(install, width):
    install(package("gymnasium"))
    script = observing(
        "gymnasium",
        "class Own(gym.Env):",
        "    observation_space = gym.spaces.Box(0, 1, (4,))",
        "    def reset(self): return np.zeros(7), {}",
        "gym.register('Own-v0', Own)",
        "seen, info = gym.make('Own-v0').reset()",
    )
    assert width(script) == 7


@pytest.mark.parametrize(("rows", "count"), [("len(load())", 0), ("1", 0), ("2", 1)])
def test_a_step_of_a_rollout_takes_one_row(check, rows, count):
    assert len(check(f"\ntorch.zeros(9, 8)[0] = torch.zeros({rows}, 8)")) == count
