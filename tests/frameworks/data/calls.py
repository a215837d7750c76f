"""Calls of the libraries for pictures and tables, written as those of `numpy/calls.py` are."""

# ruff: noqa: E501 (tables)

from tests.frameworks.numpy import calls as numpy

PRELUDE = f"""{numpy.PRELUDE}
import cv2
import pandas as pd
from PIL import Image, ImageEnhance, ImageOps
from scipy import linalg, ndimage
from skimage import transform
from sklearn import datasets, model_selection, preprocessing
def image(mode): return Image.new(mode, (8, 6))
def frame(): return pd.DataFrame(a('f4', 6, 3), columns=['x', 'y', 'z'])
def folds(splitter, count): return list(splitter.split(a('f4', count, 2), np.arange(count) % 2))
"""
CHOICES = numpy.CHOICES | {
    "M": [*["'RGB'", "'RGB'", "'L'", "'1'", "'P'", "'F'", "'I'", "'I;16'", "'RGBA'", "'LA'", "'CMYK'", "'HSV'"]],
    "P": ["6, 8", "6, 8, 3", "6, 8, 3", "6, 8, 1", "6, 8, 4", "5, 7, 2", "3, 6, 8", "6", "2, 6, 8, 3"],
    "U": ["'u1'", "'u1'", "'u1'", "'f4'", "'f8'", "'u2'", "'i8'"],
    "C": [*["BGR2RGB", "BGR2GRAY", "RGB2GRAY", "GRAY2RGB", "BGR2BGRA", "BGRA2BGR", "BGR2RGBA", "BGRA2RGB", "BGRA2RGBA", "BGRA2GRAY", "BGR2HSV", "HSV2RGB", "RGB2LAB", "LAB2BGR", "BGR2YUV", "YCrCb2RGB"]],
    "R": ["0", ":", "1:", ":-1", "[0, 2]", "np.arange(2)", "-1", "::2"],
}  # fmt: skip
_METHODS = """convert($M) convert() copy() resize((4,5)) resize([3,2],box=(0,0,2,2)) crop((1,2,5,9)) crop((0.5,0,3.5,2.6)) crop()
    transpose(«0|2|3|5|Image.FLIP_TOP_BOTTOM|Image.Transpose.ROTATE_270») rotate(«30|90»«|,expand=True») reduce(«3|(2,4)») getchannel(0) split()[-1]
    quantize(4) point(abs) transform((3,2),0,(1,0,0,0,1,0))"""
TEMPLATES = [
    *(f"np.array(image($M).{method})" for method in _METHODS.split()),
    "np.asarray(after(image($M), lambda x: x.«thumbnail((4, 4))|putalpha(9)|load()|paste(0, (0, 0, 1, 1))»))",
    "image($M).«size|mode|width|height»",
    *["np.array(Image.fromarray(a(«$T|$U», $P))«|.resize((4, 5))|.convert($M)»)"] * 3,
    "np.«stack|array»([image($M1), image($M1)])",
    "np.array(Image.merge('RGB', image('RGB').split()))",
    "cv2.cvtColor(a($U, $P), cv2.COLOR_$C)",
    "cv2.resize(a($U, $P), «(4, 5)|dsize=[3, 2]|(4, 5), interpolation=cv2.INTER_NEAREST|None, fx=0.5, fy=1.5|(0, 0), None, 2, 0.75|(4, 5), fx=2, fy=2»)",
    "cv2.warpAffine(a($U, $P), np.eye(2, 3), «(4, 5)|(0, 0)|None»)",
    "cv2.copyMakeBorder(a($U, $P), 1, 2, 3, $K, cv2.BORDER_CONSTANT)",
    "cv2.«flip|rotate»(a($U, $P), «0|1|2»)",
    "cv2.«GaussianBlur(a($U, $P), (3, 3), 0)|blur(a($U, $P), (3, 3))|medianBlur(a($U, $P), 3)|dilate(a($U, $P), None)|equalizeHist(a($U, $P))|threshold(a($U, $P), 0, 1, 0)»",
    "pd.DataFrame(«@|{'x': @(4), 'y': @(4)}|@(3, 2), [5, 6, 7], ['x', 'y']»).«values|shape|to_numpy($Y)|ndim»",
    "pd.Series(@).«values|shape»",
    "(frame()[«'x'|['x']|['z', 'x']|['x', 'x']|1:3|:-1»]«|[['x']]| / 2»).to_numpy()",
    *["np.asarray(frame().iloc[$R«|, $R»])"] * 2,
    "frame().«drop('x', axis=1)|drop(columns=['x', 'y'])|drop(0)|drop(0, columns='x')|drop(columns='x', index=0)|head(4)|astype('f8')|copy()|dropna()».values",
    "after(frame(), lambda x: «put(x, 'w', 1)|put(x, 'x', a('f4', 6))|x.pop('y')|x.drop(columns='x', inplace=True)|setattr(x, 'columns', ['y', 'w', 'v'])|x.describe()|x.insert(0, 'w', 1)»)«|.drop(columns='y')».shape",
    "list(frame())",
    "np.array(ImageOps.«expand|crop»(image($M), «1|(1, 2)|(0, 1, 2, 0)»))",
    "np.array(ImageOps.«fit|pad»(image($M), (4, 5)))",
    "np.array(ImageOps.«grayscale|flip|mirror|invert|autocontrast|solarize|equalize|exif_transpose»(image(«'L'|'RGB'»)))",
    "np.array(ImageOps.«grayscale|flip|equalize»(image('P')))",
    "np.array(ImageEnhance.«Color|Contrast|Brightness|Sharpness»(image(«'L'|'RGB'|'RGBA'»)).enhance(0.5))",
    "transform.resize(a($U, $P), «(4, 5)|(4, 5), order=0|[4, 5, 2]|(4.0, 5.0)»)",
    "linalg.«qr|lu»(a(«'f4'|'f8'|'i8'», «3, 3|4, 2|2, 4»))",
    "ndimage.rotate(a('f4', «6, 8|6, 8, 3»), 30«|, reshape=False»)",
    "ndimage.zoom(a($U, $P), «2|0.5|(1.5, 0.7)|[2, 2, 1], order=0»)",
    "isinstance(frame()«|['x']», pd.«DataFrame|Series»)",
    "[np.shape(x) for x in model_selection.train_test_split(«@(10, 3)|range(10)|list(range(10))|@(10), @(10, 2)|@(10), @(9)|frame()»«|, test_size=0.33|, test_size=2|, train_size=0.55|, train_size=3, test_size=0.2|, shuffle=False»)]",
    "preprocessing.«Standard|MinMax|Robust»Scaler().«fit_transform(@)|fit(@(5, 4)).transform(@)|fit(@(5, 4)).inverse_transform(@(2, 4))|fit_transform(frame())»",
    "preprocessing.LabelEncoder().fit_transform(«@(4)|@(4, 1)|['a', 'b']»)",
    "datasets.load_«iris|wine|digits|breast_cancer|diabetes»«(return_X_y=True)|().data|()['target']|().images»",
    "datasets.make_«moons|circles|blobs|classification|regression»(«|7|1|(3, 4)|9, 6|n_samples=5, random_state=0»)",
    "datasets.«make_regression(5, 3, n_targets=$K)|make_blobs(6, centers=[[0, 0, 0], [1, 1, 1]])|make_blobs(6, 5, centers=2)»",
    "folds(model_selection.«|Stratified»KFold(«2|3|4»), «10|11»)",
]  # fmt: skip
# One of each kind of disagreement that `numpy/differential.py` has found.
FOUND = ["np.array(Image.fromarray(a('u1', 6, 8, 3), 'RGB'))", "frame()[['x', 'x']][['x']].values"]


def calls(seed=""):
    return numpy.swept(TEMPLATES, CHOICES, seed, 8, FOUND)
