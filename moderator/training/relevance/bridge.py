"""The linear map from the multilingual encoder's vectors to the English encoder's."""

import random

import numpy as np
from sklearn.linear_model import Ridge

from moderator.agenda.space import Floats
from moderator.inference.sentences import MULTILINGUAL, sentence_encoder
from moderator.training.relevance.library import Library

RECORDED_PASSAGES = 1000


def fit_bridge(library: Library) -> Floats:
    """English text is enough: the multilingual encoder gives a translation much the same vector."""
    scenes = [takes for group in (*library.meetings.values(), *library.scenes.values()) for takes in group]
    recorded = [heard.passage.text for episode in library.recorded for heard in episode.heard]
    texts = [
        *random.Random(0).sample(recorded, min(len(recorded), RECORDED_PASSAGES)),
        *(heard.passage.text for takes in scenes for heard in takes.whole[0]),
        *(takes.item.title for takes in scenes),
        *(item.title for episode in library.recorded for item in episode.items),
    ]
    fitted = Ridge(alpha=0.3).fit(
        sentence_encoder(MULTILINGUAL).vectors(texts), sentence_encoder().vectors(texts)
    )
    return np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float32)
