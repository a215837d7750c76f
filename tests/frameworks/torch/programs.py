"""The programs of `programs.txt`, by their titles. Each sets `result`."""

from pathlib import Path

from tests.frameworks.torch.calls import PRELUDE as _CALLS

PRELUDE = f"""{_CALLS}
import lightning as L
from torch.utils.data import DataLoader, TensorDataset
def loader(x): return DataLoader(TensorDataset(x), batch_size=2)
class Lit(L.LightningModule):
    def __init__(self): super().__init__(); self.layer = nn.Linear(4, 1)
    def training_step(self, batch, index): return self.layer(batch[0]).sum()
    def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)
def fit(model, x, **options):
    quiet = dict(logger=False, enable_checkpointing=False, enable_progress_bar=False)
    L.Trainer(max_epochs=1, **quiet, **options).fit(model, loader(x))
    return model.layer.out_features
"""
_TEXT = "\n" + Path(__file__).with_name("programs.txt").read_text()
PROGRAMS = dict(each.split("\n", 1) for each in _TEXT.split("\n# ")[1:])
