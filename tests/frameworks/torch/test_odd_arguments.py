"""Arguments that are seldom given, and that must not trip our own code."""

from shapelint.tracing.unknown import Kind
from tests.support.programs import evaluated


def test_the_count_of_topk_may_be_a_tensor():
    program = evaluated("import torch")
    assert program.build("torch.zeros(2, 9).topk(torch.tensor(4)).values").sizes == (2, 4)


def test_an_einsum_of_einops_whose_last_argument_is_no_pattern_is_unknown():
    program = evaluated("import einops, torch")
    result = program.build("[einops.einsum('i -> i', torch.zeros(2))]")[0]
    assert result.cause.kind is Kind.NOT_MODELLED


def test_each_size_that_einops_works_out_from_an_unknown_one_is_its_own(check):
    text = """
    import einops, mystery
    p = mystery.patch
    x = einops.rearrange(torch.ones(2, 3, 32, 32), "b c (h p) (w q) -> b (h w) (p q c)", p=p, q=p)
    x.view(2, 3 * 32 * 32)
    """
    assert check(text) == []
