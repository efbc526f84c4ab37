import numpy as np
import pytest

from claimwatch.core.errors import Unconfigured
from claimwatch.retrieval import models
from claimwatch.retrieval.embeddings import embed
from claimwatch.retrieval.language import in_english


@pytest.mark.parametrize(
    "text",
    [
        "Tolls doubled",
        "4.1%",
        "TNF-α and IL-1β rose.",
        "Mayor José de la Peña met Ursula von der Leyen in São Paulo.",
        "Smith et al. found de novo mutations in vivo.",
        "Hundreds die in LA floods",
    ],
)
def test_english_is_readable(text):
    assert in_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Die Elwick-Brücke ist für den Verkehr gesperrt.",
        "Le pont d'Elwick est fermé à la circulation.",
        "El puente de Elwick está cerrado al tráfico.",
        "Il ponte di Elwick è chiuso al traffico.",
        "De Elwick-brug is gesloten voor het verkeer.",
        "Most Elwick jest zamknięty dla ruchu.",
        "Мост Элвик закрыт для движения.",
        "Elwick大桥已经关闭。",
    ],
)
def test_other_languages_are_not(text):
    assert not in_english(text)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(models, "installed", lambda: False)
    with pytest.raises(Unconfigured, match=r"pip install.*\[local\]"):
        models.encoder("any", classifier=False)


@pytest.mark.slow
def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(Unconfigured, match="could not be downloaded or loaded"):
        models.encoder(str(tmp_path), classifier=True)


@pytest.mark.slow
def test_embeddings_are_unit_rows_in_the_order_given():
    vectors = embed(["The bridge is shut to all cars and lorries. " * 9, "Soup recipes", "The bridge is closed."])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[2] @ vectors[0] > 0.5 > vectors[2] @ vectors[1]
    assert embed([]).shape == (0, vectors.shape[1])
