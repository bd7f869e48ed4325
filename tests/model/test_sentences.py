import torch

from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.model.sentences import DecoderView, positions_in_sentence, source_sentences


def test_a_separator_ends_a_source_sentence_and_starts_a_decoders_next_one():
    sentences = source_sentences(torch.tensor([[SEPARATOR, 5, 6, SEPARATOR, 7, EOS, PAD]]))
    assert sentences.tolist() == [[0, 1, 1, 1, 2, 2, 2]]
    assert positions_in_sentence(sentences).tolist() == [[0, 0, 1, 2, 0, 1, 2]]
    steps = torch.tensor([[EOS, SEPARATOR, 5, 6, SEPARATOR, 7]])
    view = DecoderView.causal(steps, steps != PAD, steps)
    assert view.sentences.tolist() == [[0, 1, 1, 1, 2, 2]]
    assert view.positions_in_sentence.tolist() == [[0, 0, 1, 2, 0, 1]]
