"""Phrases, patterns, lemmas, collocates and parts of a corpus, against plain loops."""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support import refused
from texts import conllu, contents, write

import histsem as hs
from histsem.text import corpus as corpus_module

WORDS = ["civil", "right", "rights", "state", "states", "the", "very", "wömen", "woman"]
QUERIES = {
    "civil rights": ["civil rights"],
    "very very": ["very very"],
    "State*": ["state", "states"],
    "w?m?n": ["wömen", "woman"],
    "the * state": [f"the {word} state" for word in WORDS],
    ("civil right*", "woman"): ["civil right", "civil rights", "woman"],
}


def random_texts(seed):
    rng = np.random.default_rng(seed)
    texts = [rng.choice(WORDS, rng.integers(0, 150)).tolist() for _ in range(40)]
    frame = pd.DataFrame({"year": rng.integers(1850, 1880, 40), "text": map(" ".join, texts)})
    return frame, list(zip(frame["year"] // 10 * 10, texts))


def places(words, phrases):
    runs = [phrase.split() for phrase in phrases]
    return [(i, i + len(r)) for i in range(len(words)) for r in runs if words[i : i + len(r)] == r]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("query", QUERIES)
def test_counts_and_log_dice_equal_a_plain_loop(query, seed, monkeypatch):
    monkeypatch.setattr(corpus_module, "_BATCH_WORDS", 500)
    frame, texts = random_texts(seed)
    corpus, window = hs.read_corpus(frame), 2 + seed
    matches, words, together, documents = Counter(), Counter(), Counter(), Counter()
    for decade, text in texts:
        words.update((decade, word) for word in text)
        found = places(text, QUERIES[query])
        near = [w for a, b in found for w in text[max(0, a - window) : a] + text[b : b + window]]
        matches[decade] += len(found)
        together.update((decade, word) for word in near)
        documents.update((decade, word) for word in set(near))
    sizes = {d: sum(len(text) for decade, text in texts if decade == d) for d in matches}
    rates = {decade: 1e6 * matches[decade] / sizes[decade] for decade in matches}
    assert hs.word_frequency(corpus, query).to_dict() == pytest.approx(rates)
    lines = hs.concordance(corpus, query)
    assert len(lines) == matches.total() > 0 and set(lines["word"]) <= set(QUERIES[query])

    table = hs.collocates(corpus, query, window=window, n=None).set_index(["period", "collocate"])
    dice = {k: 14 + math.log2(2 * n / (matches[k[0]] + words[k])) for k, n in together.items()}
    assert table["count"].to_dict() == together and table["n_documents"].to_dict() == documents
    assert table["log_dice"].to_dict() == pytest.approx(dice)
    best = hs.collocates(corpus, query, window=window, n=1)
    assert best["log_dice"].tolist() == table.groupby("period")["log_dice"].max().tolist()


def one(text, **options):
    return hs.read_corpus(pd.DataFrame({"year": [1850], "text": [text]}), **options)


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("first state", "ﬁrſt  State"),
        ("nation's", "Nation’s"),
        ("well-being", "well-being"),
        ("été", "E\u0301TE\u0301"),
        ("don't *", "don’t—GO"),
        ("government", "govern\xadment"),
        ("well-b*", "well-being"),
    ],
)
def test_lines_are_quoted_as_written(query, written):
    text = "«The ﬁrſt  State», a Nation’s well-being… L’E\u0301TE\u0301 don’t—GO govern\xadment"
    (line,) = hs.concordance(one(text), query, width=200).itertuples()
    assert line.word == " ".join(written.split())
    assert re.sub(r"\s", "", line.left + line.word + line.right) == re.sub(r"\s", "", text)


def test_a_match_inside_another_counts_once():
    lines = hs.concordance(one("civil rights, rights, civil"), ["civil", "rights", "civil rights"])
    assert lines["word"].tolist() == ["civil rights", "rights", "civil"]


def test_what_is_absent_is_named():
    corpus = one("article 5 of the civil code")
    assert hs.concordance(corpus, "code civil").empty
    assert hs.word_frequency(corpus, "code civil").tolist() == [0]
    assert hs.collocates(corpus, "code civil").empty
    with pytest.warns(hs.HistsemWarning, match="'codes' is not in.*code"):
        assert len(hs.concordance(corpus, ["code", "codes"])) == 1
    for query, cause in [
        ("civil cod", "Close spellings: code"),
        ("article 5", "'5' is not in"),
        ("zz*", "'zz*' is not in"),
        ("[a-z]*x", "is not in"),
        ("civil, code", "['civil', 'code']"),
        ("{code}", "only tagged files"),
        (" ", "empty"),
        ([], "empty"),
        (5, "a phrase"),
    ]:
        with refused(cause):
            hs.concordance(corpus, query)


def test_lemmas_and_forms_mix_in_a_phrase_and_a_text_without_lemmas_is_named():
    rows = ["1 Was be AUX", "2 going go VERB", "3 , , PUNCT", "4 is be AUX", "5 gone go VERB"]
    files = write({"1850.conllu": conllu(*rows), "1860.txt": "is going"})
    corpus = hs.read_corpus(files)
    with pytest.warns(hs.HistsemWarning, match="no lemmas.*1860.txt"):
        assert hs.concordance(corpus, "{be} going")["word"].tolist() == ["Was going"]
    tagged = corpus.where(year=1850)
    assert hs.concordance(tagged, "{be} {go}")["word"].tolist() == ["Was going", "is gone"]


TABLE = pd.DataFrame(
    {
        "year": [1850, 1860, 1870, 1880],
        "Genre": ["Letter", "letter ", "sermon", None],
        "word": [1.0, 2.0, 3.0, np.nan],
        "text": ["b z x c", "c a x b", "a m x a", "only x"],
    }
)


def test_lines_carry_details_and_can_be_sorted_and_sampled():
    corpus = hs.read_corpus(TABLE)
    lines = hs.concordance(corpus, "x")
    assert list(lines) == ["year", "id", "left", "word", "right", "genre", "own_word"]
    for column, years in {"left": [60, 70, 80, 50], "Right": [80, 70, 60, 50]}.items():
        assert (hs.concordance(corpus, "x", sort=column)["year"] - 1800).tolist() == years
    draws = [tuple(hs.concordance(corpus, "x", sample=2, seed=s)["year"]) for s in range(60)]
    assert len(set(draws)) == 6 and draws[0] == tuple(hs.concordance(corpus, "x", sample=2)["year"])
    with refused("no column 'author'", "genre"):
        hs.concordance(corpus, "x", sort="author")


@pytest.mark.parametrize(
    ("choice", "rows"),
    [
        ({"genre": "LETTER"}, [0, 1]),
        ({"Genre": ["sermon", "letter"], "year": (1855, 1875)}, [1, 2]),
        ({"year": [1850, 1870]}, [0, 2]),
        ({"year": range(1870, 1900)}, [2, 3]),
        ({"word": "2"}, [1]),
        ({"genre": None}, [3]),
    ],
)
def test_a_part_equals_the_same_rows_read_alone(choice, rows):
    part, alone = hs.read_corpus(TABLE).where(**choice), hs.read_corpus(TABLE.iloc[rows])
    assert contents(part) == contents(alone) and set(part.words) == set(alone.words)
    assert hs.concordance(part, "x").iloc[:, :5].equals(hs.concordance(alone, "x").iloc[:, :5])


def test_a_choice_that_fits_nothing_says_what_there_is():
    corpus = hs.read_corpus(TABLE)
    with refused("'leter'", "sermon"):
        corpus.where(genre=["leter", "sermon"])
    with refused("Nothing has genre='sermon' and year=1850"):
        corpus.where(genre="sermon", year=1850)


def test_the_addresses_keep_their_genre_and_tell_namesakes_apart():
    documents = hs.datasets.state_of_the_union().documents
    assert set(documents["genre"]) == {"written", "spoken"}
    for name in ("Adams", "Johnson", "Roosevelt", "Bush"):
        assert documents["president"][documents["president"].str.endswith(name)].nunique() == 2
