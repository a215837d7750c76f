"""The libraries that are modelled, and need not be installed."""

import pytest

from tests.support.cli import write

SOUND = "import librosa, numpy as np\nsound = np.zeros(16000)\n"
PICTURE = """\
import albumentations as A, numpy as np
from albumentations.pytorch import ToTensorV2
picture = np.zeros((40, 50, 3), np.uint8)
"""


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        ("librosa.stft(sound)", 32),
        ("librosa.stft(sound, n_fft=512, center=False)", 122),
        ("librosa.stft(sound, n_fft=512).T", 257),
        ("librosa.filters.mel(sr=16000, n_fft=1024, n_mels=80)", 513),
        ("librosa.power_to_db(librosa.feature.melspectrogram(y=sound, hop_length=160))", 101),
        ("librosa.feature.mfcc(y=librosa.load('a.wav')[0], n_mfcc=13).T", 13),
        ("librosa.util.fix_length(librosa.load('a.wav')[0], size=800)", 800),
        ("librosa.load('a.wav')[0]", None),
    ],
)
def test_sounds(width, array, expected):
    assert width(f"{SOUND}y = torch.as_tensor({array}).float()") == expected


@pytest.mark.parametrize(
    ("transforms", "expected"),
    [
        ("A.HorizontalFlip(), A.Normalize()", 3),
        ("A.Resize(20, 30), ToTensorV2()", 30),
        ("A.RandomResizedCrop(size=(8, 9)), ToTensorV2()", 9),
        ("A.OneOf([A.Blur(), A.CLAHE()]), ToTensorV2()", 50),
        ("A.RandomCrop(20, 30, p=0.5), ToTensorV2()", None),
        ("A.RandomRotate90(), ToTensorV2()", None),
        ("A.Unheard(), ToTensorV2()", None),
    ],
)
def test_augmentations(width, transforms, expected):
    image = f"A.Compose([{transforms}])(image=picture)['image']"
    assert width(f"{PICTURE}y = torch.as_tensor({image}).float()") == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (".map(lambda row: {'ids': [1.0] * 5}).with_format('torch')", 5),
        (".map(lambda rows: {'ids': [[1.0] * 6 for _ in rows['text']]}, batched=True)", 6),
        (".map(lambda row: {'old': torch.zeros(7)}).rename_column('old', 'ids')", 7),
        (".map(lambda row: {'ids': [1.0] * 5}).remove_columns('ids')", None),
        ("", None),
    ],
)
def test_the_columns_that_map_adds(width, steps, expected):
    script = f"from datasets import load_dataset\ndata = load_dataset('a')['train']{steps}\n"
    assert width(f"{script}y = torch.as_tensor(data[0]['ids'])") == expected


@pytest.mark.parametrize("file", ["datasets.py", "datasets/__init__.py"])
def test_the_projects_own_datasets_wins(width, file):
    write({file: "def load_dataset(): return 4"})
    assert width("from datasets import load_dataset\ny = torch.zeros(load_dataset())") == 4


def test_a_filter_that_is_cached_by_device_keeps_its_shape(width):
    script = """
        cache, x = {}, torch.zeros(2)
        cache[f"80_{x.device}"] = torch.zeros(80, 513)
        y = cache[f"80_{x.device}"]
        """
    assert width(script) == 513


def test_a_replay_buffer_keeps_the_shapes_of_its_members(width):
    script = """
        import collections, random
        memory = collections.deque(maxlen=1000)
        while random.random() < 0.9:
            memory.append((torch.rand(3), 1.0))
        y = random.choice(memory)[0]
        """
    assert width(script) == 3


def test_a_library_may_look_into_a_function_of_torch(width):
    assert width("y = torch.ones(3) if torch.meshgrid.__kwdefaults__ else torch.zeros(3)") == 3


def test_no_tensor_is_a_proxy(width):
    assert width("y = torch.ones(3 if isinstance(torch.ones(1), torch.fx.Proxy) else 4)") == 4


@pytest.mark.parametrize(
    ("image", "transforms", "expected"),
    [
        ("cv2.imread('a.png')", "A.LongestMaxSize(12), A.PadIfNeeded(12, 12)", 12),
        ("cv2.imread('a.png')", "A.SmallestMaxSize(12), A.CenterCrop(12, 10)", 10),
        ("cv2.imread('a.png', -1)", "A.Resize(8, 9)", 9),
    ],
)
def test_a_picture_that_is_not_here(width, image, transforms, expected):
    tensor = f"A.Compose([{transforms}, ToTensorV2()])(image={image})['image']"
    assert width(f"{PICTURE}import cv2\ny = {tensor}.float()") == expected


@pytest.mark.parametrize("test", ["len(x) < 160", "len(x) <= 160", "160 - len(x) > 0"])
def test_a_sound_that_is_padded_or_else_cut_has_one_length(width, test):
    fitted = f"np.pad(x, (0, 160 - len(x))) if {test} else x[:160]"
    assert width(f"{SOUND}x = librosa.load('a.wav')[0]\ny = torch.as_tensor({fitted})") == 160
