"""No stand-in for Keras or TensorFlow drops an argument."""

# ruff: noqa: E501 (tables)

import inspect
import json
from functools import partial
from pathlib import Path

from shapelint.frameworks.keras.signatures import SIGNATURES as LAYERS
from shapelint.frameworks.layers.catalog import keras_types
from shapelint.frameworks.layers.kinds import ANYTHING
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.frameworks.tensorflow.functions import FUNCTIONS
from shapelint.frameworks.tensorflow.signatures import SIGNATURES, function_for
from tests.support.stand_ins import _lists, faults

RECORDING = Path(__file__).with_name("signatures.json")
NO_BEARING = {
    # Element types are not checked in Keras and TensorFlow.
    "*": "name dtype seed trainable",
    # Coefficients and choices that only move values.
    "keras.losses.* keras.metrics.*": """alpha gamma delta apply_class_balancing from_logits label_smoothing ignore_class
        threshold thresholds curve num_thresholds summation_method multi_label num_labels label_weights sample_weight values""",
    "keras.initializers.* tensorflow.*_initializer.* keras.layers.InputSpec.*": "*",
    "keras.utils.normalize keras.utils.pad_sequences": "axis order padding truncating value",
    # These only keep a state, and nothing is compared for them.
    "keras.metrics.*Crossentropy.* keras.metrics.CosineSimilarity.* keras.metrics.Precision.* keras.metrics.Recall.*": "axis class_id top_k",
    # How a weight is made and kept, and what is written into it.
    "keras.layers.Layer.add_* tensorflow.Variable.assign* *.set_weights": """aggregation autocast constraint initializer layout
        overwrite_with_gradient regularizer loss value delta read_value use_locking weights""",
    "tensorflow.Variable.__init__": "*",  # `__new__` takes these
    "*.Layer.add_metric *.Layer.call *.Metric.update_state tensorflow.Tensor.__init__": "args kwargs",
    # A built-in layer is built from the tensors of its first call. `training` and `mask` reach a layer apart.
    "keras.layers.*.build": "*_shape",
    "keras.Sequential.*": "mask training rebuild",
    "keras.*Input keras.layers.InputLayer.*": "batch_shape tensor input_tensor optional ragged sparse",
    # How a program is run, and what it shows or saves.
    "keras.Model.compile": "optimizer auto_scale_loss jit_compile loss_weights metrics run_eagerly steps_per_execution weighted_metrics",
    "keras.Model.*": "verbose shuffle steps_per_epoch validation_steps return_dict force kwargs",
    "keras.Model.evaluate": "steps",
    "keras.Model.comp*_loss keras.Model.compute_metrics": "x sample_weight regularization_losses training",
    """keras.Model.summary keras.Model.save* keras.Model.export keras.Model.load_weights keras.callbacks.*.on_*
        keras.utils.PyDataset.* keras.utils.Sequence.* keras.utils.register_* keras.backend.clear_session
        tensorflow.function tensorflow.GradientTape.__init__""": "*",
    "tensorflow.GradientTape.gradient": "target output_gradients unconnected_gradients",
    "keras.ops.dot_product_attention": "bias mask scale is_causal flash_attention attn_logits_soft_cap",
    "keras.ops.rms_normalization": "epsilon",
    "*.nce_loss *.sampled_softmax_loss": "biases labels num_* remove_accidental_hits sampled_values",
    "tensorflow.gradients": "ys grad_ys gate_gradients aggregation_method stop_gradients unconnected_gradients",
    "*.interleave *.padded_batch *.parse_single_example": "block_length cycle_length padding_values serialized example_names",
    "tensorflow.*.eval": "session",
    "tensorflow.while_loop": "back_prop parallel_iterations shape_invariants swap_memory",
    "tensorflow.map_fn": "back_prop fn_output_signature infer_shape parallel_iterations swap_memory",
    "tensorflow.data.Dataset.*": """buffer_size reshuffle_each_iteration deterministic num_parallel_calls synchronous
        use_unbounded_threadpool filename options kwargs""",
    # These give an unknown value, count or size, whatever they are given.
    """*.compute_mask *.adapt *.get_vocabulary *.Dataset.from_generator *.Dataset.load *.Dataset.list_files
        *.Dataset.sample_from_datasets *.Dataset.filter *.Dataset.shard""": "*",
    "tensorflow.data.Dataset tensorflow.GradientTape tensorflow.name_scope": ".*",
    "*.decode_*": "contents acceptable_fraction dct_method fancy_upscaling ratio try_recover_truncated expand_animations",
    "keras.utils.image_dataset_from_directory keras.utils.load_img": """directory path crop_to_aspect_ratio pad_to_aspect_ratio
        follow_links format interpolation shuffle validation_split verbose data_format subset""",
}
LEFT_OUT = {
    "keras.layers.*.compute_output_shape": "initial_state_shape key_shape value_shape reverse",
    "keras.layers.TimeDistributed.call": "mask training",
}
# The same, for the layers and functions whose lowerings serve saved models too.
NOT_READ = {
    "*": "name dtype *_dtype *_type seed trainable autocast layout sparse ragged *_initializer *_regularizer *_constraint",
    # Coefficients, bounds and choices that only move values.
    "keras.* tensorflow.*": """alpha beta gamma delta epsilon gain sigma stddev momentum rate *dropout noise_shape factor *_factor
        negative_slope approximate threshold default_value max_value *_mode fill_value interpolation antialias method
        *_to_aspect_ratio value_range atol rtol equal_nan nan neginf posinf decimals exclusive reverse direction stable is_stable
        sorted conjugate from_logits initial on_value off_value ord order scale offset shift synchronized saturate clip_* max_norm
        ?_is_sparse grad_? assume_unique invert validate_indices bad_indices_policy flash_attention is_causal *_soft_cap""",
    "keras.layers.*": """l1 l2 lora_* quantization_config renorm* power_iterations normalize weights mask_value mask_zero
        recurrent_activation unit_forget_bias go_backwards stateful unroll use_cudnn zero_output_for_mask sliding_window
        encoding idf_weights mask_token oov_method oov_token salt standardize variance""",
    "*Spectrogram.*": "mag_exp m??_freq min_power *_db ref_power sampling_rate sequence_length window periodic scaling",
    # These give the shape of their first argument.
    """keras.layers.Rand[oA]*[!p].* *.AugMix.* *.CutMix.* *.MixUp.* *.Mosaic.* *Equalization.* *.MaxNumBoundingBoxes.* *.RandomFlip.*
        *.SpatialDropout* *.local_response_normalization keras.ops.batch_normalization *.l2_normalize *scatter* *.slice_update
        *_transform *.gaussian_blur *.band_part *.tri[lu] *.digitize *.isin *.squareplus *.clip_by_norm *.argpartition
        *.rgb_to_hsv *.hsv_to_rgb *.roll *.flip *.reverse *softmax *.sparsemax *sort *.cumsum *.cumprod
        keras.ops.*normaliz*""": "*",
    "*_bounding_box": "offset_*",
    "keras.ops.average tensorflow.split": "weights num",
    # Read apart from the lowering's own parameters: by a polyfill, or under a computed name.
    "keras.layers.*.__init__": "activation",
    "keras.layers.Lambda.* keras.layers.TorchModuleWrapper.*": "*",
    "*.crop_images *.pad_images": "*_cropping *_padding",
}


def test_each_real_parameter_and_member_is_accounted_for():
    assert faults(RECORDING, NO_BEARING, LEFT_OUT) == []


def words_read(value, seen):
    """The names of the `Parameter`s that a lowering mentions, and the text in it."""
    if id(value) in seen:
        return set()
    seen[id(value)] = value
    if isinstance(value, Parameter):
        return set(value.names)
    if isinstance(value, partial):
        value = (value.func, *value.args)
    elif inspect.isfunction(value) and value.__module__.startswith("shapelint.frameworks"):
        codes = [value.__code__, *filter(inspect.iscode, value.__code__.co_consts)]
        names = [name for code in codes for name in code.co_names]
        found = [value.__globals__.get(name) for name in names]
        found += [getattr(m, name, None) for m in filter(inspect.ismodule, found) for name in names]
        found += ["data_format"] * ("channels_last" in names)
        value = (*found, *(each for code in codes for each in code.co_consts))
    if isinstance(value, tuple | list):
        return set().union(*(words_read(each, seen) for each in value))
    return {value} if isinstance(value, str) else set()


def unread():
    real = json.loads(RECORDING.read_text())["signatures"]
    lowerings = {}
    for name in LAYERS:
        kind = keras_types()[name]
        read = {word for each in kind.parameters for word in each.names}
        lowerings[f"keras.layers.{name}.__init__"] = read & {*LAYERS[name]}
    for path in SIGNATURES.keys() - FUNCTIONS.keys():
        kind = function_for(path, (), {}).type
        by_place = zip(kind.parameters, SIGNATURES[path], strict=False)
        read = words_read(kind.lower.args[0].lower, {})
        read |= {name for each, name in by_place if each.kind is ANYTHING}
        lowerings[path.replace("ops.", "keras.ops.").replace("tf.", "tensorflow.")] = read
    for name, read in lowerings.items():
        for word in real.get(name, [""])[0].split():
            if word[0] != "*" and word not in read and not _lists(NOT_READ, name, word):
                yield f"{name} drops {word}"


def test_each_parameter_of_a_shared_lowering_is_accounted_for():
    assert sorted(unread()) == []
