"""No stand-in for torch, torchvision's transforms, einops or Lightning drops an argument."""

# ruff: noqa: E501 (tables)

from pathlib import Path

from tests.support.stand_ins import faults

_SAME_SHAPE = "Random[AEGHIPSV]* ColorJitter GaussianBlur Elastic* *Aug*"
NO_BEARING = {
    # Where and how a tensor is kept, which `arrays/natives.py` takes off a call, as it does `out`.
    "torch.*": "device requires_grad layout pin_memory memory_format generator non_blocking inplace out copy",
    # Coefficients, bounds and choices that only move values.
    "torch.*.* torch.*": """alpha beta eps p tau lambd momentum norm_type max_norm margin delta threshold value val
        negative_slope approximate hard lower upper min_val max_val nan neginf posinf atol rtol rcond
        equal_nan mean std sigma median gain from_ to low high fill_value padding_value decimals
        correction unbiased descending stable largest sorted interpolation align_corners antialias recompute_scale_factor
        divisor_override dropout_p is_causal *_is_causal scale input_scale train training periodic
        sparse_grad scale_grad_by_freq sparse padding_idx per_sample_weights UPLO
        label_smoothing log_target hermitian compute_mode replacement _stacklevel validate_args""",
    "torch.nn.init.*": "*",
    "torch.*norm torch.*.renorm_ torch.fft.*": "ord norm maxnorm running_var use_input_stats d",
    "torch.*tri[lu] torch.*tri[lu]_ torch.*roll torch.*matrix_power torch.logspace": "diagonal shifts n start end base",
    "torch.*.local_response_norm": "size k",
    "torch.*.grid_sample torch.*.embedding_bag torch.*.EmbeddingBag.*": "mode padding_mode",
    "torch.*stft": "normalized onesided return_complex win_length window",
    "torch.*histc torch.*bincount torch.*repeat_interleave": "min max weights minlength output_size",
    "torch.bucketize torch.searchsorted torch.isin": "boundaries right side sorter sorted_sequence assume_unique invert test_element*",
    # What is written into a tensor, which keeps its shape; and what only gives a truth value.
    "torch.*index_* torch.*scatter* torch.*put torch.*put_ torch.*renorm* torch.*.fill_diagonal_ torch.*.set_": "*",
    "torch.*equal torch.*allclose torch.is_nonzero": "input other",
    "torch.*as_strided*": "stride storage_offset",
    # Weights that are only checked against each other, and the lengths of padded sequences.
    "torch.*.multi_head_attention_forward": "bias_v *_proj_weight out_proj_bias",
    "torch.nn.utils.rnn.*": "lengths enforce_sorted padding_side",
    "torch.nn.Embedding.*": "freeze _freeze",
    "torch.nn.Transformer*": "enable_nested_tensor mask_check",
    "torch.nn.utils.*_norm torch.nn.utils.*.orthogonal": "*",
    "torch.nn.utils.parametrize.*": "unsafe",
    "torch.nn.Module.* torch.Tensor.*": "strict recurse set_to_none always_call force mode",
    "torch.nn.Module.register_*backward*": "prepend",
    "torch.nn.*BatchNorm*": "process_group",
    # How a program is run. Under autocast the narrower floats are one type to us.
    """torch.compile torch.jit.trace torch.autocast.* torch.*_grad*.__init__ torch.inference_mode.*
        torch.Tensor.backward torch.nn.*Parallel.* torch.optim.* torch.multiprocessing.*""": "*",
    "torch.autograd.grad": "outputs grad_outputs retain_graph create_graph only_inputs materialize_grads",
    "torch.utils.checkpoint.*": "use_reentrant preserve_rng_state context_fn determinism_check debug early_stop segments kwargs",
    "torch.load torch.save": "map_location mmap pickle_* weights_only _*",
    # These give an unknown value, whatever they are given.
    """*.state_dict *.load_from_checkpoint *.register_state_dict_* torch.set_default_* *Module.forward
        torch.nn.Module.compile""": "*",
    "torch.nn.utils.rnn.PackedSequence torch.distributions.* torch.nn.parallel.* torch.optim.*": ".*",
    "*Module.__init__ torch.nn.Identity.* torch.device.* torch.dtype.* *.Callback.*": "args kwargs",
    # `__new__` takes the arguments of these.
    "torch.Tensor.__init__ torch.nn.Parameter.__init__": "*",
    "torch.nn.Module.set_extra_state *.get_params": "state img",
    " ".join(f"torchvision.*.{name}.__init__" for name in _SAME_SHAPE.split()): "*",
    "torchvision.*": """interpolation antialias fill padding_mode center degrees scale ratio top left
        vertical_flip *_factor normalize pad_value scale_each value_range params gain gamma angle shear
        translate kernel_size sigma""",
    "lightning.*": ".* logger verbose weights_only return_predictions stage dataloader_idx batch_idx device",
    "lightning.Trainer.__init__": """accelerator accumulate_grad_batches barebones benchmark check_val_* default_root_dir
        detect_anomaly deterministic devices enable_* gradient_clip_* inference_mode log_every_n_steps max_time min_*
        model_registry num_nodes overfit_batches profiler reload_* strategy sync_batchnorm use_distributed_sampler
        val_check_interval""",
}
LEFT_OUT = {
    "torch.*": """align_to_window cudnn_enable* driver implicit is_grads_batched masked_grad names out_dtype
        remove_duplicate return_inverse""",
    "torch.*unique*": "dim",
    "torch.fft.*freq torch.linalg.matrix_norm torch.Tensor.to_dense": "dtype",
}


def test_each_real_parameter_and_member_is_accounted_for():
    assert faults(Path(__file__).with_name("signatures.json"), NO_BEARING, LEFT_OUT) == []
