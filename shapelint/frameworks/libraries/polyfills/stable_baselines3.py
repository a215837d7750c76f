"""Stable-Baselines3: vector environments, logging, files, and the loop that collects experience.

Policies, feature extractors, buffers and each algorithm's `train` are read.
"""

from functools import partial
from typing import Any

from ...intrinsics import native, np
from .common import Logger, adapts, gives, replaces
from .gymnasium import array, episode_info, may_hold, member


@gives("stable_baselines3.common.buffers", "psutil")
def _absent(name: str) -> None:
    """It only warns of a buffer that is too large."""


@replaces("stable_baselines3.common.utils", "set_random_seed", "polyak_update")
@replaces("stable_baselines3.common.base_class", "*.set_random_seed", "*._update_learning_rate")
@replaces("stable_baselines3.common.base_class", "*.set_logger", "*.set_parameters", "*.save")
@replaces("stable_baselines3.common.*", "*._maybe_recommend_cpu", "*.init_weights")
@replaces("stable_baselines3.common.*", "*.save_replay_buffer", "*.load_replay_buffer")
@replaces("stable_baselines3.common.vec_env.*", "*.seed", "*.close", "*.render", "*.save")
@replaces("stable_baselines3.common.monitor", "Monitor.close")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("stable_baselines3.common.utils", "get_parameters_by_name")
def _no_parameters(*args: Any, **kwargs: Any) -> Any:
    """They are only copied to a target network."""
    return []


@replaces("stable_baselines3.common.utils", "explained_variance")
def _statistic(*args: Any, **kwargs: Any) -> Any:
    return native.varies("it is data", float)


@replaces("stable_baselines3.common.utils", "get_device")
def _device(*args: Any, **kwargs: Any) -> Any:
    return native.import_module("torch").device("cpu")


@replaces("stable_baselines3.common.base_class", "BaseAlgorithm.logger")
@replaces("stable_baselines3.common.logger", "configure")
def _logger(*args: Any, **kwargs: Any) -> Any:
    return Logger()


@replaces("stable_baselines3.common.*", "BaseAlgorithm.load", "BaseModel.load", "VecNormalize.load")
def _load(*args: Any, **kwargs: Any) -> Any:
    return native.in_file("what Stable-Baselines3 has saved is not read", object)


@replaces("stable_baselines3.common.env_checker", "check_env")
def _check_env(*args: Any, **kwargs: Any) -> None:
    """What it would refuse is met again when the environment is run."""


# Environments by name. The real functions try twice, in case one takes no `render_mode`.


def _made(id: Any, **options: Any) -> Any:
    return native.import_module("gymnasium").make(id, **options)


@replaces("stable_baselines3.common.base_class", "maybe_make_env")
def _by_name(env: Any, *args: Any) -> Any:
    return _made(env) if native.is_known(env) and isinstance(env, str) else env


@adapts("stable_baselines3.common.env_util", "make_vec_env")
def _several_by_name(original: Any) -> Any:
    def make_vec_env(env_id: Any, *args: Any, **kwargs: Any) -> Any:
        is_name = not native.is_known(env_id) or isinstance(env_id, str)
        return original(partial(_made, env_id) if is_name else env_id, *args, **kwargs)

    return make_vec_env


# Images


@adapts("stable_baselines3.common.preprocessing", "is_image_space")
def _is_image(original: Any) -> Any:
    """The real one compares arrays of bounds, whose values are not followed."""

    def is_image_space(
        observation_space: Any, check_channels: Any = False, normalized_image: Any = False
    ) -> Any:
        if not native.is_known(observation_space):
            return native.unknown("the space is not known", bool)
        if not original(observation_space, check_channels, True):
            return False
        return normalized_image or (
            observation_space.dtype == np.uint8 and observation_space.is_full
        )

    return is_image_space


@replaces("stable_baselines3.common.preprocessing", "is_image_space_channels_first")
def _has_channels_first(observation_space: Any) -> Any:
    first, *others = observation_space.shape
    return first <= min(others)


@adapts("stable_baselines3.common.vec_env.stacked_observations", "StackedObservations.__init__")
def _stacked(original: Any) -> Any:
    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        if type(self.observation_space).__name__ == "Box":
            self.stacked_observation_space.is_full = self.observation_space.is_full

    return init


# Several environments as one. The first speaks for all, since their spaces must agree.


@replaces("stable_baselines3.common.vec_env.patch_gym", "_patch_env")
def _as_gymnasium(env: Any) -> Any:
    if not native.is_known(env) or isinstance(env, native.import_module("gymnasium").Env):
        return env
    return native.unknown("an environment that shimmy converts is not followed", object)


@replaces("stable_baselines3.common.vec_env.base_vec_env", "VecEnv.__init__")
def _declare(self: Any, num_envs: Any, observation_space: Any, action_space: Any) -> None:
    self.num_envs, self.render_mode, self.metadata = num_envs, None, {}
    self.observation_space, self.action_space = observation_space, action_space


@replaces("stable_baselines3.common.vec_env.base_vec_env", "VecEnvWrapper.__init__")
def _wrap(self: Any, venv: Any, observation_space: Any = None, action_space: Any = None) -> None:
    self.venv = venv
    observed = venv.observation_space if observation_space is None else observation_space
    _declare(self, venv.num_envs, observed, action_space or venv.action_space)


@replaces("stable_baselines3.common.vec_env.base_vec_env", "VecEnvWrapper.__getattr__")
def _from_within(self: Any, name: str) -> Any:
    return getattr(self.venv, name)


@replaces("stable_baselines3.common.vec_env.*", "VecMonitor.__init__", "VecVideoRecorder.__init__")
def _watch(self: Any, venv: Any, *args: Any, **kwargs: Any) -> None:
    _wrap(self, venv)


@replaces("stable_baselines3.common.vec_env.*", "DummyVecEnv.__init__", "SubprocVecEnv.__init__")
def _vector(self: Any, env_fns: Any, *args: Any, **kwargs: Any) -> None:
    makers = list(env_fns)
    self._first = first = _as_gymnasium(makers[0]())
    self.envs = native.any_number_of(first, "the environments are taken to be alike")
    _declare(self, len(makers), first.observation_space, first.action_space)


@replaces("stable_baselines3.common.vec_env.*", "*.get_attr", "*.env_method", "*.env_is_wrapped")
def _from_each(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("what each of several environments gives is not followed", object)


def _gathered(envs: Any, space: Any, seen: Any) -> Any:
    """Processes' observations are stacked as they come, and others are copied into a buffer."""
    kind = type(space).__name__ if native.is_known(space) and native.is_known(seen) else ""
    if kind == "Dict":
        return {key: _gathered(envs, each, seen[key]) for key, each in space.spaces.items()}
    batch = member(space, None, (envs.num_envs,))
    if any(each.__name__ == "DummyVecEnv" for each in type(envs).__mro__):
        if kind == "Box":
            batch[0] = seen
        return batch
    if may_hold(space, seen):
        return batch
    return native.unknown("an observation has not the shape of its space", object)


def _outcome(envs: Any, observations: Any) -> Any:
    front = (envs.num_envs,)
    return observations, array(front, "float32"), array(front, bool), episode_info()


@replaces("stable_baselines3.common.vec_env.*", "DummyVecEnv.reset", "SubprocVecEnv.reset")
def _reset_all(self: Any) -> Any:
    seen = self._first.reset(seed=native.varies("it is random", int))[0]
    return _gathered(self, self.observation_space, seen)


@replaces("stable_baselines3.common.vec_env.*", "DummyVecEnv.step_async")
@replaces("stable_baselines3.common.vec_env.*", "SubprocVecEnv.step_async")
def _send(self: Any, actions: Any) -> None:
    self.actions = actions


@replaces("stable_baselines3.common.vec_env.*", "DummyVecEnv.step_wait", "SubprocVecEnv.step_wait")
def _step_all(self: Any) -> Any:
    seen = self._first.step(self.actions[0])[0]
    return _outcome(self, _gathered(self, self.observation_space, seen))


def _seen_through(wrapper: Any, seen: Any) -> Any:
    if not native.is_known(seen):
        return seen
    dtype = native.unknown("the type is not followed")
    return member(wrapper.observation_space, dtype, (wrapper.num_envs,))


@replaces("stable_baselines3.common.vec_env.*", "VecNormalize.reset", "VecFrameStack.reset")
@replaces("stable_baselines3.common.vec_env.*", "VecMonitor.reset", "VecVideoRecorder.reset")
def _reset_through(self: Any) -> Any:
    return _seen_through(self, self.venv.reset())


@replaces("stable_baselines3.common.vec_env.*", "VecNormalize.step_wait", "VecMonitor.step_wait")
@replaces("stable_baselines3.common.vec_env.*", "VecFrameStack.step_wait")
@replaces("stable_baselines3.common.vec_env.*", "VecVideoRecorder.step_wait")
def _step_through(self: Any) -> Any:
    return _outcome(self, _seen_through(self, self.venv.step_wait()[0]))


@replaces("stable_baselines3.common.vec_env.vec_transpose", "VecTransposeImage.step_wait")
def _step_transposed(self: Any) -> Any:
    return _outcome(self, self.transpose_observations(self.venv.step_wait()[0]))


@replaces("stable_baselines3.common.vec_env.*", "*.normalize_obs", "*.normalize_reward")
def _normalised(self: Any, values: Any, /) -> Any:
    return values


@replaces("stable_baselines3.common.monitor", "Monitor.__init__")
def _monitor(self: Any, env: Any, *args: Any, **kwargs: Any) -> None:
    native.import_module("gymnasium").Wrapper.__init__(self, env)


@replaces("stable_baselines3.common.monitor", "Monitor.reset")
@replaces("stable_baselines3.common.atari_wrappers", "*Env.reset")
def _reset_within(self: Any, **kwargs: Any) -> Any:
    return self.env.reset(**kwargs)


@replaces("stable_baselines3.common.monitor", "Monitor.step")
@replaces("stable_baselines3.common.atari_wrappers", "*Env.step")
def _step_within(self: Any, action: Any, /) -> Any:
    return self.env.step(action)


# Learning. One step in the environment and one of training speak for all.


@replaces("stable_baselines3.common.on_policy_algorithm", "OnPolicyAlgorithm.learn")
def _learn_on_policy(self: Any, total_timesteps: Any, *args: Any, **kwargs: Any) -> Any:
    if total_timesteps > 0:
        if self.use_sde:
            self.policy.reset_noise(self.n_envs)
        as_tensor = native.import_module("stable_baselines3.common.utils").obs_as_tensor
        self.policy(as_tensor(self.env.reset(), self.device))
        self.env.step(member(self.action_space, None, (self.n_envs,)))
        self.rollout_buffer.reset()
        self.rollout_buffer.full = True
        self.train()
    return self


@adapts("stable_baselines3.common.buffers", "*RolloutBuffer.get")
def _minibatches(original: Any) -> Any:
    def get(self: Any, batch_size: Any = None) -> Any:
        first = next(original(self, batch_size))
        return native.any_number_of(first, "the number of batches is not known")

    return get


@replaces("stable_baselines3.common.off_policy_algorithm", "OffPolicyAlgorithm.learn")
def _learn_off_policy(self: Any, total_timesteps: Any, *args: Any, **kwargs: Any) -> Any:
    self.env.reset()
    seen = self.env.step(member(self.action_space, None, (self.n_envs,)))[0]
    if total_timesteps > self.learning_starts:
        if self.use_sde:
            self.actor.reset_noise(self.n_envs)
        self.policy.predict(seen)
        self.replay_buffer.full = True
        self.train(gradient_steps=1, batch_size=self.batch_size)
    return self


@replaces("stable_baselines3.common.evaluation", "evaluate_policy")
def _evaluate(model: Any, env: Any, *args: Any, **kwargs: Any) -> Any:
    vectors = native.import_module("stable_baselines3.common.vec_env")
    if native.is_known(env):
        envs = env if isinstance(env, vectors.VecEnv) else vectors.DummyVecEnv([lambda: env])
        envs.step(model.predict(envs.reset())[0])
    return native.varies("it depends on the episode"), native.varies("it depends on the episode")
