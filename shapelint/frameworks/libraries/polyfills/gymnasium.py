"""gymnasium and gym: the registry, the spaces, and the running of environments.

An environment's constructor is read, for its spaces. The library's simulations are not: they give
a member of the observation space. The user's environments and wrappers are read whole.
"""

import math
from typing import Any

from ...intrinsics import native, np, plumbing
from .common import adapts, gives, nothing, replaces
from .simulators import game_named, simulation

# The registry


class _Spec:
    __lacks__ = "*"

    def __init__(self, id: str, entry_point: Any, options: Any) -> None:
        self.id, self.entry_point, self.kwargs = id, entry_point, options.get("kwargs") or {}
        self.max_episode_steps = options.get("max_episode_steps")
        self.reward_threshold = options.get("reward_threshold")
        self.additional_wrappers = options.get("additional_wrappers", ())


_SPECS: dict[tuple[str, str], _Spec] = {}


def _library_of(function: Any) -> Any:
    return function.__module__.partition(".")[0]


@adapts("gym*.envs.registration", "register")
def _register(original: Any) -> Any:
    def register(id: str, entry_point: Any = None, *args: Any, **options: Any) -> None:
        # The library's own come late, when `make` asks, and must not replace the user's.
        if not native.is_in_library() or (_library_of(original), id) not in _SPECS:
            _SPECS[_library_of(original), id] = _Spec(id, entry_point, options)

    return register


@adapts("gym*.envs.registration", "make")
def _make(original: Any) -> Any:
    library = _library_of(original)

    def make(
        id: Any, max_episode_steps: Any = None, disable_env_checker: Any = None, **kwargs: Any
    ) -> Any:
        if not native.is_known(id):
            return id
        if isinstance(id, str):
            plumbing.run_calls(native.import_module(f"{library}.envs"), "register", id)
        spec = _SPECS.get((library, id))
        if spec is None and isinstance(id, str) and (game := game_named(id)):
            spec = _Spec(id, _game(library, *game), {})
        if spec is None or spec.additional_wrappers or "apply_api_compatibility" in kwargs:
            return native.unknown("the environment is registered by code that is not read", object)
        create = spec.entry_point
        if isinstance(create, str):
            module, _, name = create.partition(":")
            create = getattr(native.import_module(module), name)
        kwargs.pop("autoreset", None)  # which is for `make` itself
        env = create(**{**spec.kwargs, **kwargs})
        steps = max_episode_steps or spec.max_episode_steps
        if not native.is_known(env):
            return env
        env.unwrapped.spec = spec
        return native.import_module(f"{library}.wrappers").TimeLimit(env, steps) if steps else env

    return make


@adapts("gym*.envs.registration", "make_vec")
def _make_several(original: Any) -> Any:
    def make_vec(
        id: Any,
        num_envs: Any = 1,
        vectorization_mode: Any = None,
        vector_kwargs: Any = None,
        wrappers: Any = None,
        **kwargs: Any,
    ) -> Any:
        library = native.import_module(_library_of(original))

        def create() -> Any:
            env = library.make(id, **kwargs)
            for wrapper in wrappers or ():
                env = wrapper(env)
            return env

        return library.vector.SyncVectorEnv([create] * num_envs)

    return make_vec


@replaces("gym*.logger", "debug", "info", "warn", "deprecation", "error")
@replaces("gym*.utils.*", "EzPickle.__init__", "RecordConstructorArgs.__init__")
@replaces("gym*.envs.*", "*.render", "*.close", "*.seed")
@replaces("gym*.vector.*", "*VectorEnv.close")
@replaces("gym*.spaces.*", "*.seed")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("gym*.utils.seeding", "np_random")
def _generator(seed: Any = None) -> Any:
    return native.unknown("a generator of random numbers is not followed", object), seed


# Spaces


def _declare(space: Any, shape: Any, dtype: Any) -> None:
    space._shape, space.dtype = shape, np.dtype(dtype)
    if not hasattr(type(space), "shape"):
        space.shape = shape


def array(shape: Any, dtype: Any) -> Any:
    return np.random.random(shape).astype(dtype)


@replaces("gym*.spaces.box", "Box.__init__")
def _box(
    self: Any, low: Any, high: Any, shape: Any = None, dtype: Any = "float32", seed: Any = None
) -> None:
    _declare(self, (np.shape(low) or np.shape(high) or (1,)) if shape is None else (*shape,), dtype)
    self.low, self.high = array(self.shape, dtype), array(self.shape, dtype)
    # Whether it spans all that a byte holds, by which Stable-Baselines3 tells a picture.
    are_numbers = isinstance(low, int | float) is True and isinstance(high, int | float) is True
    self.is_full = low == 0 and high == 255 if are_numbers else _depends_on_values()
    self.bounded_below = self.bounded_above = array(self.shape, bool)


@replaces("gym*.spaces.discrete", "Discrete.__init__")
def _discrete(self: Any, n: Any, seed: Any = None, start: Any = 0, dtype: Any = "int64") -> None:
    _declare(self, (), dtype)
    self.n, self.start = n, start


@replaces("gym*.spaces.multi_discrete", "MultiDiscrete.__init__")
def _multi_discrete(self: Any, nvec: Any, dtype: Any = "int64", *args: Any, **kwargs: Any) -> None:
    self.nvec = np.array(nvec, dtype)
    _declare(self, self.nvec.shape, dtype)


@replaces("gym*.spaces.*", "Box.sample", "*Discrete.sample", "MultiBinary.sample")
def _sample(self: Any, *args: Any, **kwargs: Any) -> Any:
    return member(self, self.dtype)


@replaces("gym*.spaces.*", "*.contains", "*.__eq__", "Box.is_bounded")
def _depends_on_values(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("the bounds of a space are not followed", bool)


def member(space: Any, dtype: Any = None, front: Any = ()) -> Any:
    """`front` are the sizes of a batch of members."""
    kind = type(space).__name__ if native.is_known(space) else ""
    if kind == "Dict":
        return {key: member(each, dtype, front) for key, each in space.spaces.items()}
    if kind == "Tuple":
        return tuple(member(each, dtype, front) for each in space.spaces)
    if kind == "Discrete" and not front:
        return native.varies("it depends on the episode", int)
    if kind in ("Box", "Discrete", "MultiDiscrete", "MultiBinary"):
        return array((*front, *space.shape), space.dtype if dtype is None else dtype)
    return native.unknown("the members of this space are not modelled", object)


def may_hold(space: Any, value: Any) -> Any:
    """False for an array of another shape, of which a simulation may make anything."""
    if not native.is_known(space) or not native.is_known(value) or type(space).__name__ != "Box":
        return True
    is_same = np.shape(value) == space.shape
    return not native.is_fixed(is_same) or is_same


# Episodes


def _observation(env: Any, is_typed: bool) -> Any:
    dtype = None if is_typed else native.unknown("gym's observations may have any type")
    return member(env.observation_space, dtype)


def _flag() -> Any:
    return native.varies("it depends on the episode", bool)


def episode_info() -> Any:
    return native.varies("it depends on the episode", object)


def _has_truncation(original: Any) -> Any:
    """gym 0.26 changed what `reset` and `step` give. None for 0.25, which has both ways."""
    if _library_of(original) == "gymnasium":
        return True
    minor = int(native.import_module("gym.version").VERSION.split(".")[1])
    return None if minor == 25 else minor > 25


@adapts("gym*.envs.*", "*.reset")
def _reset(original: Any) -> Any:
    def reset(self: Any, *args: Any, return_info: Any = False, **kwargs: Any) -> Any:
        has_info = _has_truncation(original)
        observation = _observation(self, has_info is True)
        return (observation, episode_info()) if has_info or return_info else observation

    return reset


@adapts("gym*.envs.*", "*.step")
def _step(original: Any) -> Any:
    def step(self: Any, action: Any) -> Any:
        is_new = _has_truncation(original)
        if is_new is None:
            return native.unknown("this version of gym is not modelled", object)
        observation = _observation(self, is_new)
        reward = native.varies("it depends on the episode", float)
        if not may_hold(self.action_space, action):
            observation = native.unknown("the action has not the shape of its space", object)
            reward = native.unknown("the action has not the shape of its space", object)
        return observation, reward, *[_flag() for _ in range(1 + is_new)], episode_info()

    return step


# Simulators, which need not be installed


def _game(library: str, actions: int, can_fire: bool) -> Any:
    gym = native.import_module(library)

    class AtariEnv(gym.Env):  # type: ignore[misc, name-defined]
        __lacks__ = "*"
        ale = _frameskip = native.unknown("an emulator is not followed", object)
        reset, step, close, render = _reset(gym.Env.reset), _step(gym.Env.step), nothing, nothing

        def __init__(self, obs_type: Any = "rgb", full_action_space: Any = False, **_: Any) -> None:
            shape = {"ram": (128,), "grayscale": (210, 160)}.get(obs_type, (210, 160, 3))
            self.observation_space = gym.spaces.Box(0, 255, shape, np.uint8)
            self.action_space = gym.spaces.Discrete(18 if full_action_space else actions)

        def get_action_meanings(self) -> Any:
            second = "FIRE" if can_fire or self.action_space.n == 18 else "UP"
            return ["NOOP", second, *[self.ale] * (self.action_space.n - 2)]

    def create(continuous: Any = False, **options: Any) -> Any:
        if continuous:
            return native.unknown("a game with continuous actions is not modelled", object)
        return AtariEnv(**options)

    return create


@gives("gym*.envs.box2d.*", "contactListener")
def _foreign_class(name: str) -> Any:
    return object


@gives("gym*.envs.*", "Box2D", "b2", "*Shape", "*Def", "mujoco", "mujoco_py", "pygame")
def _simulator(name: str) -> Any:
    return native.unknown("a simulation is not followed", object)


@replaces("gym*.envs.mujoco.*", "Mujoco*Env.__init__", "MuJocoPyEnv.__init__")
def _bodies(
    self: Any, model_path: Any, frame_skip: Any, observation_space: Any, *args: Any, **kwargs: Any
) -> None:
    actuators, self.data = simulation(model_path)
    self.model = self.sim = self.mujoco_renderer = _simulator("")
    self.init_qpos, self.init_qvel, self.frame_skip = self.data.qpos, self.data.qvel, frame_skip
    library = [each for each in type(self).__mro__ if each.__name__ == "Env"][-1]
    spaces = native.import_module(f"{_library_of(library)}.spaces")
    self.observation_space, self.action_space = observation_space, spaces.Box(-1, 1, (actuators,))


# Wrappers that keep accounts


@adapts("gym*.core", "Wrapper")
def _around_any(original: Any) -> Any:
    """An environment that is not known may follow another version's way to reset and step."""

    def new(cls: Any, env: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_lost = not native.is_known(env) and _library_of(cls) == _library_of(original)
        return (
            native.unknown("the environment is not known", object)
            if is_lost
            else object.__new__(cls)
        )

    original.__new__ = staticmethod(new)
    return original


@adapts("gym*.wrappers", "__getattr__")
def _any_wrapper(original: Any) -> Any:
    """A script may be written for another version, which names its wrappers otherwise."""

    def find(name: str) -> Any:
        try:
            return original(name)
        except AttributeError:
            if not name[0].isupper():
                raise
            return native.unknown(f"the installed version has no wrapper {name}", object)

    return find


@replaces("gym*.wrappers*", "RecordEpisodeStatistics.step", "RecordVideo.step", "Monitor.step")
@replaces("gym*.wrappers*", "TimeLimit.step", "OrderEnforcing.step", "NormalizeReward.step")
def _step_within(self: Any, action: Any, /) -> Any:
    result = self.env.step(action)
    if not native.is_known(result):
        return result
    ends = [_flag() if isinstance(each, bool) is True else each for each in result[2:-1]]
    return *result[:2], *ends, episode_info()


@replaces("gym*.wrappers*", "RecordEpisodeStatistics.reset", "RecordVideo.reset", "Monitor.reset")
@replaces("gym*.wrappers*", "TimeLimit.reset", "OrderEnforcing.reset")
def _reset_within(self: Any, **kwargs: Any) -> Any:
    return self.env.reset(**kwargs)


@replaces("gym*.wrappers*", "RecordVideo.__init__", "Monitor.__init__")
def _recorder(self: Any, env: Any, *args: Any, **kwargs: Any) -> None:
    bases: Any = [each for each in type(self).__mro__ if each.__name__.endswith("Wrapper")]
    bases[0].__init__(self, env)
    self.close = nothing


# Wrappers that change what is observed


def _seen_through(wrapper: Any, result: Any) -> Any:
    """`result` is the wrapped environment's, whose observation may belie its space."""
    if not native.is_known(result):
        return result
    is_several = isinstance(result, tuple)
    observation = member(wrapper.observation_space, native.unknown("the type is not followed"))
    if not may_hold(wrapper.env.observation_space, result[0] if is_several else result):
        observation = native.unknown("an observation has not the shape of its space", object)
    return (observation, *result[1:]) if is_several else observation


@replaces("gym*.wrappers*", "FrameStack*.step", "AtariPreprocessing.step")
def _step_through(self: Any, action: Any, /) -> Any:
    return _seen_through(self, self.env.step(action))


@replaces("gym*.wrappers*", "FrameStack*.reset", "AtariPreprocessing.reset")
def _reset_through(self: Any, **kwargs: Any) -> Any:
    return _seen_through(self, self.env.reset(**kwargs))


@replaces("gym*.spaces.utils", "flatdim")
def _flat_size(space: Any) -> Any:
    kind = type(space).__name__ if native.is_known(space) else ""
    if kind in ("Dict", "Tuple"):
        return sum(map(_flat_size, space.spaces.values() if kind == "Dict" else space.spaces))
    if kind == "Box":
        return math.prod(space.shape)
    return space.n if kind == "Discrete" else native.unknown("this space is not modelled", int)


@replaces("gym*.spaces.utils", "flatten")
def _flattened(space: Any, x: Any) -> Any:
    if native.is_known(space) and type(space).__name__ == "Box":
        return np.asarray(x, space.dtype).flatten()
    return array((_flat_size(space),), native.unknown("the type is not followed"))


@replaces("gym*.spaces.utils", "flatten_space")
def _flat_space(space: Any) -> Any:
    if not native.is_known(space):
        return native.unknown("the space is not known", object)
    dtype = space.dtype if type(space).__name__ == "Box" else native.unknown("it is not followed")
    return _spaces_like(space).Box(0, 0, (_flat_size(space),), dtype)


def _spaces_like(space: Any) -> Any:
    return native.import_module(f"{_library_of(type(space))}.spaces")


# Several environments as one. The first speaks for all, since their spaces must agree.


@replaces("gym*.vector.*", "*yncVectorEnv.__init__")
def _vector(self: Any, env_fns: Any, *args: Any, **kwargs: Any) -> None:
    makers = list(env_fns)
    self.num_envs, self.closed, self.metadata = len(makers), False, {}
    self._first = first = makers[0]()
    self.envs = native.any_number_of(first, "the environments are taken to be alike")
    self.single_observation_space = first.observation_space
    self.single_action_space = first.action_space
    self.observation_space = _batched(first.observation_space, self.num_envs)
    self.action_space = _batched(first.action_space, self.num_envs)


@replaces("gym*.vector.utils*", "batch_space")
def _batched(space: Any, n: Any = 1) -> Any:
    kind = type(space).__name__ if native.is_known(space) else ""
    if kind == "Box":
        batch = _spaces_like(space).Box(0, 0, (n, *space.shape), space.dtype)
        batch.is_full = space.is_full
        return batch
    if kind == "Discrete":
        return _spaces_like(space).MultiDiscrete(np.full(n, space.n))
    return native.unknown("a batch of this space is not modelled", object)


@adapts("gym*.vector.*", "VectorEnv.reset", "*yncVectorEnv.reset")
def _reset_all(original: Any) -> Any:
    def reset(self: Any, *, return_info: Any = False, **kwargs: Any) -> Any:
        if not hasattr(self, "_first"):
            return original(self, **kwargs)
        self._first.reset()
        observations = member(self.single_observation_space, None, (self.num_envs,))
        return (
            (observations, episode_info())
            if _has_truncation(original) or return_info
            else observations
        )

    return reset


@adapts("gym*.vector.*", "VectorEnv.step", "*yncVectorEnv.step")
def _step_all(original: Any) -> Any:
    def step(self: Any, actions: Any) -> Any:
        if not hasattr(self, "_first"):
            return original(self, actions)
        is_new, front = _has_truncation(original), (self.num_envs,)
        self._first.step(member(self.single_action_space))
        if is_new is None:
            return native.unknown("this version of gym is not modelled", object)
        ends = [array(front, bool) for _ in range(1 + is_new)]
        observations = member(self.single_observation_space, None, front)
        return observations, array(front, "float64"), *ends, episode_info()

    return step
