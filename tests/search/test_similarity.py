import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.notes.model import Content
from carnet.similarity.overlap import duplicate_pairs, profile, similarity
from carnet.similarity.restatement import restates
from labelled_facts import CONTRADICTED, PARAPHRASED, RESTATED, UNRELATED


def score(one, other):
    return similarity(profile(Content("one", one)), profile(Content("other", other)))


@pytest.mark.parametrize(("old", "new"), RESTATED)
def test_small_changes_of_wording_and_added_detail_restate_a_fact(old, new):
    assert restates(new, old)


@pytest.mark.parametrize(("one", "other"), CONTRADICTED + PARAPHRASED + UNRELATED)
def test_a_fact_that_might_mean_something_else_restates_nothing(one, other):
    assert not restates(one, other)
    assert not restates(other, one)


def test_a_fact_that_drops_a_detail_does_not_restate_the_fuller_one():
    assert not restates("The nightly job needs the VPN.", "The nightly job needs the VPN, on port 443.")


@pytest.mark.parametrize(("one", "other"), RESTATED + CONTRADICTED + PARAPHRASED)
def test_paraphrases_and_contradictions_are_duplicates(one, other):
    assert score(one, other) > 0


@pytest.mark.parametrize(("one", "other"), UNRELATED)
def test_other_facts_about_the_same_subject_are_not_duplicates(one, other):
    assert score(one, other) == 0


@given(st.text(), st.text())
def test_any_text_can_be_compared_and_order_does_not_matter(one, other):
    assert 0 <= score(one, other) == score(other, one) <= 1
    assert not restates(one, " ")
    assert restates(f"{one} x\n", f"{one} x")
    assert not restates(f"Builds {one} do not work", f"Builds {one} do work")


def test_comparing_all_at_once_finds_what_comparing_each_two_does():
    profiles = [profile(Content("", body, description)) for body, description in PARAPHRASED + UNRELATED]
    profiles += [profile(Content("", body)) for pair in CONTRADICTED for body in pair]
    each = {(a, b): similarity(profiles[a], profiles[b]) for b in range(len(profiles)) for a in range(b)}
    assert duplicate_pairs(profiles) == {pair: score for pair, score in each.items() if score}
