"""Small models of the libraries that register none, and of transformers' heads, run on data."""

IMAGE, VOLUME, TEXT = {"x": [2, 3, 64, 64]}, {"x": [2, 1, 32, 32, 32]}, {"input_ids": [2, 9]}
MASKED = {**TEXT, "attention_mask": [2, 9]}
PIXELS, WAVE = {"pixel_values": [2, 3, 64, 64]}, {"input_values": [2, 4000]}
STEP = {"timestep": [2]}

_SMP = "Unet UnetPlusPlus MAnet Linknet FPN PSPNet DeepLabV3 DeepLabV3Plus UPerNet Segformer"
_ENCODERS = """resnet34 resnext50_32x4d efficientnet-b0 mit_b0 densenet121 vgg11 dpn68 se_resnet50
xception inceptionv4 mobileone_s0 timm-efficientnet-b0 timm-skresnet18
tu-convnext_atto tu-resnet18"""
SMP = {
    **{f"{name}('resnet18', encoder_weights=None)": IMAGE for name in _SMP.split()},
    **{f"Unet({name!r}, encoder_weights=None)": IMAGE for name in _ENCODERS.split()},
    "PAN('resnet18', encoder_weights=None)": {"x": [2, 3, 128, 128]},
    "create_model('fpn', 'resnet18', None, 1, 4, aux_params={'classes': 3})": {"x": [2, 1, 64, 64]},
    "DPT('tu-vit_tiny_patch16_224', encoder_weights=None)": {"x": [2, 3, 224, 224]},
}

MONAI = {
    "UNet(2, 3, 2, (4, 8, 16), (2, 2))": IMAGE,
    "BasicUNet(3, 1, 2, (4, 4, 8, 8, 16, 4))": VOLUME,
    "BasicUNetPlusPlus(2, 3, 2, (4, 4, 8, 8, 16, 4))": IMAGE,
    "AttentionUnet(3, 1, 2, (4, 8, 16), (2, 2))": VOLUME,
    "DynUNet(3, 1, 2, [3, 3, 3], [1, 2, 2], [2, 2], filters=[4, 8, 16])": VOLUME,
    "SegResNet(3, 8, 1, 2)": VOLUME,
    "SegResNetDS(3, 8, 1, 2)": VOLUME,
    "VNet(3, 1, 2)": VOLUME,
    "HighResNet(2, 3, 2)": IMAGE,
    "UNETR(1, 2, 32, hidden_size=48, mlp_dim=64, num_heads=4)": {"x_in": VOLUME["x"]},
    "SwinUNETR(in_channels=3, out_channels=2, feature_size=12, spatial_dims=2)": {
        "x_in": IMAGE["x"]
    },
    "ViT(1, 32, 8, 48, 64, 2, 4, classification=True)": VOLUME,
    "ViTAutoEnc(1, 32, 16, hidden_size=48, mlp_dim=64, num_layers=2, num_heads=4)": VOLUME,
    "DenseNet121(2, 3, 2)": IMAGE,
    "SEResNet50(spatial_dims=2, in_channels=3)": IMAGE,
    "resnet10(n_input_channels=1)": VOLUME,
    "EfficientNetBN('efficientnet-b0', pretrained=False)": {"inputs": IMAGE["x"]},
    "FlexibleUNet(3, 2, 'efficientnet-b0')": {"inputs": IMAGE["x"]},
    "AutoEncoder(2, 3, 3, (4, 8), (2, 2))": IMAGE,
    "VarAutoEncoder(2, (3, 64, 64), 3, 8, (4, 8), (2, 2))": IMAGE,
    "Regressor((3, 64, 64), (5,), (4, 8), (2, 2))": IMAGE,
    "Discriminator((3, 64, 64), (4, 8), (2, 2))": IMAGE,
    "Generator((8,), (4, 8, 8), (4, 1), (2, 2))": {"x": [2, 8]},
    "AHNet(spatial_dims=2)": {"x": [2, 1, 128, 128]},
    "MedNeXt(2, 8, 3, 2)": IMAGE,
    "AutoencoderKL(2, 3, 3, 1, (32, 32), (False, True))": IMAGE,
    "DiffusionModelUNet(2, 3, 3, 1, (32, 32), (False, True))": {**IMAGE, "timesteps": [2]},
    "VQVAE(2, 3, 3)": {"images": IMAGE["x"]},
    "PatchDiscriminator(2, 8, 3)": IMAGE,
}

_SAMPLE, _LATENT = {"sample": [2, 3, 32, 32]}, {"sample": [2, 4, 16, 16]}
_PROMPT = {"encoder_hidden_states": [2, 7, 32]}
_WIDTHS = "block_out_channels=(32, 32, 64, 64), layers_per_block=1"
_HEADS = "num_attention_heads=2, attention_head_dim=16, num_layers=2"
_CODER = "down_block_types=('DownEncoderBlock2D',) * 2, up_block_types=('UpDecoderBlock2D',) * 2"
_JOINT = "joint_attention_dim=32, pooled_projection_dim=8"
_PATCHES = {"hidden_states": [2, 4, 16, 16], **STEP}
DIFFUSERS = {
    f"UNet2DModel({_WIDTHS})": _SAMPLE | STEP,
    f"UNet2DModel({_WIDTHS}, time_embedding_type='learned', num_train_timesteps=9)": _SAMPLE | STEP,
    f"UNet2DConditionModel({_WIDTHS}, cross_attention_dim=32)": _LATENT | STEP | _PROMPT,
    f"UNet3DConditionModel({_WIDTHS}, cross_attention_dim=32, attention_head_dim=8)": {
        "sample": [2, 4, 3, 16, 16]
    }
    | STEP
    | _PROMPT,
    "UNet1DModel(block_out_channels=(8, 8, 16), extra_in_channels=16)": {"sample": [2, 2, 256]}
    | STEP,
    f"ControlNetModel({_WIDTHS}, cross_attention_dim=32)": _LATENT
    | STEP
    | _PROMPT
    | {"controlnet_cond": [2, 3, 128, 128]},
    f"AutoencoderKL({_CODER}, block_out_channels=(32, 64))": _SAMPLE,
    f"VQModel({_CODER}, block_out_channels=(32, 64))": _SAMPLE,
    "AutoencoderTiny()": _SAMPLE,
    "AutoencoderOobleck(encoder_hidden_size=8, decoder_channels=8, decoder_input_channels=4)": {
        "sample": [2, 2, 4096]
    },
    f"Transformer2DModel({_HEADS}, in_channels=32)": {"hidden_states": [2, 32, 8, 8]},
    f"DiTTransformer2DModel({_HEADS}, sample_size=16)": _PATCHES | {"class_labels": [2]},
    f"PixArtTransformer2DModel({_HEADS}, sample_size=16, cross_attention_dim=32)": _PATCHES
    | _PROMPT,
    f"SD3Transformer2DModel(16, 2, 4, {_HEADS}, {_JOINT}, caption_projection_dim=32)": _PATCHES
    | _PROMPT
    | {"pooled_projections": [2, 8]},
    f"FluxTransformer2DModel({_HEADS}, num_single_layers=1, {_JOINT}, axes_dims_rope=(4, 4, 8))": {
        "hidden_states": [2, 16, 64],
        "pooled_projections": [2, 8],
        "img_ids": [16, 3],
        "txt_ids": [7, 3],
    }
    | STEP
    | _PROMPT,
    "T2IAdapter(channels=[8, 8, 8, 8])": IMAGE,
}

_SMALL = "hidden_size=64, num_hidden_layers=2, num_attention_heads=4, intermediate_size=128"
_DECODER = f"{_SMALL}, num_key_value_heads=2, vocab_size=100, pad_token_id=0"
_BOTH = "d_model=96, encoder_layers=1, decoder_layers=1"
_TRANSLATION = MASKED | {"decoder_input_ids": [2, 5]}
_HEADED = [
    (
        "Llama Mistral Qwen2 Qwen3 Gemma Gemma2 Phi Phi3 Mixtral Qwen2Moe Olmo2 Starcoder2",
        "ForCausalLM",
        _DECODER,
        MASKED,
    ),
    ("Llama Mistral", "ForSequenceClassification", _DECODER, TEXT),
    ("GPTNeoX OPT", "ForCausalLM", _SMALL, MASKED),
    (
        "Bloom Falcon Mamba",
        "ForCausalLM",
        "hidden_size=64, num_hidden_layers=2, num_attention_heads=4",
        MASKED,
    ),
    ("GPT2", "LMHeadModel", "n_embd=64, n_layer=2, n_head=4", MASKED),
    ("GPTJ", "ForCausalLM", "n_embd=64, n_layer=2, n_head=4, rotary_dim=8", MASKED),
    (
        "Bert Roberta Albert Electra Deberta DebertaV2 MPNet ModernBert",
        "ForMaskedLM",
        _SMALL,
        MASKED,
    ),
    ("Bert Roberta XLMRoberta DistilBert", "ForSequenceClassification", _SMALL, MASKED),
    ("Bert DistilBert", "ForQuestionAnswering", f"{_SMALL}, output_hidden_states=True", MASKED),
    ("Bart MBart Pegasus M2M100", "ForConditionalGeneration", _BOTH, _TRANSLATION),
    ("T5 MT5", "ForConditionalGeneration", "d_model=64, num_layers=2", _TRANSLATION),
    (
        "Whisper",
        "ForConditionalGeneration",
        f"{_BOTH}, max_source_positions=50",
        {"input_features": [2, 80, 100], "decoder_input_ids": [2, 5]},
    ),
    ("ViT DeiT Beit Dinov2", "ForImageClassification", f"{_SMALL}, image_size=64", PIXELS),
    (
        "ResNet ConvNext ConvNextV2 MobileNetV2 MobileViT RegNet PoolFormer Swinv2",
        "ForImageClassification",
        "",
        PIXELS,
    ),
    ("Swin", "ForImageClassification", "", {"pixel_values": [2, 3, 224, 224]}),
    ("Segformer UperNet", "ForSemanticSegmentation", "", PIXELS),
    ("Yolos Detr", "ForObjectDetection", "", PIXELS),
    ("DPT GLPN DepthAnything", "ForDepthEstimation", "", PIXELS),
    ("Wav2Vec2 Hubert WavLM", "ForCTC", _SMALL, WAVE),
    ("CLIPText SiglipText", "Model", _SMALL, MASKED),
    ("CLIPVision SiglipVision ViTMAE", "Model", f"{_SMALL}, image_size=64", PIXELS),
]

GRAPH = {"x": [7, 12], "edge_index": [2, 9]}
_CONVOLUTIONS = """GCN SAGE Graph ResGatedGraph GAT GATv2 Transformer TAG ARMA SG MF FeaSt LE
ClusterGCN GEN FiLM SuperGAT EG General MixHop"""
_DEEP = "GCN GraphSAGE GIN GAT EdgeCNN"
_POOLS = "TopKPooling SAGPooling ASAPooling EdgePooling"
_AGGREGATIONS = "Sum Mean Max Min Mul Var Std Softmax PowerMean Median"
_EDGED, _GROUPED = {**GRAPH, "edge_attr": [9, 3]}, {"x": [7, 12], "index": [7]}
_DENSE = {"x": [2, 7, 12], "adj": [2, 7, 7]}
PYG = {
    **{f"{name}Conv(12, 16)": GRAPH for name in _CONVOLUTIONS.split()},
    **{f"{name}Conv(-1, 16)": GRAPH for name in ("GCN", "SAGE", "GAT")},
    **{f"{name}Conv(12, 5, 3, edge_dim=3)": _EDGED for name in ("GAT", "GATv2", "Transformer")},
    **{f"{name}(12, 16, 2, 5, norm='batch_norm', jk='cat')": GRAPH for name in _DEEP.split()},
    **{f"{name}(12)": {**GRAPH, "batch": [7]} for name in _POOLS.split()},
    **{f"{name}Aggregation()": _GROUPED for name in _AGGREGATIONS.split()},
    **{f"{name}Norm(12)": {"x": [7, 12]} for name in ("Batch", "Layer", "Instance", "Graph")},
    **{f"Dense{name}Conv(12, 16)": _DENSE for name in ("GCN", "SAGE", "Graph", "GAT")},
    "ChebConv(12, 16, 3)": GRAPH,
    "SSGConv(12, 16, 0.1)": GRAPH,
    "GatedGraphConv(16, 2)": GRAPH,
    "AGNNConv()": GRAPH,
    "APPNP(2, 0.1)": GRAPH,
    "LGConv()": GRAPH,
    "SimpleConv()": GRAPH,
    "SAGEConv(12, 16, ['mean', 'max'])": GRAPH,
    "GINConv(g.nn.MLP([12, 16, 5]))": GRAPH,
    "EdgeConv(g.nn.MLP([24, 16]))": GRAPH,
    "GPSConv(12, g.nn.GCNConv(12, 12), 2)": GRAPH,
    "GraphUNet(12, 16, 5, 2)": GRAPH,
    "GINEConv(g.nn.MLP([12, 16]), edge_dim=3)": _EDGED,
    "NNConv(12, 5, g.nn.Linear(3, 60))": _EDGED,
    "CGConv(12, 3)": _EDGED,
    "GMMConv(12, 16, 3, 2)": _EDGED,
    "PDNConv(12, 16, 3, 4)": _EDGED,
    "RGCNConv(12, 16, 3, num_bases=2)": {**GRAPH, "edge_type": [9]},
    "FastRGCNConv(12, 16, 3)": {**GRAPH, "edge_type": [9]},
    "PointNetConv(g.nn.MLP([15, 16]))": {**GRAPH, "pos": [7, 3]},
    "PointTransformerConv(12, 16)": {**GRAPH, "pos": [7, 3]},
    "Set2Set(12, 2)": _GROUPED,
    "SortAggregation(3)": _GROUPED,
    "AttentionalAggregation(g.nn.Linear(12, 1))": _GROUPED,
    "GraphMultisetTransformer(12, 3)": _GROUPED,
}

# For each library: how it is imported, and each model's inputs by the expression that builds it.
LIBRARIES = {
    "segmentation_models_pytorch": (
        "segmentation_models_pytorch as smp",
        {f"smp.{call}": inputs for call, inputs in SMP.items()},
    ),
    "monai": ("monai", {f"monai.networks.nets.{call}": inputs for call, inputs in MONAI.items()}),
    "diffusers": ("diffusers", {f"diffusers.{call}": inputs for call, inputs in DIFFUSERS.items()}),
    "torch_geometric": ("torch_geometric as g", {f"g.nn.{call}": x for call, x in PYG.items()}),
    "transformers_heads": (
        "transformers as t",
        {
            f"t.{family}{head}(t.{family}Config({settings}))": inputs
            for families, head, settings, inputs in _HEADED
            for family in families.split()
        },
    ),
}
