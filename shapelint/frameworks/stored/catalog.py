"""The modelled modules that open files."""

from shapelint.frameworks.stand_in import StandIn, each

MODELS = {
    "native.stored": StandIn(natives="stored.natives"),
    "native.stored.modules": StandIn(("stored.modules",)),
    **{name: StandIn((f"stored.{name}",)) for name in ("csv", "glob", "h5py")},
    "soundfile": StandIn(("stored.soundfile",)),
    "scipy.io.wavfile": StandIn(("stored.wavfile",)),
    **each("scipy scipy.io", StandIn()),
    **each("pickle _pickle cPickle", StandIn(("stored.pickle",))),
    **each("safetensors safetensors.torch", StandIn(("stored.safetensors",))),
    **each("imageio imageio.v2 imageio.v3 skimage.io", StandIn(("stored.imread",))),
    "cv2.dnn": StandIn(("stored.dnn",)),
    "tensorflow.saved_model": StandIn(("stored.saved_model",)),
    "onnxruntime": StandIn(("stored.onnxruntime",)),
    **each(
        "tensorflow.lite tflite_runtime.interpreter ai_edge_litert.interpreter",
        StandIn(("stored.tflite",)),
    ),
    **each("ai_edge_litert skimage tflite_runtime", StandIn()),
}
