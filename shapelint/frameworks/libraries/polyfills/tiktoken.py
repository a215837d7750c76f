"""tiktoken, which is not read: a text gives some integers."""

from typing import Any

from ...intrinsics import native


class Encoding:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.n_vocab = native.in_file("a vocabulary is not read", int)
        self.eot_token = native.in_file("a vocabulary is not read", int)

    def encode(self, text: Any, **options: Any) -> Any:
        token = native.varies("it is data", int)
        return native.any_number_of(token, "the number of tokens in a text is not known")

    encode_ordinary = encode

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"an encoding's {name} is not modelled")


get_encoding = encoding_for_model = Encoding
