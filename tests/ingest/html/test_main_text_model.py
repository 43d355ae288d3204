from random import Random

import numpy as np

from ingest.html.main_text.training.labels import label
from ingest.html.main_text.training.made_up import made_up_pages
from ingest.html.main_text.trees import LEAVES, Forest


def grow(random, leaves):
    if leaves == 1:
        return [random.randint(-999, 999)]
    left = random.randint(1, leaves - 1)
    return [0, random.randrange(3), random.randrange(10), grow(random, left), grow(random, leaves - left)]


def test_the_scores_are_those_of_walking_down_each_tree():
    random = Random(0)
    forest = Forest("abc", [grow(random, leaves) for leaves in range(2, LEAVES + 1)])
    features = dict(zip("abc", np.random.default_rng(0).integers(0, 11, (3, 700)), strict=True))
    assert forest.scores(features).tolist() == [reasons.total() for reasons in forest.reasons(features)]


def test_a_label_goes_to_the_copy_that_stands_in_the_text():
    lines = ["Harvest", "The grapes are in.", "Menu", "Harvest", "The grapes are in.", "It rained all week."]
    shares, weights = label(lines, {"text": "Harvest\nThe grapes are in.\nIt rained all week."})
    assert shares.tolist() == [0, 0, 0, 1, 1, 1]
    assert weights.all()


def test_snippets_label_only_their_blocks():
    shares, weights = label(["Menu", "The grapes", "Other"], {"must_contain": ["grapes"], "must_not_contain": ["Menu"]})
    assert (shares.tolist(), (weights > 0).tolist()) == ([0, 1, 0], [True, True, False])


def test_the_model_knows_made_up_pages_that_it_was_not_fitted_on(read):
    right = found = wanted = 0
    for page, text in made_up_pages(100, seed=1):
        got, want = set(read(page).main_text.split()), set(text.split())
        right, found, wanted = right + len(got & want), found + len(got), wanted + len(want)
    assert 2 * right / (found + wanted) > 0.97
