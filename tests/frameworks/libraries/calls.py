"""Calls of librosa, albumentations, `datasets` and MONAI, written as in `numpy/calls.py`."""

# ruff: noqa: E501, SIM905 (tables)

from tests.frameworks.numpy import calls as numpy

PRELUDE = f"""{numpy.PRELUDE}
import albumentations as A, cv2, librosa, torch
from albumentations.pytorch import ToTensorV2
from datasets import Dataset, DatasetDict
from monai import data as D, transforms as T
def sound(*shape): return np.ones(shape, 'f4')
def augmented(steps, key='image', **given): return np.asarray(A.Compose(steps)(**given)[key])
def rows(): return Dataset.from_dict(dict(x=[[1.0, 2.0, 3.0]] * 4, y=[0, 1, 1, 0]))
def pair(*shape): return dict(image=torch.rand(2, *shape), label=torch.ones(1, *shape))
def batch(steps, *shape):
    data = D.Dataset([pair(*shape)] * 4, T.Compose(steps))
    return next(iter(D.DataLoader(data, batch_size=2)))
"""
CHOICES = numpy.CHOICES | {
    "W": ["sound(4000)", "sound(4001)", "sound(2, 3000)", "a('f8', 2500)"],
    "F": ["", ", hop_length=160", ", n_fft=400", ", n_fft=511, hop_length=100", ", center=False", ", n_fft=512, win_length=400"],
    "P": ["20, 30, 3", "20, 30, 3", "20, 30", "20, 30, 1", "24, 24, 4"],
    "U": ["'u1'", "'u1'", "'f4'"],
    "V": ["8, 10, 12", "8, 10, 12", "8, 8, 8", "8, 10"],
    "Z": ["(4, 6, 6)", "(4, 6, 6)", "[10, 10, 10]", "6", "(4, -1, 6)", "(6, 6)"],
    "A": """HorizontalFlip() Normalize() ToFloat() Resize(8,9) Resize(8,9,1) Resize(height=8,width=9,p=0.5) RandomCrop(8,9) CenterCrop(8,9) RandomCrop(28,28)
        RandomCrop(28,28,pad_if_needed=True) RandomResizedCrop(size=(8,9)) RandomResizedCrop((8,9),(0.5,1)) RandomRotate90() Transpose(p=1) Rotate(20) Rotate(20,crop_border=True,p=1)
        Affine(scale=2,fit_output=True,p=1) LongestMaxSize(15) SmallestMaxSize(max_size=10) LongestMaxSize([10,12]) PadIfNeeded(32,32) PadIfNeeded(min_height=22,min_width=22)
        PadIfNeeded(None,None,16,16) PadIfNeeded(min_height=None,min_width=None,pad_height_divisor=16,pad_width_divisor=16) ToGray(p=1) ToGray(num_output_channels=1,p=1) ToRGB() Crop(1,2,9,7) Normalize(p=0)
        OneOf([A.Blur(),A.GaussNoise()]) OneOf([A.Resize(8,9),A.RandomCrop(8,9)],p=1) OneOf([A.Resize(8,9),A.RandomCrop(6,9)],p=1) Compose([A.Resize(8,9)],p=0.5) Sequential([A.Resize(8,9)],p=1)
        Perspective(p=1) Perspective(keep_size=False,p=1) CoarseDropout(p=1) ShiftScaleRotate(p=1) RandomBrightnessContrast(p=1) RandomScale(p=1) D4() RandomSizedCrop((8,10),(6,7))""".split(),
    "K": """ScaleIntensity{} NormalizeIntensity{} RandFlip{prob=1} RandGaussianNoise{prob=1} EnsureType{} ToTensor{} CastToType{dtype=torch.int64} RandRotate90{prob=1} RandRotate90{prob=1,spatial_axes=(0,2)}
        RandRotate{range_x=1,prob=1} RandRotate{range_x=1,prob=1,keep_size=False} RandZoom{prob=1} RandAffine{prob=1} RandAffine{prob=0,spatial_size=(4,6,6)} Spacing{pixdim=(2,2,2)} Orientation{axcodes='SAR'}
        DivisiblePad{k=8} RepeatChannel{repeats=3} SqueezeDim{} EnsureChannelFirst{channel_dim='no_channel'} EnsureChannelFirst{channel_dim=-1} AsDiscrete{argmax=True} AsDiscrete{threshold=0.5}
        AsDiscrete{argmax=True,to_onehot=3} AsDiscrete{argmax=True,keepdim=False} Activations{softmax=True} Lambda{func=torch.Tensor.flatten} Transpose{indices=(0,2,1,3)}
        Resize{spatial_size=6,size_mode='longest'} ConvertToMultiChannelBasedOnBratsClasses{} BorderPad{spatial_border=2} RandSpatialCrop{roi_size=4,random_size=True}""".replace("\n", " ").split(" "),
}  # fmt: skip
_SIZED = "«Resize|SpatialPad|CenterSpatialCrop|RandSpatialCrop|ResizeWithPadOrCrop»"
_STEPS = [each.removesuffix("}").split("{") for each in CHOICES.pop("K") if each]
TEMPLATES = [
    *["librosa.stft($W$F)", "librosa.feature.«melspectrogram|mfcc»(y=$W$F«|, n_mels=16|, n_mels=40»)"] * 4,
    "librosa.feature.«melspectrogram|mfcc»(S=sound(«257|12», 9))",
    *["librosa.feature.«chroma_stft|spectral_centroid|spectral_bandwidth|spectral_rolloff|spectral_flatness|spectral_contrast»(y=$W$F)"] * 4,
    "librosa.feature.«rms(y=|zero_crossing_rate(»$W«|, hop_length=100|, frame_length=401, center=False»)",
    "librosa.feature.delta(sound(13, 20)«|, order=2»)",
    *["librosa.«power_to_db|amplitude_to_db|db_to_power|util.normalize|magphase»(«sound(5, 6)|librosa.stft($W)»)"] * 3,
    *["librosa.istft(librosa.stft($W, n_fft=512)«|, hop_length=100|, length=999|, center=False»)"] * 2,
    *["librosa.resample($W, orig_sr=«16000|44100», target_sr=«8000|22050»)"] * 2,
    "librosa.util.«fix_length|pad_center»($W, size=5000)",
    "librosa.effects.«trim($W)|preemphasis($W)|time_stretch($W, rate=1.3)|pitch_shift($W, sr=8000, n_steps=1)»",
    "librosa.to_mono($W)",
    "cv2.IMREAD_COLOR_«RGB|BGR»",
    "librosa.filters.mel(sr=16000, n_fft=«400|511»«|, n_mels=20|, dtype=np.float64»)",
    *(f"augmented([A.{step}«|, ToTensorV2()»], «'image'|'image'|'mask'», image=a($U, $P1), mask=a('u1', $P1))" for step in CHOICES["A"]),
    *["augmented([A.$A, A.$A, ToTensorV2(«|transpose_mask=True»)], «'image'|'mask'», image=a($U, 20, 30, 3), mask=a('u1', 20, 30«|, 2»))"] * 8,
    "np.asarray(A.Compose([A.Resize(8, 9), A.Normalize()], additional_targets={'other': «'image'|'mask'»})(image=a('u1', 20, 30, 3), other=a('u1', 20, 30, 3))['other'])",
    "np.asarray(A.$A(image=a('u1', 20, 30, 3))['image'])",
    *["np.asarray(rows()«|.shuffle()|.select([0, 1])|.train_test_split(0.5)['test']»«|.with_format('torch')|.with_format('numpy')»«[0]['x']|[0]['y']|[:2]['x']»)"] * 4,
    *["np.asarray(rows().map(lambda row: {'z': «row['x'] * 2|torch.ones(2, 5)|np.ones(5)|np.ones(5, 'u1')|torch.ones(2).bool()|1.5|[[1, 2]] * 3»}«|, remove_columns=['y']»)«|.with_format('torch')»[0][«'z'|'z'|'x'»])"] * 6,
    *["np.asarray(rows().map(lambda rows: {'z': «rows['x']|[x[:2] for x in rows['x']]|torch.ones(len(rows['y']), 5)»}, batched=True).with_format('torch')[0]['z'])"] * 2,
    "np.asarray(rows().with_format('torch').map(lambda row: {'z': row['x'] * 2})[0]['z'])",
    "np.asarray(rows().with_transform(lambda rows: {'z': [torch.tensor(x)[None] for x in rows['x']]})[0]['z'])",
    "np.asarray(DatasetDict(train=rows(), test=rows().map(lambda row: {'x': [1]})).map(lambda row: {'z': row['x']})[«'train'|'test'»][0]['z'])",
    "np.asarray(Dataset.from_list([{'x': [1, 2]}, {'x': [3, 4«|, 5»]}])[1]['x'])",
    "np.asarray(next(iter(torch.utils.data.DataLoader(rows().with_format('torch'), 2)))[«'x'|'y'»])",
    *[f"np.asarray(T.{_SIZED}($Z)(«torch.ones(2, $V)|a('f4', 1, $V)»))"] * 6,
    *[f"np.asarray(batch([T.{_SIZED}d(['image', 'label'], $Z)], $V)[«'image'|'label'»])"] * 4,
    *(f"np.asarray(T.{name}({options})(torch.rand(«1|2», $V)))" for name, options in _STEPS),
    *(f"np.asarray(T.{name}d(«'image'|['image', 'label']», {options})(pair(8, 10, 12))[«'image'|'label'»])" for name, options in _STEPS),
    *["np.asarray(batch([T.«RandCropByPosNegLabeld(['image', 'label'], 'label', $Z|RandSpatialCropSamplesd(['image', 'label'], $Z», num_samples=3), T.RandFlipd('image')], $V)['image'])"] * 4,
    *["np.asarray(T.«ToTensord('y')|EnsureTyped('y')|AsDiscreted('y', to_onehot=3)»(dict(y=«1|2.0|np.ones(1)|torch.tensor(1)|[0, 1]»))['y'])"] * 5,
    "np.asarray(T.AsDiscreted(['label', 'image'], «argmax=[True, False]|to_onehot=(2, None)»)(pair(4, 4))['image'])",
    "np.asarray(batch([T.ConcatItemsd(['image', 'label'], 'both')], $V)['both'])",
    "[np.asarray(x) for x in D.ArrayDataset([a('f4', 1, 8, 8)], T.Resize((4, 4)), «[a('f4', 1, 8, 8)]|labels=[a('f4', 2)]»)[0]]",
]  # fmt: skip


def calls(seed=""):
    return numpy.swept(TEMPLATES, CHOICES, seed, 3, [])
