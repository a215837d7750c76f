"""The modules by which a script gets its data."""

from shapelint.frameworks.stand_in import StandIn, each

_IMAGES = StandIn(("data.images",), "torch.natives")

MODELS = {
    "native.batches": StandIn(natives="data.batches"),
    **each(
        "sklearn.datasets sklearn.model_selection sklearn.preprocessing",
        StandIn(("data.tables",), "torch.natives"),
    ),
    "pandas": StandIn(("data.pandas", "data.frames")),
    "cv2": StandIn(("data.opencv",), "torch.natives"),
    "PIL.Image": _IMAGES,
    "scipy.misc": StandIn(("data.scipy_misc",), "tensorflow.natives"),
    **each("PIL.ImageEnhance PIL.ImageOps", StandIn(("data.image_operations",), "torch.natives")),
    **each(
        "scipy.ndimage scipy.ndimage.interpolation", StandIn(("data.ndimage",), "torch.natives")
    ),
    "scipy.linalg": StandIn(("data.linalg",), "torch.natives"),
    "skimage.transform": StandIn(("data.skimage",), "torch.natives"),
    **each("PIL sklearn", StandIn()),
}
ALIASES = {
    "torch.utils.data": StandIn(("data.data",), "torch.natives"),
    "torchvision.datasets": StandIn(("data.datasets",), "torch.natives"),
    **each(
        "torchvision.transforms.functional torchvision.utils", StandIn(("data.image_functions",))
    ),
    "torchvision.transforms.v2.functional": StandIn(
        ("data.image_functions_v2", "data.image_functions")
    ),
    "torchvision.transforms.v2": StandIn(("data.transforms_v2",), "torch.natives"),
    "torchvision.transforms": StandIn(("data.transforms",), "torch.natives"),
}
